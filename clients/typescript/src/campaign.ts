// One campaign, from one member. Every method throws a `FrayError` if it is refused.

import type { Call, Connection, WriteOptions } from "./connection.js";

import { backoff, isFinal, sleep } from "./core/retry.js";
import type * as wire from "./types.js";

/** How many seconds one long poll of the feed waits. */
const PATIENCE = 30;

export class Campaign<R extends wire.Ruleset> {
  readonly #connection: Connection;
  readonly #path: string;

  /** Get one from `Fray.campaign`. */
  constructor(connection: Connection, path: string) {
    this.#connection = connection;
    this.#path = path;
  }

  read(): Promise<wire.CampaignDetails<R>> {
    return this.#call("GET", "");
  }

  edit(patch: wire.CampaignPatch<R>, options?: WriteOptions): Promise<wire.CampaignDetails<R>> {
    return this.#call("PATCH", "", { ...options, body: patch });
  }

  usage(): Promise<wire.CampaignUsage> {
    return this.#call("GET", "/usage");
  }

  export(): Promise<wire.CampaignExport> {
    return this.#call("GET", "/export");
  }

  delete(options?: WriteOptions): Promise<void> {
    return this.#call("DELETE", "", options);
  }

  /** Its token is shown only this once, and the request is never retried. */
  createMember(member: wire.NewMember): Promise<wire.IssuedMember> {
    return this.#call("POST", "/members", { body: member });
  }

  async members(): Promise<wire.Member[]> {
    return (await this.#call<{ members: wire.Member[] }>("GET", "/members")).members;
  }

  editMember(id: string, patch: wire.MemberPatch, options?: WriteOptions): Promise<wire.Member> {
    return this.#call("PATCH", `/members/${encodeURIComponent(id)}`, { ...options, body: patch });
  }

  /** Replaces a member's token. The request is never retried. */
  renewMember(id: string): Promise<wire.IssuedMember> {
    return this.#call("POST", `/members/${encodeURIComponent(id)}/token`);
  }

  removeMember(id: string, options?: WriteOptions): Promise<void> {
    return this.#call("DELETE", `/members/${encodeURIComponent(id)}`, options);
  }

  /** Keep its `secret`, for `verifyWebhook`. */
  createWebhook(webhook: wire.NewWebhook, options?: WriteOptions): Promise<wire.IssuedWebhook> {
    return this.#call("POST", "/webhooks", { ...options, body: webhook });
  }

  async webhooks(): Promise<wire.Webhook[]> {
    return (await this.#call<{ webhooks: wire.Webhook[] }>("GET", "/webhooks")).webhooks;
  }

  /** Sends it a message now, and says how that went. */
  testWebhook(id: string): Promise<wire.Delivery> {
    return this.#call("POST", `/webhooks/${encodeURIComponent(id)}/test`);
  }

  deleteWebhook(id: string, options?: WriteOptions): Promise<void> {
    return this.#call("DELETE", `/webhooks/${encodeURIComponent(id)}`, options);
  }

  /**
   * The feed's pages, through lost connections and restarts, until `signal` aborts. Save a page's `next` once
   * its notices are dealt with, and give that as `after` to go on from there.
   */
  async *feed({
    after,
    signal = new AbortController().signal,
  }: {
    after?: string;
    signal?: AbortSignal;
  } = {}): AsyncGenerator<wire.FeedPage> {
    for (let failures = 0; !signal.aborted; ) {
      try {
        if (failures > 0) await sleep(backoff(failures), signal);
        const page = await this.#call<wire.FeedPage>("GET", "/feed", {
          query: { after, wait: PATIENCE },
          signal,
        });
        [after, failures] = [page.next, 0];
        if (page.notices.length > 0) yield page;
      } catch (error) {
        if (isFinal(error)) throw error;
        failures++;
      }
    }
  }

  #call<Answer>(method: string, path: string, call?: Call): Promise<Answer> {
    return this.#connection.call(method, this.#path + path, call);
  }
}
