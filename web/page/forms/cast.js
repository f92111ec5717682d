// Picking who fights: stored characters and ready foes, with counts, sides and who is hidden.

import { checkbox, named, select, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";

/** @import { Character, Game, Json, Schemas } from "#types" */
/** @typedef {{name: string, about?: string | null, from: {character: string} | {creature: string}, count: number, side: string, hidden: boolean}} Row */

const SIDES = ["heroes", "foes", "neutral"].map((side) => [side, title(side)]);

/** A campaign tells its bestiary from its party by `metadata`. @param {Character} character */
export const isFoe = (character) => /** @type {Json} */ (character.metadata)?.kind === "foe";

/** @param {Game} game @param {Json} settings @returns {Schemas["Creature"][]} */
export const readyFoes = (game, settings) => [
  ...(settings.house_rules?.creatures ?? []),
  ...game.catalog.bestiary,
];

export class Cast {
  automatic = false;

  /**
   * @param {Character[]} characters @param {Schemas["Creature"][]} creatures
   * @param {boolean} withParty Whether the party is picked to begin with.
   */
  constructor(characters, creatures, withParty) {
    /** @param {Character} character @returns {Row} */
    const stored = (character) => {
      const side = isFoe(character) ? "foes" : "heroes";
      return {
        name: character.name,
        from: { character: character.id },
        count: Number(withParty && side === "heroes"),
        side,
        hidden: false,
      };
    };
    /** @type {Record<string, Row[]>} */
    this.groups = {
      Party: characters.filter((one) => !isFoe(one)).map(stored),
      Bestiary: characters.filter(isFoe).map(stored),
      "Ready foes": creatures.map(({ id, name, description }) => ({
        name: name ?? title(id),
        about: description,
        from: { creature: id },
        count: 0,
        side: "foes",
        hidden: false,
      })),
    };
  }

  /** A body for each combatant, with a way to strike it off once it has joined. */
  picked() {
    return Object.values(this.groups)
      .flat()
      .flatMap((row) => {
        const { from, side, hidden, count } = row;
        const body = { ...from, side, hidden, automatic: this.automatic && side !== "heroes" };
        return Array.from({ length: count }, () => ({ body, joined: () => row.count-- }));
      });
  }

  draw() {
    const groups = Object.entries(this.groups).filter(([, rows]) => rows.length > 0);
    const onchange = withValue((_, { checked }) => Object.assign(this, { automatic: checked }));
    return [
      groups.map(([heading, rows]) =>
        h("section.stack.tight", { key: heading }, h("h3", {}, heading), rows.map(drawRow)),
      ),
      checkbox("The foes play themselves", { checked: this.automatic, onchange }),
    ];
  }
}

/** @param {Row} row */
function drawRow(row) {
  const { name, about, count, side, hidden } = row;
  const oninput = withValue((count) => Object.assign(row, { count: Number(count) }));
  return h(
    "div.cast",
    {},
    named(name, about),
    h("input", {
      type: "number",
      min: 0,
      max: 50,
      value: count,
      oninput,
      "aria-label": `How many ${name}`,
    }),
    select(
      {
        value: side,
        onchange: withValue((side) => Object.assign(row, { side })),
        "aria-label": `Side of ${name}`,
      },
      SIDES,
    ),
    checkbox("Hidden", {
      checked: hidden,
      "aria-label": `Hide ${name}`,
      onchange: withValue((_, { checked }) => Object.assign(row, { hidden: checked })),
    }),
  );
}
