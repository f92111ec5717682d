// Keeping a view in step from entries alone, with no knowledge of any game's rules.

/** @import { Combatant, Entry, View } from "../types.js" */

/**
 * The view after `entry`, which must be the next one. Neither argument is changed.
 * @template {View} V @param {V} view @param {Entry} entry @returns {V}
 */
export function applyEntry(view, entry) {
  if (entry.version !== view.version + 1) {
    throw new RangeError(`Entry ${entry.version} does not follow version ${view.version}.`);
  }
  const { at, by, chain, events, story, changed, removed, roster, configuration, ...situation } =
    entry;
  /** @type {Combatant[]} */
  const known = [...view.combatants, ...changed];
  const byId = new Map(known.map((combatant) => [combatant.id, combatant]));
  for (const id of removed) byId.delete(id);
  const combatants = (roster ?? [...byId.keys()]).flatMap((id) => byId.get(id) ?? []);
  return { ...view, ...configuration, ...situation, combatants };
}
