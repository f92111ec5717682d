// Names that a free field may want, from the game's catalog.

import { title } from "../ui/words.js";

/** @import { Json } from "#types" */
/** @import { Editor } from "./editor.js" */
/** @import { Slot } from "./fields.js" */

/** The catalog's lists for the fields that are not named after theirs. @type {Record<string, string[]>} */
const LISTS = {
  add: ["conditions"],
  clear: ["conditions"],
  cost: ["pools"],
  keep: ["pools"],
  creature: ["bestiary", "creatures"],
  equipment: ["items"],
  form: ["damage_forms"],
  overrides: ["pools", "stats"],
  roll: ["stats"],
  effects: ["outcomes"],
  signature_spell: ["spells"],
  standing_orders: ["prompts", "actions"],
  wielding: ["weapons"],
};

/** Each is a value and its label. @param {Editor} editor @param {Slot} slot @returns {string[][]} */
export function suggestions({ game, around }, { schema, path }) {
  const words = (schema.oneOf ?? []).flatMap(
    (/** @type {Json} */ form) => game.resolve(form).enum ?? [],
  );
  // What names an item is suggested by the list that it is in.
  const isItem =
    typeof path.at(-2) === "number" && ["id", "name", "on"].includes(String(path.at(-1)));
  const steps = path.slice(0, isItem ? -1 : undefined).filter((step) => typeof step === "string");
  const name = String(steps.at(-1));
  /** @type {Json[]} */
  const sources = [game.catalog.equipment, game.catalog, around.houseRules];
  const listed = (LISTS[name] ?? [name, `${name}s`]).flatMap((list) =>
    sources.flatMap((source) => source?.[list] ?? []),
  );
  const named = [
    ...words,
    ...listed,
    ...(listed.length > 0 ? [] : inReadySheets(game.catalog, name)),
  ].map((item) => {
    const id =
      typeof item === "string" ? item : (item.id ?? item.type ?? item.name ?? item.rule?.id);
    return [id, item.id && item.name ? item.name : title(String(id))];
  });
  return [...new Map(named.filter(([id]) => id).map((pair) => [pair[0], pair])).values()];
}

/** The names that the example's and the bestiary's sheets have in a list or a map. @param {Json} catalog @param {string} name @returns {string[]} */
function inReadySheets({ example, bestiary }, name) {
  return [...example.combatants, ...bestiary].flatMap(({ sheet }) => {
    const held = sheet?.[name];
    if (typeof held !== "object" || !held) return [];
    return Array.isArray(held) ? held : Object.keys(held);
  });
}
