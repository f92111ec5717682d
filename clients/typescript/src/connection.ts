// How requests reach one server: its address, the caller's token, and retries.

import createClient, { type Client } from "openapi-fetch";
import { type Fetch, retrying } from "./core/retry.js";
import type { paths } from "./generated/schema.js";
import { failure } from "./problem.js";

export interface ClientOptions {
  /** Where Fray is, such as `https://fray.example.org`. */
  url: string;
  /** The server key, or a member's or a seat's token. Never give the key to a player's browser. */
  token?: string;
  /** The default is the platform's own. */
  fetch?: Fetch;
  /** For how many milliseconds to go on trying. The default is 30,000; 0 tries once. */
  retryFor?: number;
  /** How many milliseconds one attempt may take. The default is 90,000, to outlast a long poll. */
  timeout?: number;
}

export interface WriteOptions {
  /** Your own idempotency key, for a retry that must outlive this process. The default is random. */
  key?: string;
  signal?: AbortSignal;
}

export interface Call extends WriteOptions {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

export class Connection {
  readonly api: Client<paths>;
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #once: Fetch;
  readonly #retrying: Fetch;

  constructor({
    url,
    token,
    fetch = (request) => globalThis.fetch(request),
    ...retry
  }: ClientOptions) {
    this.#url = url.replace(/\/+$/, "");
    this.#headers = token === undefined ? {} : { Authorization: `Bearer ${token}` };
    this.#once = (request) => fetch(request);
    this.#retrying = retrying(this.#once, retry);
    this.api = createClient({ baseUrl: this.#url, headers: this.#headers, fetch: this.#retrying });
  }

  /** The JSON or text that a route answers with. A refusal is thrown as a `FrayError`. */
  async call<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
    const response = await accepted(await this.#retrying(this.#request(method, path, call)));
    if (response.status === 204) return undefined as Answer;
    const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
    return (isText ? response.text() : response.json()) as Promise<Answer>;
  }

  /** One attempt to open a stream. */
  async open(path: string, call: Call): Promise<Response> {
    return accepted(await this.#once(this.#request("GET", path, call)));
  }

  #request(method: string, path: string, { query = {}, body, key, signal }: Call): Request {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(
      given.map(([name, value]) => [name, String(value)]),
    ).toString();
    const headers = new Headers(this.#headers);
    if (key !== undefined) headers.set("Idempotency-Key", key);
    if (body !== undefined) headers.set("Content-Type", "application/json");
    const url = `${this.#url}${path}${search && `?${search}`}`;
    return new Request(url, { method, headers, body: JSON.stringify(body), signal });
  }
}

async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  throw failure(response, await response.json().catch(() => undefined));
}
