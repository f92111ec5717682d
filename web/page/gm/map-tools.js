// What pressing the board does for a GM: placing combatants, painting the map, and opening doors.

import { sleep } from "../core/retry.js";
import { button, select, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";

/** @import { BoardTool, Json, Session } from "#types" */

/** Milliseconds after the last stroke, at which all of them are sent as one order. */
const PAUSE = 350;
const HEIGHTS = [-1, 0, 1, 2, 3, 4];

/** @param {Json} place */
export const placeKey = ({ q, r, span }) => String(span ?? [q, r]);

/** What is on each described place of the map, with the strokes that are yet to be sent. @param {Session} session @returns {Map<string, Json>} */
export function terrainOf({ shown, game, strokes, past }) {
  /** @type {Json[]} */
  const places = /** @type {Json} */ (shown.map)?.[game.board ?? ""] ?? [];
  return new Map([
    ...places.map((place) => /** @type {const} */ ([placeKey(place), place])),
    ...(past ? [] : strokes),
  ]);
}

/** Changes some of what is on one place. @param {Session} session @param {Json} place @param {Json} change */
export async function stroke(session, place, change) {
  const { strokes } = session;
  const [key, isFirst] = [placeKey(place), strokes.size === 0];
  strokes.set(key, { ...place, ...terrainOf(session).get(key), ...change });
  session.lastStroke = Date.now();
  session.paint();
  while (isFirst && strokes.size > 0) {
    await sleep(PAUSE);
    if (session.writing || Date.now() - session.lastStroke < PAUSE) continue;
    const sent = [...strokes];
    await session.once(() =>
      session.write("POST", "/actions", {
        action: { type: "set", terrain: sent.map(([, place]) => place) },
      }),
    );
    for (const [key, place] of sent) if (strokes.get(key) === place) strokes.delete(key);
    session.paint();
  }
}

/** @param {Session} session @returns {BoardTool} */
function placing(session) {
  /** @param {Json} position */
  const press = (position) => {
    const { target } = session.picked;
    if (target) session.submit({ action: { type: "set", target, position } });
    else session.tell("Press a combatant first.");
  };
  return { name: "place", hint: "Press a combatant, and then its place.", press };
}

/** @param {Session} session @returns {[string, Json][]} Each brush's label, and what it changes. */
const brushes = ({ catalog }) => [
  ...catalog.terrains.map(
    (terrain) => /** @type {[string, Json]} */ ([title(terrain), { terrain, dc: undefined }]),
  ),
  ...HEIGHTS.map(
    (elevation) => /** @type {[string, Json]} */ ([`Height ${elevation}`, { elevation }]),
  ),
  ["Vegetation", { vegetation: true }],
  ["No vegetation", { vegetation: undefined }],
];

/** @param {Session} session @returns {BoardTool} */
function painting(session, brush = 1) {
  return {
    name: "paint",
    brush,
    press: (place) => stroke(session, place, brushes(session)[brush]?.[1]),
  };
}

/** @param {Session} session @returns {BoardTool} */
function doors(session) {
  /** @param {Json} place */
  const press = (place) =>
    stroke(session, place, {
      terrain: terrainOf(session).get(placeKey(place))?.terrain === "blocked" ? "open" : "blocked",
    });
  return { name: "door", hint: "Press a hex to open or shut it.", press };
}

/** @param {Session} session */
export function toolInHand(session) {
  if (session.past) return undefined;
  return (
    session.tool ??
    (session.directs && session.view.status === "setup" ? placing(session) : undefined)
  );
}

/** @param {Session} session */
export function mapTools(session) {
  const held = toolInHand(session);
  if (held?.cancel) return [h("b", {}, held.hint), button("Cancel", held.cancel, ".pill")];
  if (!session.directs || !session.view.map) return undefined;
  const isHexes = session.game.board === "hexes";
  /** @param {string} label @param {BoardTool} [tool] */
  const pill = (label, tool) =>
    button(label, () => session.set({ tool }), ".pill", {
      "aria-pressed": held?.name === tool?.name,
      disabled: Boolean(session.past),
    });
  const onchange = withValue((brush) => session.set({ tool: painting(session, Number(brush)) }));
  return [
    h(
      "div.tabs",
      { role: "group", "aria-label": "Map tools" },
      session.view.status !== "setup" && pill("Play"),
      pill("Place", placing(session)),
      pill("Paint", painting(session)),
      isHexes && pill("Door", doors(session)),
    ),
    held?.name === "paint" && [
      isHexes &&
        select(
          { value: held.brush, onchange, "aria-label": "Brush" },
          brushes(session).map(([label], index) => [String(index), label]),
        ),
      size(session, isHexes ? "radius" : "length"),
    ],
    held?.hint && h("small", {}, held.hint),
  ];
}

/** @param {Session} session @param {"radius" | "length"} name */
function size(session, name) {
  const value = /** @type {Json} */ (session.view.map)[name] ?? "";
  const onchange = withValue(async (text, input) => {
    const isDone = await session.once(() =>
      session.write("PATCH", "", { map: { [name]: Number(text) } }),
    );
    if (!isDone) input.value = value;
  });
  return h(
    "label.check",
    {},
    name === "radius" ? "Radius" : "Spans",
    h("input", { type: "number", min: 1, max: 19, value, onchange }),
  );
}
