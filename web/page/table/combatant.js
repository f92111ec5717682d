// The pieces that show one combatant.

import { serverNow } from "../api/client.js";
import { h } from "../ui/dom.js";
import { initials, poolName, signed, title, words } from "../ui/words.js";

/** @import { Combatant, FightEvent, Schemas, Session } from "#types" */
/** @import { Plan } from "../state/plan.js" */

/** The pool that each game's combatants fall by. */
export const VITAL = ["vp", "life", "health"];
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
export function marks(session, plan, { id, side, health, hidden, out }) {
  const { turn, resolving } = session.shown;
  return {
    [side]: true,
    down: health === "down" || out,
    unseen: hidden,
    acting: turn.includes(id),
    caught: session.sketch.caught?.includes(id),
    targeted: plan.target ? plan.target === id : resolving.at(-1)?.targets.includes(id),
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

/** @param {Pick<Combatant, "pools"> & Partial<Pick<Combatant, "health">>} owner */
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
export const conditionName = ({ name, rank }) => (rank ? `${title(name)} ${rank}` : title(name));

/** @param {Combatant} combatant */
export function arms({ game }) {
  return game.holding.map(words).join(", ");
}
