// The turn order, with everyone's pools and conditions.

import { quickEffects } from "../gm/effects.js";
import { openOverride } from "../gm/override.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { signed, title, words } from "../ui/words.js";
import { arms, avatar, conditionName, marks, pools, targeting } from "./combatant.js";
import { conditionsDialog } from "./details.js";
import { standingOrders } from "./standing.js";

/** @import { Combatant, Session } from "#types" */
/** @import { Plan } from "../state/plan.js" */

/** @param {Session} session @param {Plan} plan */
export function order(session, plan) {
  const { order, combatants } = session.shown;
  // Before the start there is no order yet.
  const ids = new Set([...order, ...combatants.map(({ id }) => id)]);
  const cards = [...ids].flatMap((id) => session.find(id) ?? []).map((c) => card(session, plan, c));
  return h("ol.order", { "aria-label": "Turn order" }, cards);
}

/** @param {Session} session @param {Plan} plan @param {Combatant} combatant */
function card(session, plan, combatant) {
  const { id, name } = combatant;
  const { status, to_act, turn, you } = session.shown;
  const done = status === "active" && !to_act.includes(id) && !turn.includes(id);
  const controlled = combatant.standing_orders && !you.read_only && !session.past;
  /** @param {unknown} standing_orders */
  const instruct = (standing_orders) =>
    session.finish(() =>
      session.write("PATCH", `/combatants/${encodeURIComponent(id)}`, { standing_orders }),
    );
  return h(
    "li.card",
    {
      key: id,
      class: { ...marks(session, plan, combatant), done },
      "aria-current": turn.includes(id),
    },
    h(
      "button.who",
      { ...targeting(session, plan, combatant), type: "button", class: {} },
      avatar(combatant),
      h("span.names", {}, h("b", {}, name), h("small", {}, arms(combatant))),
      you.combatants.includes(id) && h("span.tag.you", {}, "You"),
    ),
    controlled &&
      iconButton("bolt", `Standing orders of ${name}`, () =>
        session.show(standingOrders(session, combatant, instruct)),
      ),
    session.directs &&
      !session.past && [
        iconButton("harm", `Damage, save or surrender: ${name}`, () =>
          session.show(() => quickEffects(session, combatant)),
        ),
        iconButton("edit", `Override ${name}`, () => openOverride(session, combatant)),
      ],
    pools(combatant),
    tags(session, combatant),
    turn[0] === id && h("i.anchor", { mount: bringIntoView }),
  );
}

/** Conditions, modifiers and the like. @param {Session} session @param {Combatant} combatant */
function tags(session, { id, conditions, modifiers, hidden, automatic, out, notes }) {
  const explain = () => session.show(() => conditionsDialog(session, id));
  const others = [
    ...modifiers.map(({ amount, source }) => `${signed(amount)} ${words(source)}`),
    out && title(out),
    hidden && "Hidden from players",
    automatic && session.isGm && "Automatic",
    notes,
  ];
  return h(
    "span.tags",
    {},
    [...new Set(conditions.map(conditionName))].map((label) =>
      button(label, explain, ".tag.condition"),
    ),
    others.map((label) => label && h("span.tag", {}, label)),
  );
}

/** Scrolls the list, and not the page, to whoever's turn has come. @param {Element} anchor */
function bringIntoView({ parentElement: card }) {
  // The list is still being drawn.
  requestAnimationFrame(() => {
    const list = card?.parentElement;
    list?.scrollTo({
      left: (card?.offsetLeft ?? 0) - 40,
      top: (card?.offsetTop ?? 0) - list.clientHeight / 2,
    });
  });
}
