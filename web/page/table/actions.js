// What one combatant can do, and why it cannot do the rest.

import { aftermath } from "../gm/aftermath.js";
import { openForce } from "../gm/force.js";
import { preparing } from "../gm/preparing.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { poolName, title } from "../ui/words.js";
import { avatar } from "./combatant.js";
import { openDraft } from "./draft.js";
import { offerButton, take } from "./offer.js";

/** @import { Child, Offer, Schemas, Session } from "#types" */
/** @import { Plan } from "../state/plan.js" */

/** @param {Session} session @param {Plan} plan */
export function actions(session, plan) {
  const { status } = session.view;
  if (session.directs && !session.past && status === "setup") return preparing(session);
  if (session.directs && !session.past && status === "ended") return aftermath(session);
  const actor = session.find(plan.actor);
  const idle = whyIdle(session);
  if (idle || !actor) return h("div.idle", {}, idle ?? h("p", {}, "You are watching this fight."));

  const ending = plan.others.find((offer) => offer.submission.action.type === "end_turn");

  const spent = new Set(plan.offers.flatMap((offer) => Object.keys(offer.cost)));
  const purse = Object.entries(actor.pools).filter(([pool]) => spent.has(pool));
  /** @param {Offer[]} offers */
  const buttons = (offers) => offers.map((offer) => offerButton(session, offer));
  const aimed =
    plan.aimed.length > 0 ? buttons(plan.aimed) : h("p.muted", {}, "Nothing reaches them.");
  return [
    plan.ready.length > 1 && actorTabs(session, plan),
    h(
      "header.actor",
      {},
      avatar(actor),
      h(
        "div.names",
        {},
        h("h2", {}, actor.name),
        h(
          "small",
          {},
          purse.map(([pool, { value }]) => `${value}\u00a0${poolName(pool)}`).join(" · "),
        ),
      ),
      ending &&
        button(ending.label, () => take(session, ending), ".primary", {
          "data-action": "end_turn",
        }),
    ),
    plan.target &&
      plan.offers.length > 0 &&
      group(`On ${session.nameOf(plan.target)}`, "Pick anyone to retarget", aimed),
    group("Powers and spells", "", buttons(plan.powers)),
    group(
      "Move",
      "Then pick a place on the board",
      plan.moves.map((move) => mode(session, plan, move)),
    ),
    group("Other", "", buttons(plan.others.filter((offer) => offer !== ending))),
    unavailable(session, actor.id),
  ];
}

/** @param {Session} session @returns {Child} */
function whyIdle(session) {
  const { status } = session.view;
  if (session.past) return h("p", {}, "This is the past. Nothing can be done from here.");
  if (status === "active") return undefined;
  const text = {
    setup: "The GM has yet to start the fight.",
    paused: "The GM has paused the fight.",
    ended: "The fight is over.",
  }[status];
  const resume = () => session.submit({ action: { type: "resume" } });
  return [h("p", {}, text), session.directs && button("Resume", resume, ".primary")];
}

/** @param {Session} session @param {Plan} plan */
function actorTabs(session, plan) {
  const tabs = plan.ready.map((id) =>
    button(session.nameOf(id), () => session.set({ picked: { actor: id } }), ".pill", {
      key: id,
      "aria-pressed": id === plan.actor,
    }),
  );
  return h("div.tabs", { role: "group", "aria-label": "Act as" }, tabs);
}

/** @param {string} heading @param {string} hint @param {Child} content */
function group(heading, hint, content) {
  if (Array.isArray(content) && content.length === 0) return undefined;
  const top = h("h3", {}, h("span", {}, heading), h("small", {}, hint));
  return h("section.group", { key: heading.split(" ")[0] }, top, h("div.offers", {}, content));
}

/** A way of moving, whose reach the board shows. @param {Session} session @param {Plan} plan @param {Offer} move */
function mode(session, plan, move) {
  const pressed = move === plan.move;
  const onclick = () => {
    if (pressed) return openDraft(session, move);
    session.tool = undefined;
    session.pick({ move: move.submission.action.type });
    document.querySelector(".board")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  return offerButton(
    session,
    { ...move, label: title(move.submission.action.type) },
    { onclick, pressed },
  );
}

/** Grey buttons, folded away and gathered under the reason that they share. @param {Session} session @param {string} actor */
function unavailable(session, actor) {
  const barred = session.options.unavailable.filter((item) => item.actor === actor);
  const byReason = Map.groupBy(barred, ({ detail }) => detail);
  /** @param {Schemas["Unavailable"]} item */
  const grey = (item) => {
    const onclick = () => session.directs && openForce(session, item);
    const props = { "aria-disabled": !session.directs, title: item.detail };
    return button(title(item.id ?? item.type), onclick, ".grey", props);
  };
  const rows = [...byReason].map(([reason, items]) =>
    h("div.barred", {}, items.map(grey), h("small", {}, reason)),
  );
  const summary = h(
    "summary",
    {},
    `Unavailable (${barred.length})`,
    session.directs && h("small", {}, "Press one to force it"),
  );
  return (
    rows.length > 0 &&
    h("details.group", { key: "unavailable" }, summary, h("div.offers", {}, rows))
  );
}
