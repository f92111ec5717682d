// Boards without hexes: a row of spans, or the two sides facing each other.

import { stroke, terrainOf, toolInHand } from "../gm/map-tools.js";
import { avatar, freshWound, targeting } from "../table/combatant.js";
import { button, checkbox, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";

/** @import { Child, Combatant, Destination, Schemas, Session, View } from "#types" */
/** @import { Plan } from "../state/plan.js" */

const SIDES = ["heroes", "foes", "neutral"];
const FEATURES = /** @type {const} */ (["on_high", "cover", "threshold"]);

/** @param {Session} session @param {Plan} plan @param {Combatant} combatant @param {Child} [note] */
function figure(session, plan, combatant, note) {
  const states = [...new Set(combatant.conditions.map(({ name }) => title(name)))].join(", ");
  const wound = freshWound(session, combatant);
  const props = { ...targeting(session, plan, combatant), type: "button" };
  return h(
    "button.figure",
    props,
    avatar(combatant),
    h("b", {}, combatant.name),
    note,
    h("small", {}, states),
    wound && h("span.ouch", { key: wound.key }, wound.text),
  );
}

/** @param {Session} session @param {Plan} plan @returns {Child} */
export function roster(session, plan) {
  const sides = SIDES.map((side) => {
    const members = session.shown.combatants.filter((combatant) => combatant.side === side);
    const figures = members.map((member) => figure(session, plan, member, wounds(member)));
    return (
      members.length > 0 &&
      h(`div.side.${side}`, {}, h("h3", {}, title(side)), h("div.figures", {}, figures))
    );
  });
  return h("div.roster", {}, sides);
}

/** A health track, worst wounds first. @param {Combatant} combatant */
function wounds({ game, pools }) {
  if (!("wounds" in game) || !game.wounds || !pools.health) return undefined;
  const taken = Object.entries(game.wounds).flatMap(([kind, count]) => Array(count).fill(kind));
  const boxes = Array.from({ length: pools.health.max }, (_, at) =>
    h(`i.${taken[at] ?? "whole"}`, { title: taken[at] }),
  );
  return [
    h("span.track", {}, boxes),
    game.bank ? h("span.tag", {}, `${title(game.defense ?? "defense")} ${game.bank}`) : "",
  ];
}

/**
 * @param {Session} session @param {View<"skysea" | "wsswnn">} view @param {Plan} plan
 * @param {(destination: Destination) => void} go
 */
export function spans(session, view, plan, go) {
  const places = plan.destinations.map((destination) => {
    const at = /** @type {Schemas["SkyDestination"]} */ (destination.choice.value);
    return { ...at, destination };
  });
  /** @type {Schemas["SkySpan"][]} */
  const described = [...terrainOf(session).values()];
  const tool = toolInHand(session);
  const used = [...described, ...places, ...view.combatants.map(({ position }) => position)].map(
    (at) => at?.span ?? 0,
  );
  // A long road is drawn only where something is on it.
  const whole = Array.from({ length: Math.min(view.map?.length ?? 0, 12) }, (_, span) => span);
  const numbers = [...new Set([...whole, ...used])].sort((a, b) => a - b);

  /** @param {number} span @param {string | undefined} feature */
  const zone = (span, feature) => {
    /** @param {Schemas["SkyPosition"] | null} at */
    const here = (at) => (at?.span ?? 0) === span && (at?.feature ?? undefined) === feature;
    const figures = SIDES.flatMap((side) =>
      view.combatants
        .filter((combatant) => combatant.side === side && here(combatant.position))
        .map((one) =>
          figure(
            session,
            plan,
            one,
            one.position?.height ? h("span.tag", {}, `▲ ${one.position.height}`) : "",
          ),
        ),
    );
    const destination = places.find(here)?.destination;
    const verb = title(destination?.offer.submission.action.type ?? "");
    return h(
      `div.zone.${feature ?? "open"}`,
      { key: feature ?? "open" },
      h(
        "header",
        {},
        h("small", {}, title(feature ?? "open ground")),
        tool
          ? tool.name !== "paint" &&
              button("Here", () => tool.press({ span, feature }), ".pill", {
                "aria-label": `Span ${span}, ${title(feature ?? "open ground")}`,
              })
          : destination && button(`${verb} here`, () => go(destination), ".pill"),
      ),
      h("div.figures", {}, figures),
    );
  };

  const columns = numbers.map((span) => {
    const about = described.find((one) => one.span === span);
    const held = view.combatants
      .filter(({ position }) => position?.span === span)
      .map(({ position }) => position?.feature ?? undefined);
    const features = new Set([...(about?.features ?? []), ...held]);
    const zones = /** @type {const} */ (["on_high", undefined, "cover", "threshold"]).filter(
      (f) => !f || features.has(f),
    );
    const heading = h(
      "h3",
      {},
      h("span", {}, about?.name ?? `Span ${span}`),
      about?.name && h("small", {}, `Span ${span}`),
    );
    return h(
      "div.span",
      { key: span },
      tool?.name === "paint" ? spanForm(session, about ?? { span }) : heading,
      h(
        "span.tags",
        {},
        view.zones
          ?.filter(({ places }) => places.some((place) => (place.span ?? 0) === span))
          .map(({ id }) => h("span.tag.condition", {}, title(id))),
      ),
      zones.map((feature) => zone(span, feature)),
    );
  });
  return h("div.spans", {}, columns);
}

/** @param {Session} session @param {Schemas["SkySpan"]} about */
function spanForm(session, { span, name, features = [] }) {
  /** @param {Schemas["SkyFeature"]} feature */
  const tick = (feature) => {
    const checked = features.includes(feature);
    const onchange = () =>
      stroke(
        session,
        { span },
        { features: checked ? features.filter((one) => one !== feature) : [...features, feature] },
      );
    return checkbox(title(feature), { checked, onchange });
  };
  const onchange = withValue((name) => stroke(session, { span }, { name: name || undefined }));
  return h(
    "fieldset.row",
    { "aria-label": `Span ${span}` },
    h("input", {
      value: name ?? "",
      placeholder: `Span ${span}`,
      "aria-label": "Its name",
      onchange,
    }),
    FEATURES.map(tick),
  );
}
