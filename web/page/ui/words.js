// Ids and numbers as people read them.

/** @import { Cost, Schemas, Session } from "#types" */

/** @param {string} id */
export const words = (id) => id.replaceAll("_", " ");

/** @param {string} id */
export const title = (id) => words(id).replace(/(^| )./g, (start) => start.toUpperCase());

/** @param {string} pool */
export const poolName = (pool) => (pool.length <= 2 ? pool.toUpperCase() : title(pool));

/** A field such as `vp` is a pool. @param {string} name */
export const fieldName = (name) =>
  /^.p$/.test(name) ? poolName(name) : words(name).replace(/^./, (first) => first.toUpperCase());

/** @param {number} amount */
export const signed = (amount) => (amount < 0 ? `−${-amount}` : `+${amount}`);

/** A catalog's summary, less the sentences about the API's fields. @param {string} [summary] */
export const forPlayers = (summary = "") =>
  summary
    .split(/(?<=\.) /)
    .filter((sentence) => !sentence.includes("`"))
    .join(" ");

/** The server's words, with quotes for its backticks. @param {string} [text] */
export const plain = (text = "") => text.replace(/`([^`]*)`/g, "“$1”").replaceAll("\n", " ");

/** @param {Cost} cost */
export const costWords = (cost) =>
  Object.entries(cost)
    .map(([pool, amount]) => `${amount} ${poolName(pool)}`)
    .join(" + ");

/** Rounding never turns a chance into a certainty. @param {number} chance */
export function percent(chance) {
  const rounded = Math.round(chance * 100);
  if (rounded === 0 && chance > 1e-9) return "<1%";
  return rounded === 100 && chance < 1 - 1e-9 ? ">99%" : `${rounded}%`;
}

/** @param {string[]} items */
export const list = (items) => new Intl.ListFormat("en").format(items);

/** @param {Session} session @param {Schemas["TriggerView"]} trigger */
export function triggerWords(session, { actor, action, targets }) {
  const whose = actor ? `${session.nameOf(actor)}’s ` : "";
  const onWhom = targets.length > 0 ? ` on ${list(targets.map((id) => session.nameOf(id)))}` : "";
  return whose + title(action) + onWhom;
}

/** Two characters for a token: "Captain Rusk" is CR, "Goblin 2" is G2, and "Kira" is Ki. @param {string} name */
export function initials(name) {
  const parts = (name.match(/[\p{L}\p{N}]+/gu) ?? [name]).map((part) => [...part]);
  const [first = [], last = []] = [parts[0], parts.at(-1)];
  return (first[0] ?? "?").toUpperCase() + ((parts.length > 1 ? last[0] : first[1]) ?? "");
}
