// One encounter, from one seat. Every method throws a `FrayError` if it is refused.

import type { Call, Connection, WriteOptions } from "./connection.js";
import { type Following, type FollowOptions, follow } from "./follow.js";
import { readEntries } from "./stream.js";
import type * as wire from "./types.js";

export class Encounter<R extends wire.Ruleset> {
  readonly #connection: Connection;
  readonly #path: string;
  readonly #as: string | undefined;

  /** Get one from `Fray.encounter`. */
  constructor(connection: Connection, path: string, as?: string) {
    this.#connection = connection;
    this.#path = path;
    this.#as = as;
  }

  /** The encounter now, or at a past `version`. */
  view({
    version,
    signal,
  }: {
    version?: number;
    signal?: AbortSignal;
  } = {}): Promise<wire.View<R>> {
    return this.#call("GET", "", { query: { version }, signal });
  }

  /** What this seat may submit now, for everyone it controls or for one `actor`. */
  options(
    actor?: string,
    query: { odds?: boolean; assume?: wire.Assume } = {},
  ): Promise<wire.Options<R>> {
    return this.#call("GET", "/options", { query: { actor, ...query } });
  }

  /** Takes an action, answers a prompt, or gives a GM's order. */
  submit(submission: wire.Submission<R>, options?: WriteOptions): Promise<wire.Entry<R>> {
    return this.#call("POST", "/actions", { ...options, body: submission });
  }

  /** Whether a submission is legal, with its cost and odds. It changes nothing. */
  preview(
    submission: wire.Submission<R>,
    query: { odds?: boolean; defenses?: boolean; assume?: wire.Assume } = {},
  ): Promise<wire.Preview<R>> {
    return this.#call("POST", "/preview", { query, body: submission });
  }

  undo(undo?: wire.Undo, options?: WriteOptions): Promise<wire.Entry<R>> {
    return this.#call("POST", "/undo", { ...options, body: undo ?? {} });
  }

  join(combatant: wire.NewCombatant<R>, options?: WriteOptions): Promise<wire.Entry<R>> {
    return this.#call("POST", "/combatants", { ...options, body: combatant });
  }

  edit(id: string, patch: wire.CombatantPatch<R>, options?: WriteOptions): Promise<wire.Entry<R>> {
    return this.#call("PATCH", `/combatants/${encodeURIComponent(id)}`, {
      ...options,
      body: patch,
    });
  }

  leave(id: string, options?: WriteOptions): Promise<wire.Entry<R>> {
    return this.#call("DELETE", `/combatants/${encodeURIComponent(id)}`, { ...options });
  }

  /** Changes the name, settings, map or metadata. */
  configure(patch: wire.EncounterPatch<R>, options?: WriteOptions): Promise<wire.Entry<R>> {
    return this.#call("PATCH", "", { ...options, body: patch });
  }

  /** Writes a combatant's wounds and lasting conditions back to the character it was copied from. */
  save(id: string, options?: WriteOptions): Promise<wire.Character<R>> {
    return this.#call("POST", `/combatants/${encodeURIComponent(id)}/save`, { ...options });
  }

  /** Writes the heroes back to their characters, all of them or none. */
  saveParty(save: wire.PartySave = {}, options?: WriteOptions): Promise<wire.SavedParty<R>> {
    return this.#call("POST", "/save", { ...options, body: save });
  }

  /** Makes a token for a seat. It is shown only this once, and the request is never retried. */
  createToken(token: wire.NewToken): Promise<wire.IssuedToken> {
    return this.#call("POST", "/tokens", { body: token });
  }

  async tokens(): Promise<wire.Token[]> {
    return (await this.#call<{ tokens: wire.Token[] }>("GET", "/tokens", {})).tokens;
  }

  editToken(id: string, patch: wire.TokenPatch, options?: WriteOptions): Promise<wire.Token> {
    return this.#call("PATCH", `/tokens/${encodeURIComponent(id)}`, { ...options, body: patch });
  }

  revokeToken(id: string, options?: WriteOptions): Promise<void> {
    return this.#call("DELETE", `/tokens/${encodeURIComponent(id)}`, { ...options });
  }

  /** One page of the log, oldest first. */
  async entries(
    query: { after?: number; limit?: number; wait?: number } = {},
  ): Promise<wire.Entry<R>[]> {
    return (await this.#call<{ entries: wire.Entry<R>[] }>("GET", "/events", { query })).entries;
  }

  /** The log as text, one line an event, or in the `short` style its story. */
  transcript(
    query: { after?: number; limit?: number; style?: "full" | "short" } = {},
  ): Promise<string> {
    return this.#call("GET", "/transcript", { query });
  }

  /** The whole fight with its secrets, for `Fray.importEncounter`. */
  export(): Promise<wire.Export> {
    return this.#call("GET", "/export", {});
  }

  delete(options?: WriteOptions): Promise<void> {
    return this.#call("DELETE", "", { ...options });
  }

  /** Keeps a view up to date, through lost connections and restarts. Resolves with the first view. */
  follow(options: FollowOptions<R> = {}): Promise<Following<R>> {
    const stream = async (after: number, stop: AbortSignal) => {
      const open = (signal: AbortSignal) =>
        this.#connection.open(`${this.#path}/stream`, { query: { after, as: this.#as }, signal });
      return readEntries<wire.Entry<R>>(open, stop, options.silence);
    };
    return follow(
      {
        view: (signal, version) => this.view({ signal, version }),
        submit: (sent) => this.submit(sent),
        stream,
      },
      options,
    );
  }

  #call<Answer>(method: string, path: string, call: Call): Promise<Answer> {
    return this.#connection.call(method, this.#path + path, {
      ...call,
      query: { ...call.query, as: this.#as },
    });
  }
}
