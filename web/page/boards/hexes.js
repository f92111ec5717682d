// The hex map: ground, where the chosen move can go, and tokens.

import { terrainOf, toolInHand } from "../gm/map-tools.js";
import { choiceWords } from "../table/draft.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";
import { centre, frame, hexesOf, keyOf, liftOf, outline, SIZE } from "./geometry.js";
import { pressable, steer } from "./keys.js";
import { arrows, token } from "./tokens.js";

/** @import { BoardTool, Destination, Hex, Schemas, Session, View } from "#types" */
/** @import { Plan } from "../state/plan.js" */

/** Each kind of ground has a mark as well as a colour. @type {Record<string, string>} */
const MARKS = {
  difficult:
    "M-15 9l-3-7M-13 9v-9M-11 9l3-7M11 11l-3-7M13 11v-9M15 11l3-7M-2-11l-3-6M0-11v-8M2-11l3-6",
  water: "M-15-11q4-4 8 0t8 0t8 0M-9 13q4-4 8 0t8 0t8 0M-21 1q4-4 8 0M13 1q4-4 8 0",
  obstacle: "M-15 11l3-14 9-8 11 3 7 11-1 8zM-3-11l3 11 15 3M0 0l-5 11",
  blocked: "M-19-12h38M-19 0h38M-19 12h38M-7-12v12M9-12v12M1 0v12M-14 0v12M15 0v12",
};

const LEAVES =
  "M-17-4q-3-9 6-11q3 9-6 11M11 16q-3-9 6-11q3 9-6 11M6-12q-1-9 8-8q1 9-8 8M-12 17q-1-9 8-8q1 9-8 8";

/**
 * @param {Session} session @param {View<"shattered-wilds">} view @param {Plan} plan
 * @param {(destination: Destination) => void} go
 */
export function hexMap(session, view, plan, go) {
  const [terrain, tool] = [terrainOf(session), toolInHand(session)];
  /** @param {Hex} hex */
  const at = (hex) => centre(hex, terrain.get(keyOf(hex))?.elevation);
  /** @param {Destination} destination */
  const hexOf = ({ choice }) => /** @type {Hex} */ (choice.value);
  const placed = view.combatants.flatMap((one) =>
    one.position ? [{ one, hex: one.position }] : [],
  );
  const hexes = hexesOf(
    view.map ?? {},
    placed.map(({ hex }) => hex),
    plan.destinations.map(hexOf),
  );
  const points = new Map(placed.map(({ one, hex }) => [one.id, at(hex)]));

  return h(
    "svg.hexes",
    {
      class: { through: tool && tool.name !== "place" },
      viewBox: frame(hexes),
      style: { "--zoom": session.zoom },
      role: "group",
      "aria-label": "Hex map",
      onkeydown: steer,
    },
    h(
      "g.ground",
      { "aria-hidden": true },
      hexes.map((hex) => ground(terrain.get(keyOf(hex)) ?? hex)),
    ),
    h(
      "g.items",
      {},
      view.game.ground.map(
        ({ item, at: hex }) => hex && lying(item.name ?? title(item.id), at(hex)),
      ),
    ),
    h(
      "g.zones",
      {},
      view.zones?.flatMap(({ id, places }) => places.map((hex) => zone(id, at(hex)))),
    ),
    h(
      "g.reach",
      { "data-repeats": tool?.name === "paint" },
      tool
        ? hexes.map((hex, index) => spot(tool, hex, at(hex), index === hexes.length >> 1))
        : plan.destinations.map((to, index) => reach(session, to, at(hexOf(to)), index === 0, go)),
    ),
    trail(points.get(session.sketch.actor ?? ""), session.sketch.path?.map(at)),
    arrows(view.resolving, points),
    anchor(
      `${session.zoom} ${view.turn[0]}`,
      points.get(view.turn[0] ?? "") ?? [...points.values()][0],
    ),
    h(
      "g.tokens",
      {},
      placed.map(({ one, hex }) => token(session, plan, one, at(hex))),
    ),
  );
}

/** The legend and the zoom, which sit above the map and cover none of it. @param {Session} session @param {Plan} plan */
export function hexControls(session, plan) {
  /** @param {number} factor */
  const zoom = (factor) => () =>
    session.set({ zoom: Math.max(1, Math.min(session.zoom * factor, 8)) });
  return [
    !toolInHand(session) && legend(plan),
    h(
      "div.zoom",
      { "data-repeats": true },
      iconButton("plus", "Zoom in", zoom(1.5)),
      iconButton("minus", "Zoom out", zoom(1 / 1.5)),
    ),
  ];
}

