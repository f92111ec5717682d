// Editing something that others may edit too, without overwriting them.

import { Refused } from "./client.js";

/** @import { Json } from "#types" */
/** @import { Client } from "./client.js" */

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Json} value */
export const isRecord = (value) => value?.constructor === Object;

/** The merge patch that turns one value into another, or undefined. @param {Json} from @param {Json} to @returns {Json} */
export function changes(from, to) {
  if (!isRecord(from) || !isRecord(to)) return same(from, to) ? undefined : (to ?? null);
  const fields = Object.keys({ ...from, ...to }).map((name) => [
    name,
    changes(from[name], to[name]),
  ]);
  const changed = fields.filter(([, change]) => change !== undefined);
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** @param {Json} value @param {Json} patch @returns {Json} */
export function patched(value, patch) {
  if (!isRecord(patch)) return patch === undefined ? value : patch;
  const fields = Object.keys({ ...value, ...patch }).map((name) => [
    name,
    patched(value?.[name], patch[name]),
  ]);
  return Object.fromEntries(fields.filter(([, field]) => field !== null));
}

/** The fields that two patches change in different ways. @param {Json} mine @param {Json} theirs @returns {string[]} */
function clashes(mine, theirs, name = "") {
  if (mine === undefined || theirs === undefined || same(mine, theirs)) return [];
  if (!isRecord(mine) || !isRecord(theirs)) return [name];
  return Object.keys(mine).flatMap((field) => clashes(mine[field], theirs[field], field));
}

/** One person's edit of a character or a campaign. */
export class Revision {
  /** @param {Client} client @param {(stored: Json) => Json} pick The part that is edited. */
  static async begin(client, pick) {
    const { body, tag } = await client.tagged();
    return new Revision(client, pick, pick(body), tag);
  }

  /** @param {Client} client @param {(stored: Json) => Json} pick @param {Json} base @param {string} tag */
  constructor(client, pick, base, tag) {
    this.client = client;
    this.pick = pick;
    this.base = base;
    this.tag = tag;
  }

  /**
   * Sends only what was changed. Another's changes since then are merged into `draft`. Where both
   * changed one field it refuses once, and a second save is a knowing choice.
   * @param {{value: Json}} draft
   */
  async save(draft) {
    const mine = changes(this.base, draft.value);
    try {
      if (mine) await this.client.write("PATCH", "", mine, this.tag);
    } catch (error) {
      if (!(error instanceof Refused && error.code === "stale_version")) throw error;
      const { base, tag } = await Revision.begin(this.client, this.pick);
      const contested = clashes(mine, changes(this.base, base));
      Object.assign(this, { base, tag });
      draft.value = patched(base, mine);
      if (contested.length === 0) await this.save(draft);
      else {
        const detail = `Someone else has just changed ${contested.join(", ")} too. Save again to replace theirs with yours, or close this to keep theirs.`;
        throw new Refused({ status: error.status, detail });
      }
    }
  }
}
