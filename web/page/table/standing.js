// Standing orders, which answer prompts in advance. The first that fits governs, so their order counts.

import { button, field, iconButton, options, select, withValue } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { forPlayers, poolName, title } from "../ui/words.js";
import { VITAL } from "./combatant.js";

/** @import { Game, Home, Schemas, Session } from "#types" */
/** @typedef {Schemas["StandingOrder"]} Order */

/** Each answer's label, and what it does. */
const ANSWERS = {
  ask: ["Ask me", "You are asked each time."],
  auto: ["If it is wise", "It is taken when automatic play would take it."],
  always: [
    "Always",
    "It is taken whenever it can be paid for, even with the last of a pool, unless you keep some.",
  ],
  never: ["Never", "It is declined."],
};

/**
 * @param {Home | Session} screen
 * @param {{name: string, standing_orders?: Order[] | null, pools: object}} owner A combatant or a character.
 * @param {(orders: Order[]) => unknown} save
 */
export function standingOrders(screen, owner, save) {
  const orders = structuredClone(owner.standing_orders ?? []);
  const pools = Object.keys(owner.pools).filter((pool) => !VITAL.includes(pool));
  const topics = topicsOf(screen.game, orders);
  /** @param {() => unknown} change */
  const changing = (change) => {
    change();
    screen.paint();
  };

  /** @param {Order} order @param {number} index */
  const row = (order, index) => {
    /** @param {number} to */
    const shift = (to) => () => changing(() => orders.splice(to, 0, ...orders.splice(index, 1)));
    /** @param {string} name */
    const setting = (name) =>
      withValue((value) => changing(() => Object.assign(order, { [name]: value })));
    /** @param {string} pool */
    const keep = (pool) => {
      const oninput = withValue((text) => {
        const { [pool]: _, ...others } = order.keep ?? {};
        order.keep = text ? { ...others, [pool]: Number(text) } : others;
      });
      return field(
        `Keep ${poolName(pool)}`,
        h("input", { type: "number", min: 0, value: order.keep?.[pool] ?? "", oninput }),
      );
    };
    const groups = Object.entries(topics).map(
      ([label, members]) => members.length > 0 && h("optgroup", { label }, options(members)),
    );
    const [, , about] =
      Object.values(topics)
        .flat()
        .find(([on]) => on === order.on) ?? [];
    return h(
      "li.stack.tight",
      { "aria-label": `Order ${index + 1}` },
      h(
        "div.row.fill",
        {},
        h(
          "select",
          { value: order.on, onchange: setting("on"), "aria-label": "When offered" },
          groups,
        ),
        select(
          { value: order.answer, onchange: setting("answer"), "aria-label": "Answer" },
          Object.entries(ANSWERS).map(([answer, [label = ""]]) => [answer, label]),
        ),
        iconButton("up", "Prefer it", shift(index - 1), { disabled: index === 0 }),
        iconButton("close", "Remove it", () => changing(() => orders.splice(index, 1))),
      ),
      h("small", {}, forPlayers(about), " ", ANSWERS[order.answer][1]),
      order.answer !== "never" && h("div.fields.numbers", {}, pools.map(keep)),
    );
  };
  const add = () => changing(() => orders.push({ on: "any", answer: "auto" }));
  return () =>
    formDialog(
      screen,
      {
        heading: `${owner.name}’s standing orders`,
        verb: "Save",
        send: () => save(orders),
        also: button("Add an order", add),
      },
      h(
        "p.muted",
        {},
        "An order answers for you, so that the table need not wait. The first one that fits is followed. With none, you are asked.",
      ),
      h("ol.rows", {}, orders.map(row)),
    );
}

/** What an order can be on, in groups. Each is a value, a label and a summary. @param {Game} game @param {Order[]} held */
function topicsOf({ catalog }, held) {
  const kinds = catalog.prompts.map(({ name, summary }) => [
    name,
    `Any ${title(name).toLowerCase()}`,
    summary,
  ]);
  kinds.unshift(["any", "Anything", "Every prompt."]);
  const own = catalog.actions.filter(({ traits }) => !traits.includes("common"));
  /** @param {boolean} wanted */
  const actions = (wanted) =>
    own
      .filter(
        ({ traits }) => wanted === (traits.includes("reaction") || traits.includes("triggered")),
      )
      .map(({ type, name, summary }) => [type, name, summary]);
  const known = [...kinds.map(([on]) => on), ...own.map(({ type }) => type)];
  const others = held.filter(({ on }) => !known.includes(on)).map(({ on }) => [on, title(on)]);
  return {
    Prompts: kinds,
    Reactions: actions(true),
    "Other actions": [...others, ...actions(false)],
  };
}
