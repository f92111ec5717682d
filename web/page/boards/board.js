// The battlefield, drawn as its game has it.

import { mapTools } from "../gm/map-tools.js";
import { openDraft } from "../table/draft.js";
import { h } from "../ui/dom.js";
import { hexControls, hexMap } from "./hexes.js";
import { roster, spans } from "./spans.js";

/** @import { Destination, Json, Session } from "#types" */
/** @import { Plan } from "../state/plan.js" */

/** @param {Session} session @param {Plan} plan */
export function board(session, plan) {
  /** @type {Json} */
  const view = session.shown;
  /** A move that is safe and sure is made at once; any other is shown first. @param {Destination} destination */
  const go = ({ choice, offer }) => {
    if (session.busy) return;
    if (choice.provokes?.length === 0) session.submit(offer.submission);
    else openDraft(session, offer);
  };
  const hasHexes = session.game.board === "hexes" && view.map;
  const drawing = hasHexes
    ? hexMap(session, view, plan, go)
    : session.game.board === "spans"
      ? spans(session, view, plan, go)
      : roster(session, plan);
  const props = { "aria-label": "Battlefield", "data-refocus": ".acting", tabindex: -1 };
  return h(
    "section.board.panel",
    props,
    h("div.board-bar", {}, mapTools(session), hasHexes && hexControls(session, plan)),
    h("div.pan", {}, drawing),
  );
}
