// A value being edited, by a form that is drawn from its schema.

import { isRecord } from "../api/revising.js";
import { plain } from "../ui/words.js";
import { drawField } from "./fields.js";

/** @import { Game, Json, Screen } from "#types" */
/** @typedef {(string | number)[]} Path */
/** @typedef {{pointer?: string | null, message: string}} Fault */

/** @param {Path} path */
export const pointerOf = (path) =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

/**
 * @typedef {object} Surroundings
 * @property {string} [root] The pointer of the value, within the request that carries it.
 * @property {{id: string, name: string}[]} [combatants] Whom a field can name.
 * @property {(done: (place: Json) => void) => void} [pickPlace] Has a place pressed on the board.
 * @property {Json} [houseRules] More names for fields to suggest.
 * @property {(value: Json) => void} [onChange]
 */

export class Editor {
  /** What the server last said is wrong with the value. @type {Fault | undefined} */
  fault;
  /** Numbers to show beside the fields of the same name. @type {Record<string, number>} */
  derived = {};
  /** What the focused field is for. */
  help = "";
  /** The pointers of the groups that have been opened or closed. @type {Map<string, boolean>} */
  folds = new Map();
  /** JSON as it is typed, by pointer. @type {Map<string, string>} */
  texts = new Map();

  /** @param {Screen & {game: Game}} screen @param {Json} schema @param {Json} value @param {Surroundings} [around] */
  constructor(screen, schema, value, around = {}) {
    this.screen = screen;
    this.game = screen.game;
    this.schema = schema;
    this.value = value;
    this.around = around;
  }

  draw() {
    return drawField(this, { schema: this.schema, path: [], label: "", required: true });
  }

  /** @param {Path} path */
  get(path) {
    return path.reduce((value, step) => value?.[step], this.value) ?? undefined;
  }

  /** With no value, takes the field or the item out. @param {Path} path @param {Json} [value] */
  set(path, value) {
    this.value = replaced(this.value, path, value) ?? {};
    this.screen.refusal = undefined;
    this.around.onChange?.(this.value);
    this.screen.paint();
  }

  /** @param {string} [description] */
  explain(description) {
    this.help = plain(description);
    this.screen.paint();
  }

  /** The fault at or under a path, with the rest of its pointer. @param {Path} path */
  faultUnder(path) {
    const { pointer, message } = this.screen.refusal ?? this.fault ?? {};
    const own = (this.around.root ?? "") + pointerOf(path);
    const isUnder = message && pointer && `${pointer}/`.startsWith(`${own}/`);
    return isUnder ? { rest: pointer.slice(own.length), message: plain(message) } : undefined;
  }
}

/** A copy with one place changed. An object that this empties goes too, unless it is an item of a list. @param {Json} outer @param {Path} path @param {Json} value @returns {Json} */
function replaced(outer, [step, ...rest], value) {
  if (step === undefined) return value;
  const inner = replaced(outer?.[step], rest, value);
  if (typeof step === "number") {
    const item = inner === undefined && rest.length > 0 ? {} : inner;
    return (outer ?? []).toSpliced(step, 1, ...(item === undefined ? [] : [item]));
  }
  const fields = Object.entries({ ...(isRecord(outer) && outer), [step]: inner });
  const kept = fields.filter(([, field]) => field !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The least that a schema asks for. @param {Game} game @param {Json} given @param {string} [someone] For a combatant. @returns {Json} */
export function blank(game, given, someone = "") {
  const schema = game.resolve(given);
  if (schema.name === "CombatantId") return someone;
  if (schema.enum) return schema.enum[0];
  if (schema.oneOf) return blank(game, schema.oneOf[0], someone);
  if (schema.type === "integer" || schema.type === "number")
    return Math.max(schema.minimum ?? 1, Math.min(1, schema.maximum ?? 1));
  if (schema.type !== "object") return { array: [], boolean: false }[String(schema.type)] ?? "";
  const names = schema.required ?? [];
  return Object.fromEntries(
    names.map((/** @type {string} */ name) => [
      name,
      blank(game, schema.properties[name], someone),
    ]),
  );
}

/** A schema with only some of its fields. @param {Json} schema @param {(name: string) => boolean} keeps */
export const only = (schema, keeps) => ({
  ...schema,
  properties: Object.fromEntries(Object.entries(schema.properties).filter(([name]) => keeps(name))),
});
