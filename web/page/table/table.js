// The whole screen of a fight.

import { linkWithin, readLink } from "../api/link.js";
import { board } from "../boards/board.js";
import { history } from "../gm/history.js";
import { gmTools } from "../gm/tools.js";
import { planOf } from "../state/plan.js";
import { button } from "../ui/controls.js";
import { overlays } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { masthead } from "../ui/masthead.js";
import { list } from "../ui/words.js";
import { actions } from "./actions.js";
import { banner, headline } from "./banner.js";
import { log, talk } from "./log.js";
import { order } from "./order.js";
import { prompts } from "./prompts.js";

/** @import { Session } from "#types" */

/** Where this fight is listed. @param {Session} session @param {string} [tab] */
export const homeOf = ({ me }, tab) =>
  me.kind === "member" || readLink().campaign ? linkWithin({ tab }) : "./";

/** @param {Session} session */
export function table(session) {
  const { shown } = session;
  document.title = `${headline(session).yours ? "● " : ""}${shown.name} · Fray`;
  session.previews.clearQueue();
  session.sketch = {};
  // Drawn first, so that its preview is fetched first and the board can show it.
  const dialog = session.dialog?.();
  const plan = planOf(session);
  const asking = shown.prompts.length > 0 && shown.status === "active";
  const decisions = {
    id: "decide",
    tabindex: -1,
    "data-refocus": "",
    "aria-label": "Decisions",
    "aria-busy": session.busy,
  };
  const up = homeOf(session);
  const titles = {
    name: shown.name,
    about: `${seat(session)} · ${session.catalog.ruleset.name}`,
    up,
    upLabel: up === "./" ? "The lobby" : "The campaign",
  };
  return [
    button("Skip to the actions", () => document.getElementById("decide")?.focus(), ".skip"),
    masthead(session, titles, session.directs && gmTools(session)),
    h(
      "main.table",
      { class: { asking, mapped: Boolean(shown.map) && session.game.board === "hexes" } },
      banner(session),
      order(session, plan),
      board(session, plan),
      h("section.decide.panel", decisions, asking ? prompts(session) : actions(session, plan)),
      h(
        "section.story.panel",
        { "aria-label": "Log" },
        log(session),
        h("div.under-log", {}, talk(session), session.isGm && history(session)),
      ),
    ),
    overlays(session, session.tool?.name === "pick" ? false : dialog),
  ];
}

/** @param {Session} session */
function seat(session) {
  const { role, combatants } = session.view.you;
  const played = list(combatants.map((id) => session.nameOf(id))) || "nobody";
  const part = { gm: "GM", player: `Playing ${played}`, spectator: "Watching" }[role];
  return session.me.name && session.me.name !== part ? `${session.me.name} · ${part}` : part;
}
