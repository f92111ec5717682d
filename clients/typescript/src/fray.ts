// One game on one server.

import type { Client } from "openapi-fetch";
import { Campaign } from "./campaign.js";
import { type Call, type ClientOptions, Connection, type WriteOptions } from "./connection.js";
import { Encounter } from "./encounter.js";
import type { paths } from "./generated/schema.js";
import type * as wire from "./types.js";

export class Fray<R extends wire.Ruleset> {
  /** Every route of the API through openapi-fetch, with the same token, keys and retries. */
  readonly api: Client<paths>;
  readonly #connection: Connection;

  constructor(
    readonly ruleset: R,
    options: ClientOptions,
  ) {
    this.#connection = new Connection(options);
    this.api = this.#connection.api;
  }

  /** The game's actions, conditions, gear and settings, and an example setup. */
  catalog(): Promise<wire.Catalog<R>> {
    return this.#call("GET", "/catalog");
  }

  createCharacter(
    character: wire.NewCharacter<R>,
    options?: WriteOptions,
  ): Promise<wire.Character<R>> {
    return this.#call("POST", "/characters", { ...options, body: character });
  }

  /** One page. Its `next` is the `cursor` of the one after. */
  characters(query: { cursor?: string; limit?: number } = {}): Promise<wire.CharacterPage<R>> {
    return this.#call("GET", "/characters", { query });
  }

  character(id: string): Promise<wire.Character<R>> {
    return this.#call("GET", `/characters/${encodeURIComponent(id)}`);
  }

  editCharacter(
    id: string,
    patch: wire.CharacterPatch<R>,
    options?: WriteOptions,
  ): Promise<wire.Character<R>> {
    return this.#call("PATCH", `/characters/${encodeURIComponent(id)}`, {
      ...options,
      body: patch,
    });
  }

  deleteCharacter(id: string, options?: WriteOptions): Promise<void> {
    return this.#call("DELETE", `/characters/${encodeURIComponent(id)}`, options);
  }

  restCharacter(id: string, rest: wire.Rest<R>, options?: WriteOptions): Promise<wire.Rested<R>> {
    return this.#call("POST", `/characters/${encodeURIComponent(id)}/rest`, {
      ...options,
      body: rest,
    });
  }

  /** What this credential is, and where it is good. */
  me(): Promise<wire.Identity> {
    return this.#connection.call("GET", "/v1/me");
  }

  /** One page of this game's fights. `{ waiting_for: "me" }` gives those that wait for the caller. */
  encounters(query: wire.EncounterQuery = {}): Promise<wire.EncounterPage> {
    return this.#connection.call("GET", "/v1/encounters", {
      query: { ruleset: this.ruleset, ...query } as Call["query"],
    });
  }

  /** Needs the server key. Go on with `campaign(id)`. */
  createCampaign(
    campaign: wire.NewCampaign<R>,
    options?: WriteOptions,
  ): Promise<wire.CampaignDetails<R>> {
    return this.#call("POST", "/campaigns", { ...options, body: campaign });
  }

  /** A handle on a campaign. */
  campaign(id: string): Campaign<R> {
    return new Campaign(
      this.#connection,
      `/v1/${this.ruleset}/campaigns/${encodeURIComponent(id)}`,
    );
  }

  /** Needs the key or a GM member. Go on with `encounter(view.id)`. */
  createEncounter(setup: wire.Setup<R>, options?: WriteOptions): Promise<wire.View<R>> {
    return this.#call("POST", "/encounters", { ...options, body: setup });
  }

  /** Makes a new encounter of an export. Needs the key or a GM member. */
  importEncounter(
    fight: wire.Export,
    { id, ...options }: WriteOptions & { id?: string } = {},
  ): Promise<wire.View<R>> {
    return this.#call("POST", "/imports", { ...options, query: { id }, body: fight });
  }

  /** Plays a setup out many times, and stores nothing. Needs the key or a GM member. */
  simulate(simulation: wire.NewSimulation<R>, signal?: AbortSignal): Promise<wire.Simulation<R>> {
    return this.#call("POST", "/simulations", { body: simulation, signal });
  }

  /** A handle on an encounter. With `as`, a GM sees and acts as the seat that has that token id. */
  encounter(id: string, { as }: { as?: string } = {}): Encounter<R> {
    return new Encounter(
      this.#connection,
      `/v1/${this.ruleset}/encounters/${encodeURIComponent(id)}`,
      as,
    );
  }

  #call<Answer>(method: string, path: string, call?: Call): Promise<Answer> {
    return this.#connection.call(method, `/v1/${this.ruleset}${path}`, call);
  }
}
