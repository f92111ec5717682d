// Combatants on the hex map, and arrows for the actions between them.

import { freshWound, targeting, vitality } from "../table/combatant.js";
import { h } from "../ui/dom.js";
import { initials, title } from "../ui/words.js";
import { pressable } from "./keys.js";

/** @import { Combatant, Schemas, Session } from "#types" */
/** @import { Plan } from "../state/plan.js" */
/** @typedef {{x: number, y: number}} Point */

const RADIUS = 17;
const LONGEST_NAME = 10;
const RETICLE = "M-23-13v-10h10M13-23h10v10M23 13v10h-10M-13 23h-10v-10";

/** @param {Session} session @param {Plan} plan @param {Combatant} combatant @param {Point} point */
export function token(session, plan, combatant, { x, y }) {
  const { name, side, conditions } = combatant;
  const props = targeting(session, plan, combatant);
  const wound = freshWound(session, combatant);
  const letters = [...name];
  const short =
    letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
  // Foes are square and heroes round, so that colour is not the only sign.
  const shape = {
    x: -RADIUS,
    y: -RADIUS,
    width: 2 * RADIUS,
    height: 2 * RADIUS,
    rx: side === "foes" ? 8 : RADIUS,
  };
  return h(
    "g.token",
    {
      ...props,
      ...pressable(props.onclick, plan.destinations.length === 0),
      style: { translate: `${x}px ${y}px` },
    },
    h("title", {}, [name, ...conditions.map(({ name }) => title(name))].join(" · ")),
    h("circle.halo", { r: RADIUS + 7 }),
    h("rect.body", shape),
    h("text.initials", { y: -2 }, initials(name)),
    h("path.lost", { d: "M-9 9.5h18" }),
    h("path.left", {
      d: `M-9 9.5h${18 * vitality(combatant)}`,
      visibility: vitality(combatant) > 0 ? "visible" : "hidden",
    }),
    h("path.reticle", { d: RETICLE }),
    conditions.length > 0 && [
      h("circle.badge", { cx: 15, cy: -15, r: 6.5 }),
      h("text.count", { x: 15, y: -15 }, conditions.length),
    ],
    h("text.name", { y: RADIUS + 7 }, short),
    wound && h("text.ouch", { key: wound.key }, wound.text),
  );
}

/** @param {Schemas["TriggerView"][]} resolving @param {Map<string, Point>} points */
export function arrows(resolving, points) {
  const paths = resolving.flatMap(({ actor, targets }) =>
    targets.map((target) => {
      const [from, to] = [points.get(actor ?? ""), points.get(target)];
      if (!from || !to) return undefined;
      const tip = Math.hypot(to.x - from.x, to.y - from.y) - RADIUS - 2;
      const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
      const transform = `translate(${from.x} ${from.y}) rotate(${degrees})`;
      return tip > 0 && h("path.arrow", { d: `M0 0H${tip}m-7-6l7 6-7 6`, transform });
    }),
  );
  return h("g.arrows", { "aria-hidden": true }, paths);
}
