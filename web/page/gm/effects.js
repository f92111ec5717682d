// The GM's everyday moves on a combatant: damage, a save, surrender, or any effect at all.

import { fightEditor, tryOut, warning } from "../table/draft.js";
import { button, field, form, select } from "../ui/controls.js";
import { dialog, formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";

/** @import { Combatant, Json, Session } from "#types" */

const AMOUNTS = [1, 2, 3, 4, 5, "1d6", "2d6"];

/** The rolls of the saves in some rules. @param {Json} rules @returns {string[][]} */
function savesIn(rules) {
  if (typeof rules !== "object" || !rules) return [];
  return rules.type === "save" ? [rules.check.roll] : Object.values(rules).flatMap(savesIn);
}

/** @param {Session} session @param {Combatant} combatant */
export function quickEffects(session, { id, name, out }) {
  /** @param {Json} effect */
  const apply = (effect) =>
    session.submit({ action: { type: "apply", targets: [id], effects: [effect] } });
  /** @param {string} label @param {"surrendered" | "fled" | "no"} out */
  const leave = (label, out) =>
    button(label, () => session.submit({ action: { type: "set", target: id, out } }));
  // The cookbook has the game's usual saves.
  const usual = new Map(savesIn(session.catalog.recipes).map((roll) => [roll.join(" + "), roll]));
  const stats = session.catalog.stats.map((stat) => [stat, title(stat)]);
  /** @param {FormData} data */
  const stated = (data) => {
    const damage = {
      type: "damage",
      formula: data.get("formula"),
      kind: data.get("kind") || undefined,
    };
    const check = {
      roll: String(data.get("save")).split(" + "),
      difficulty: data.get("difficulty") ? Number(data.get("difficulty")) : undefined,
    };
    apply(data.get("save") ? { type: "save", check, effects: { failure: [damage] } } : damage);
  };
  return dialog(
    session,
    `What befalls ${name}`,
    h("h3", {}, "Damage"),
    h(
      "div.row",
      {},
      AMOUNTS.map((formula) =>
        button(formula, () => apply({ type: "damage", formula }), "", {
          "aria-label": `${formula} damage`,
        }),
      ),
    ),
    h("h3", {}, "A save"),
    h(
      "div.row",
      {},
      [...usual].map(([label, roll]) =>
        button(title(label), () => apply({ type: "save", check: { roll }, effects: {} })),
      ),
    ),
    h("h3", {}, "Leaving the fight"),
    h(
      "div.row",
      {},
      out
        ? leave("Fights again", "no")
        : [leave("Surrenders", "surrendered"), leave("Flees", "fled")],
    ),
    h("h3", {}, "Something else"),
    form(
      "form.stack",
      stated,
      h(
        "div.fields.narrow",
        {},
        field("Damage, such as 2d6 + 1", h("input", { name: "formula", required: true })),
        field("Of a kind, such as fire", h("input", { name: "kind" })),
        field(
          "Unless it saves with",
          select({ name: "save" }, [
            ["", "No save"],
            ...[...usual.keys()]
              .filter((label) => label.includes("+"))
              .map((label) => [label, title(label)]),
            ...stats,
          ]),
        ),
        field(
          "At a difficulty of",
          h("input", { name: "difficulty", type: "number", placeholder: "The usual" }),
        ),
      ),
      h(
        "div.row",
        {},
        h("button.primary", {}, "Deal it"),
        button("Any effect…", () => openEffects(session, [id])),
      ),
    ),
  );
}

/** @param {Session} session @param {string[]} targets */
export function openEffects(session, targets) {
  const schema = session.game.variants(session.game.action).get("apply");
  const start = { type: "apply", targets, effects: [{ type: "damage", formula: 1 }] };
  const editor = fightEditor(
    session,
    { ...schema, usual: ["targets", "effects"] },
    start,
    "/action",
  );
  session.show(() => {
    const submission = { action: editor.value };
    const help = warning(session, tryOut(session, editor, submission)) || editor.help;
    const send = () => session.submit(submission);
    return formDialog(
      session,
      { heading: "Any effect", verb: "Apply", send, look: ".beside", help },
      h("div.editor", {}, editor.draw()),
    );
  });
}