/** Centres a zoomed map on whoever acts, when `key` changes. A move does not change it, so no hex slides under a finger. @param {string} key @param {{x: number, y: number}} [point] */
function anchor(key, point) {
  /** @param {Element} spot */
  const mount = (spot) =>
    requestAnimationFrame(() => {
      const pan = spot.closest(".pan");
      if (!pan) return;
      const [{ x, y }, frame] = [spot.getBoundingClientRect(), pan.getBoundingClientRect()];
      pan.scrollBy(x - frame.x - frame.width / 2, y - frame.y - frame.height / 2);
    });
  return (
    point &&
    h("circle", {
      key,
      cx: point.x,
      cy: point.y,
      r: 1,
      fill: "none",
      mount,
    })
  );
}

/** @param {Schemas["WildsTerrain"]} hex */
function ground(hex) {
  const { terrain = "open", elevation = 0, vegetation } = hex;
  const { x, y } = centre(hex, elevation);
  const about = [
    `${hex.q}, ${hex.r}`,
    title(terrain),
    elevation && `height ${elevation}`,
    vegetation && "vegetation",
    hex.dc && `DC ${hex.dc}`,
  ];
  const shade = {
    "--shade": (((hex.q * 7 + hex.r * 13) % 5) + 5) % 5,
    "--high": liftOf(elevation),
  };
  return h(
    `g.hex.${terrain}`,
    { key: keyOf(hex), transform: `translate(${x} ${y})`, style: shade },
    h("title", {}, about.filter(Boolean).join(" · ")),
    elevation > 0 && h("polygon.cliff", { points: outline(SIZE - 1, liftOf(elevation)) }),
    h("polygon.top", { points: outline(SIZE - 1) }),
    MARKS[terrain] && h("path.mark", { d: MARKS[terrain] }),
    vegetation && h("path.leaves", { d: LEAVES }),
    elevation !== 0 &&
      h("text.height", { y: -22 }, `${elevation > 0 ? "▲" : "▼"}${Math.abs(elevation)}`),
  );
}

/** @param {string} id @param {{x: number, y: number}} point */
function zone(id, { x, y }) {
  return h(
    "polygon.cloud",
    { points: outline(SIZE - 2), transform: `translate(${x} ${y})` },
    h("title", {}, title(id)),
  );
}

/** The way that the action in the open dialog would go. @param {{x: number, y: number} | undefined} from @param {{x: number, y: number}[]} [steps] */
function trail(from, steps = []) {
  const [first, last] = [from ?? steps[0], steps.at(-1)];
  return (
    first &&
    last &&
    h(
      "g.trail",
      {},
      h("polyline", { points: [first, ...steps].map(({ x, y }) => `${x},${y}`).join(" ") }),
      h("circle", { cx: last.x, cy: last.y, r: 9 }),
    )
  );
}

/** A hex for a tool to be used on. A mouse can drag a brush over many. @param {BoardTool} tool @param {Hex} hex @param {{x: number, y: number}} point @param {boolean} first */
function spot(tool, hex, { x, y }, first) {
  /** @param {PointerEvent} event */
  const drag = (event) =>
    tool.name === "paint" &&
    event.pointerType === "mouse" &&
    event.buttons === 1 &&
    tool.press(hex);
  const props = {
    key: keyOf(hex),
    transform: `translate(${x} ${y})`,
    "aria-label": `Hex ${hex.q}, ${hex.r}`,
    onpointerdown: drag,
    onpointerenter: drag,
  };
  return h(
    "g.spot",
    { ...props, ...pressable(() => tool.press(hex), first) },
    h("polygon", { points: outline(SIZE) }),
  );
}

/** @param {string} name @param {{x: number, y: number}} point */
function lying(name, { x, y }) {
  return h("path.item", { d: `M${x + 18} ${y - 18}l5 6-5 6-5-6z` }, h("title", {}, name));
}

/**
 * @param {Session} session @param {Destination} destination @param {{x: number, y: number}} point
 * @param {boolean} first The one that Tab stops on. @param {(destination: Destination) => void} go
 */
function reach(session, destination, { x, y }, first, go) {
  const { choice, offer } = destination;
  const label = `${title(offer.submission.action.type)} to ${choiceWords(session, choice)}`;
  const provokes = (choice.provokes ?? []).length > 0;
  return h(
    "g.step",
    {
      key: choice.label,
      class: { provokes },
      transform: `translate(${x} ${y})`,
      "aria-label": label,
      ...pressable(() => go(destination), first),
    },
    h("title", {}, label),
    h("polygon", { points: outline(SIZE - 3.5) }),
    h("text", {}, choice.movement ?? "•", provokes && h("tspan", {}, " !")),
  );
}

/** @param {Plan} plan */
function legend({ move, destinations }) {
  if (!move) return undefined;
  const risky = destinations.some(({ choice }) => choice.provokes?.length);
  return h(
    "p.legend",
    {},
    h("span.safe", {}, `${title(move.submission.action.type)}: movement used`),
    risky && h("span.provokes", {}, "Provokes"),
  );
}
