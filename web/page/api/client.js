// Calls to the API, retried as the TypeScript client does. Paths are relative, so a proxy may add a prefix.

import { randomKey, retrying } from "../core/retry.js";

/** @import { Problem } from "#types" */

const send = retrying((request) => fetch(request), { retryFor: 8000, timeout: 45_000 });

/** A request that came to nothing, with words for the table. */
export class Refused extends Error {
  /** @param {Pick<Problem, "status" | "detail"> & Partial<Problem>} problem The status is 0 for no answer. */
  constructor({ status, detail, code, pointer }) {
    super(detail);
    this.status = status;
    this.code = code;
    this.pointer = pointer ?? undefined;
  }

  /** Whether the server may have done it all the same. */
  get unsettled() {
    return this.status === 0 || this.status >= 500;
  }

  /** @param {Response} response */
  static async from(response) {
    const { status } = response;
    const problem = await response.json().catch(() => undefined);
    return new Refused({ detail: `The server answered ${status}.`, ...problem, status });
  }
}

let clockSkew = 0;

/** The server's time, for deadlines on a device whose own clock is wrong. */
export const serverNow = () => Date.now() + clockSkew;

/** The keys of writes that got no answer. The same write, pressed again, is a retry. @type {Map<string, string>} */
const unanswered = new Map();

export class Client {
  /**
   * @param {string} secret A token or the key. @param {string} [campaign] Where the key works.
   * @param {string} [base] What paths start with.
   */
  constructor(secret, campaign, base = "") {
    this.secret = secret;
    this.campaign = campaign;
    this.base = base;
  }

  /** A client for the paths under this one. @param {string[]} steps Each is escaped. */
  under(...steps) {
    const path = [this.base, ...steps.map(encodeURIComponent)].filter(Boolean).join("/");
    return new Client(this.secret, this.campaign, path);
  }

  /** @template T @param {string} [path] @returns {Promise<T>} */
  async get(path = "") {
    return (await this.#answer(this.request(path))).json();
  }

  /** An answer's very bytes, since reading JSON rounds large numbers. @param {string} path */
  async file(path) {
    return (await this.#answer(this.request(path))).blob();
  }

  /** What is here, with the tag of its version. @template T @returns {Promise<{body: T, tag: string}>} */
  async tagged() {
    const response = await this.#answer(this.request(""));
    // A proxy that compresses makes a tag weak.
    const tag = response.headers.get("etag")?.replace(/^W\//, "") ?? "";
    return { body: await response.json(), tag };
  }

  /** Every page of a list. @template T @param {string} name Both its path and its field. @returns {Promise<T[]>} */
  async all(name) {
    const items = [];
    for (let cursor = ""; ; ) {
      /** @type {Record<string, T[]> & {next?: string}} */
      const page = await this.get(`/${name}${cursor}`);
      items.push(...(page[name] ?? []));
      if (!page.next) return items;
      cursor = `?cursor=${encodeURIComponent(page.next)}`;
    }
  }

  /** A question that needs a body, and changes nothing. @template T @param {string} path @param {unknown} body @returns {Promise<T>} */
  async ask(path, body) {
    const request = this.request(path, { method: "POST", body: JSON.stringify(body) });
    return (await this.#answer(request)).json();
  }

  /**
   * @template T @param {string} method @param {string} path @param {unknown} [body]
   * @param {string} [tag] Refuses the write unless this is still the version. @returns {Promise<T>}
   */
  async write(method, path, body, tag) {
    const request = this.request(path, { method, body: JSON.stringify(body) });
    const signature = JSON.stringify([method, request.url, body]);
    const key = unanswered.get(signature) ?? randomKey();
    unanswered.delete(signature);
    request.headers.set("idempotency-key", key);
    if (tag) request.headers.set("if-match", tag);
    try {
      return JSON.parse((await (await this.#answer(request)).text()) || "null");
    } catch (error) {
      if (!(error instanceof Refused && error.unsettled)) throw error;
      unanswered.set(signature, key);
      const detail = "The server did not answer, so that may or may not have happened.";
      throw new Refused({ status: error.status, detail });
    }
  }

  /** @param {string} path @param {RequestInit} [init] */
  request(path, init) {
    const request = new Request(this.base + path, { ...init, cache: "no-store" });
    // A header cannot hold every character that a mangled link can.
    const sendable = (/** @type {string} */ text) => text.replace(/[^ -~]/g, "?");
    if (this.secret) request.headers.set("authorization", `Bearer ${sendable(this.secret)}`);
    if (this.campaign) request.headers.set("fray-campaign", sendable(this.campaign));
    if (init?.body) request.headers.set("content-type", "application/json");
    return request;
  }

  /** @param {Request} request */
  async #answer(request) {
    const response = await send(request).catch(() => {
      throw new Refused({ status: 0, detail: "The server cannot be reached." });
    });
    const skew = Date.parse(response.headers.get("date") ?? "") - Date.now();
    // The header counts whole seconds, so a small difference says nothing.
    clockSkew = Math.abs(skew) > 3000 ? skew : 0;
    if (!response.ok) throw await Refused.from(response);
    return response;
  }
}
