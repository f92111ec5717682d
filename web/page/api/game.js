// All that the page knows of a game: its catalog, and the schemas in its OpenAPI document.

import { Client } from "./client.js";

/** @import { Catalog, Json } from "#types" */

export class Game {
  /** @param {string} ruleset */
  static async load(ruleset) {
    const open = new Client("").under("v1", ruleset);
    const [catalog, document] = await Promise.all([
      open.get("/catalog"),
      open.get("/openapi.json"),
    ]);
    return new Game(catalog, document);
  }

  /** @param {Catalog} catalog @param {Json} document */
  constructor(catalog, document) {
    this.id = catalog.ruleset.id;
    this.catalog = catalog;
    this.document = document;
  }

  /** The schema of a route's body, if the game has the route. @param {string} path Under the game's own. */
  body(path) {
    const content = this.document.paths[`/v1/${this.id}${path}`]?.post?.requestBody.content;
    return content && this.resolve(content["application/json"].schema);
  }

  /** A schema with its references followed and its null left out. Its `name` is its component's. @param {Json} schema @returns {Json} */
  resolve({ $ref, oneOf, type, ...rest } = {}) {
    const name = $ref?.split("/").pop();
    if (name) return { name, ...this.resolve(this.document.components.schemas[name]), ...rest };
    const forms = oneOf?.filter((/** @type {Json} */ form) => form.type !== "null");
    if (forms?.length === 1) return { ...this.resolve(forms[0]), ...rest };
    const own = [type].flat().find((type) => type !== "null");
    return { ...rest, ...(own && { type: own }), ...(forms && { oneOf: forms }) };
  }

  /** The schema of a field, some levels down. @param {Json} schema @param {string[]} names */
  field(schema, ...names) {
    return names.reduce((outer, name) => this.resolve(outer.properties?.[name]), schema);
  }

  /** The forms of a tagged union, by their `type`. @param {Json} schema @returns {Map<string, Json>} */
  variants(schema) {
    const forms = schema.oneOf.map((/** @type {Json} */ form) => this.resolve(form));
    return new Map(forms.map((/** @type {Json} */ form) => [form.properties.type.enum[0], form]));
  }

  /** Every action and order. */
  get action() {
    return this.field(this.body("/encounters/{id}/actions"), "action");
  }

  get position() {
    return this.field(this.body("/encounters/{id}/combatants"), "position");
  }

  /** What its maps are made of, if it has any. */
  get board() {
    const { properties = {} } = this.field(this.body("/encounters"), "map");
    return /** @type {const} */ (["hexes", "spans"]).find((kind) => kind in properties);
  }

  /** @param {string} type */
  about(type) {
    return this.catalog.actions.find((action) => action.type === type);
  }
}
