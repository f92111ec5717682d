// Keeping a view in step from entries alone, with no knowledge of any game's rules.

import type { Combatant, Entry, View } from "./types.js";

/** The view after `entry`, which must be the next one. Neither argument is changed. */
export function applyEntry<V extends View>(view: V, entry: Entry): V {
  if (entry.version !== view.version + 1) {
    throw new RangeError(`Entry ${entry.version} does not follow version ${view.version}.`);
  }
  const { at, by, chain, events, story, changed, removed, roster, configuration, ...situation } =
    entry;
  const known: Combatant[] = [...view.combatants, ...changed];
  const byId = new Map(known.map((combatant) => [combatant.id, combatant]));
  for (const id of removed) byId.delete(id);
  const combatants = (roster ?? [...byId.keys()]).flatMap((id) => byId.get(id) ?? []);
  return { ...view, ...configuration, ...situation, combatants };
}
