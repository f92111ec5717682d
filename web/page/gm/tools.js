// The GM's buttons, and the orders that steer the whole fight.

import { changes } from "../api/revising.js";
import { houseRulesDialog, settingsDialog } from "../forms/settings.js";
import { button, tile } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { forPlayers, plain } from "../ui/words.js";
import { openEffects } from "./effects.js";
import { openForce } from "./force.js";
import { openReinforcements } from "./preparing.js";
import { openSeats } from "./seats.js";

/** @import { Json, Session, Undo } from "#types" */

/** It names the version, so that it never takes back something that the GM has not seen. @param {Session} session @param {Undo} [how] */
export function undo(session, how) {
  return session.write("POST", "/undo", { ...how, version: session.view.version });
}

/** @param {Session} session */
export function gmTools(session) {
  /** @param {Parameters<typeof icon>[0]} name @param {string} label @param {() => unknown} onclick */
  const tool = (name, label, onclick) =>
    button([icon(name), h("span", {}, label)], onclick, ".tool", {
      "aria-label": label,
      disabled: Boolean(session.past),
    });
  return h(
    "div.tools",
    {},
    tool("undo", "Undo", () => session.once(() => undo(session))),
    tool("orders", "Orders", () => session.show(() => orders(session))),
    tool("invite", "Invite", () => openSeats(session)),
  );
}

/** The buttons that change who is in a fight, and its rules. @param {Session} session */
export function sceneTiles(session) {
  const { name, dice, settings } = session.view;
  const start = { name, dice, settings };
  /** @param {typeof settingsDialog} open */
  const editing = (open) => () =>
    session.show(
      open(session, session.game.body("/encounters"), start, ({ value }) =>
        session.finish(() => session.write("PATCH", "", changes(start, value) ?? {})),
      ),
    );
  return [
    tile("Add combatants", "From the party, the bestiary or the ready foes.", () =>
      openReinforcements(session),
    ),
    tile(
      "Table settings",
      "The fight’s name, real dice, deadlines and secrets.",
      editing(settingsDialog),
    ),
    tile("House rules", "For this fight alone.", editing(houseRulesDialog)),
  ];
}

/** @param {Session} session */
function orders(session) {
  const { status, resolving, prompts, turn } = session.view;
  const active = status === "active";
  /** @type {Record<string, boolean>} */
  const fitting = {
    start: status === "setup",
    pause: active,
    resume: status === "paused" || status === "ended",
    skip_turn: active,
    cancel: resolving.length > 0 || prompts.length > 0,
    fire: active,
  };
  /** @param {Json} action */
  const give = (action) => () => session.submit({ action });
  const given = session.catalog.orders.filter(({ type }) => fitting[type]);
  const verdicts = [["The heroes win", "heroes"], ["The foes win", "foes"], ["Nobody wins"]];
  return dialog(
    session,
    "Orders",
    h(
      "div.tiles",
      {},
      given.map(({ type, name, summary }) =>
        tile(name, forPlayers(summary) || plain(summary), give({ type })),
      ),
      active &&
        tile("Force an action", "By anyone, in or out of turn.", () =>
          openForce(session, { actor: turn[0] }),
        ),
      status !== "ended" &&
        tile("Any effect", "Damage, a save, a zone or a summons, on anyone.", () =>
          openEffects(session, []),
        ),
      tile("Undo with fresh dice", "A plain undo keeps the dice for the next try.", () =>
        session.finish(() => undo(session, { fresh_dice: true })),
      ),
      sceneTiles(session),
    ),
    (active || status === "paused") && [
      h("h3", {}, "End the fight"),
      h(
        "div.row",
        {},
        verdicts.map(([label, winner]) => button(label, give({ type: "end", winner }))),
      ),
    ],
  );
}
