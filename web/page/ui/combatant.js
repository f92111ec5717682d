// The pieces that show one combatant.

import { serverNow } from "../api/client.js";
import { h } from "./dom.js";
import { forPlayers, initials, list, poolName, signed, title, words } from "./words.js";

/** @import { Combatant, FightEvent, Schemas, Session } from "#types" */
/** @import { Plan } from "../state/plan.js" */

/** The pool that each game's combatants fall by. */
const VITAL = ["vp", "life", "health"];
const ROUGHLY = { unhurt: 1, hurt: 0.75, badly_hurt: 0.35, down: 0 };

/** From 0 to 1, as far as this seat knows. @param {Combatant} combatant */
export function vitality({ pools, health }) {
  const pool = VITAL.map((name) => pools[name]).find(Boolean);
  return pool ? pool.value / Math.max(1, pool.max) : ROUGHLY[health ?? "unhurt"];
}

/** @param {FightEvent} event @returns {event is Schemas["EventPoolChanged"]} */
export function isWound(event) {
  return event.type === "pool_changed" && VITAL.includes(event.pool) && event.change < 0;
}

/** A wound of the last few seconds, to float over whoever took it. @param {Session} session @param {Combatant} combatant */
export function freshWound({ entries }, { id }) {
  const fresh = entries.slice(-30).filter(({ at }) => serverNow() - Date.parse(at) < 5000);
  const wounds = fresh.flatMap(({ version, events }) =>
    [...events]
      .filter(isWound)
      .flatMap(({ combatant, change }) =>
        combatant === id ? [{ key: version, text: signed(change) }] : [],
      ),
  );
  return wounds.at(-1);
}

/** Classes for whatever stands for a combatant. @param {Session} session @param {Plan} plan @param {Combatant} combatant */
export function marks(session, plan, { id, side, health, hidden }) {
  const { turn, resolving } = session.shown;
  return {
    [side]: true,
    down: health === "down",
    unseen: hidden,
    acting: turn.includes(id),
    targeted: plan.offers.length > 0 ? plan.target === id : resolving.at(-1)?.targets.includes(id),
  };
}

/** Props that make an element target a combatant. @param {Session} session @param {Plan} plan @param {Combatant} combatant */
export function targeting(session, plan, combatant) {
  return {
    key: combatant.id,
    class: marks(session, plan, combatant),
    "aria-label": `Target ${combatant.name}`,
    "aria-pressed": plan.target === combatant.id,
    onclick: () => session.pick({ target: combatant.id }),
  };
}

/** @param {Combatant} combatant */
export function avatar(combatant) {
  const style = { "--left": vitality(combatant) };
  return h(
    `span.avatar.${combatant.side}`,
    { style, "aria-hidden": true },
    initials(combatant.name),
  );
}

/** @param {Combatant} combatant */
export function pools({ pools, health }) {
  const gauges = Object.entries(pools).map(([name, { value, max }]) =>
    h(
      "span.pool",
      {
        key: name,
        class: { vital: VITAL.includes(name) },
        title: `${poolName(name)}: ${value} of ${max}`,
      },
      h("span.name", {}, poolName(name)),
      h("b", {}, value, h("small", {}, `/${max}`)),
      h("span.gauge", { style: { "--left": value / Math.max(1, max) } }),
    ),
  );
  return h(
    "span.pools",
    {},
    gauges.length > 0 ? gauges : health && h("span.muted", {}, title(health)),
  );
}

/** @param {Schemas["Condition"]} condition */
const conditionName = ({ name, rank }) => (rank ? `${title(name)} ${rank}` : title(name));

/** Conditions, modifiers and the like. @param {Session} session @param {Combatant} combatant */
export function tags(session, { conditions, modifiers, hidden, automatic }) {
  const all = [
    [...Map.groupBy(conditions, conditionName)].map(([label, held]) => {
      const about = session.catalog.conditions.find(({ name }) => name === held[0]?.name)?.summary;
      const sources = list(held.flatMap(({ source }) => (source ? [session.nameOf(source)] : [])));
      return h(
        "span.tag.condition",
        { title: `${forPlayers(about)}${sources && ` (${sources})`}` },
        label,
      );
    }),
    modifiers.map(({ amount, source }) => h("span.tag", {}, `${signed(amount)} ${words(source)}`)),
    hidden && h("span.tag", {}, "Hidden from players"),
    automatic && session.isGm && h("span.tag", {}, "Automatic"),
  ];
  return h("span.tags", {}, all);
}

/** @param {Combatant} combatant */
export function arms({ game }) {
  return game.holding.map(words).join(", ");
}
