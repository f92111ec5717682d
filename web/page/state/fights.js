// A list of fights, newest first, read a page at a time.

/** @import { Schemas } from "#types" */
/** @import { Client } from "../api/client.js" */

export class FightList {
  /** @type {Schemas["EncounterSummary"][]} */
  items = [];
  /** The ids of those that wait for the reader. @type {Set<string>} */
  waiting = new Set();
  hasMore = false;
  #pages = 1;

  /** @param {Client} api At `v1`. */
  constructor(api) {
    this.api = api;
  }

  /** Reads again all that is on show, and so many pages more. */
  async read(more = 0) {
    this.#pages += more;
    // However old it is, a fight that waits for the reader is listed.
    /** @type {Schemas["EncounterPage"]} */
    const { encounters } = await this.api.get("/encounters?waiting_for=me");
    const waiting = new Set(encounters.map(({ id }) => id));
    let cursor = "";
    for (let read = 0; read < this.#pages && (read === 0 || cursor); read++) {
      /** @type {Schemas["EncounterPage"]} */
      const page = await this.api.get(`/encounters${cursor}`);
      encounters.push(...page.encounters);
      cursor = page.next ? `?cursor=${encodeURIComponent(page.next)}` : "";
    }
    this.items = [
      ...new Map(encounters.map((fight) => [`${fight.ruleset} ${fight.id}`, fight])).values(),
    ];
    this.waiting = waiting;
    this.hasMore = Boolean(cursor);
  }

  /** @param {Schemas["EncounterSummary"]} fight @param {string} method @param {unknown} [body] */
  async change({ ruleset, id }, method, body) {
    await this.api.under(ruleset, "encounters", id).write(method, "", body);
    await this.read();
  }
}
