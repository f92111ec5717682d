// A combatant's standing orders, which answer prompts in advance.

import { closeDialog, dialog, field, form, select } from "./controls.js";
import { h } from "./dom.js";
import { title } from "./words.js";

/** @import { Combatant, Session } from "#types" */

const ANSWERS = [
  ["", "No order"],
  ["ask", "Ask me"],
  ["always", "Always"],
  ["never", "Never"],
  ["auto", "If it is wise"],
];

/** @param {Session} session @param {Combatant} combatant */
export function standingOrders(session, { id, name, standing_orders }) {
  const held = standing_orders ?? [];
  const { actions, prompts } = session.catalog;
  const answers = actions.filter(
    ({ traits }) => traits.includes("reaction") || traits.includes("triggered"),
  );
  const kinds = [...prompts.map(({ name }) => name), "any"];
  const named = new Set([...held.map(({ on }) => on), ...answers.map(({ type }) => type)]);
  const singles = [...named].filter((on) => !kinds.includes(on));
  /** @param {string} on */
  const order = (on) => held.find((order) => order.on === on);

  /** @param {FormData} data */
  const save = async (data) => {
    // The first order that fits governs, so one for an action goes before one for its kind.
    const orders = [...singles, ...kinds].flatMap((on) =>
      data.get(on) ? [{ ...order(on), on, answer: data.get(on) }] : [],
    );
    const path = `/combatants/${encodeURIComponent(id)}`;
    if (await session.write("PATCH", path, { standing_orders: orders })) closeDialog();
  };
  /** @param {string} heading @param {string[]} names */
  const group = (heading, names) => {
    const fields = names.map((on) =>
      field(title(on), select({ name: on, value: order(on)?.answer ?? "" }, ANSWERS)),
    );
    return names.length > 0 && [h("h3", {}, heading), h("div.fields.narrow", {}, fields)];
  };
  return () =>
    dialog(
      session,
      `${name}’s standing orders`,
      form(
        "form.stack",
        save,
        h("p.muted", {}, "An order answers for you, so that the table need not wait."),
        group("By answer", singles),
        group("By kind of prompt", kinds),
        h("button.primary", {}, "Save"),
      ),
    );
}
