// Before a fight starts: its cast, and how hard it is.

import { Cast, readyFoes } from "../forms/cast.js";
import { homeOf } from "../table/table.js";
import { button, tile } from "../ui/controls.js";
import { dialog, formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { list, percent, title } from "../ui/words.js";
import { sceneTiles } from "./tools.js";

/** @import { Character, Schemas, Session } from "#types" */

const RUNS = 400;
/** The least chance of the heroes' winning for each word. @type {[number, string][]} */
const HARDNESS = [
  [0.95, "Easy"],
  [0.75, "Fair"],
  [0.4, "Hard"],
  [0, "Deadly"],
];

/** @param {Session} session */
export function preparing(session) {
  const { map } = session.view;
  const start = button(
    "Start the fight",
    () => session.submit({ action: { type: "start" } }),
    ".primary",
  );
  const later = session.inCampaign && h("a.button", { href: homeOf(session) }, "Keep it for later");
  const placing = map
    ? " Press a combatant and then a place to put it there, or paint the map."
    : "";
  return [
    h("h2", {}, "Set the scene"),
    h("p.muted", {}, `Each change is kept as you make it.${placing}`),
    h(
      "div.tiles",
      {},
      sceneTiles(session),
      session.inCampaign &&
        tile("How hard is it?", `Plays it ${RUNS} times, with nobody at the table.`, () =>
          simulate(session),
        ),
    ),
    h("div.row", {}, start, later),
  ];
}

/** @param {Session} session */
export function openReinforcements(session) {
  return session.once(async () => {
    /** @type {Character[]} */
    const characters = session.inCampaign ? await session.api.all("characters") : [];
    const cast = new Cast(characters, readyFoes(session.game, session.view.settings), false);
    const send = () =>
      session.finish(async () => {
        for (const { body, joined } of cast.picked()) {
          await session.write("POST", "/combatants", body);
          joined();
        }
      });
    session.show(() =>
      formDialog(session, { heading: "Add combatants", verb: "Add", send }, cast.draw()),
    );
  });
}

/** @param {Session} session */
async function simulate(session) {
  const { name, settings, map } = session.view;
  const combatants = session.view.combatants.map(
    ({ id, name, side, sheet, position, pools, conditions, hidden, standing_orders }) => ({
      id,
      name,
      side,
      sheet,
      position,
      pools,
      conditions,
      hidden,
      standing_orders,
    }),
  );
  /** @type {Schemas["Simulation"] | undefined} */
  let result;
  session.show(() =>
    dialog(
      session,
      "How hard is it?",
      result ? verdict(result) : !session.refusal && h("p.muted", {}, "Playing it out…"),
    ),
  );
  await session.attempt(async () => {
    result = await session.api.ask("/simulations", {
      encounter: { name, settings, map, combatants },
      runs: RUNS,
    });
  });
}

/** @param {Schemas["Simulation"]} simulation */
function verdict({ runs, chances, rounds, combatants, unused_rules }) {
  const { estimate, low, high } = chances.heroes;
  const [, word] = HARDNESS.find(([least]) => estimate >= least) ?? [];
  const rows = combatants.map(({ name, falls, damage }) =>
    h("tr", {}, h("td", {}, name), h("td", {}, percent(falls)), h("td", {}, damage.toFixed(1))),
  );
  return h(
    "div.forecast",
    {},
    h("h3", {}, `${word}: the heroes win ${percent(estimate)} of the time`),
    h(
      "span.bar",
      { "aria-hidden": true },
      h("i.success", { style: { width: `${estimate * 100}%` } }),
    ),
    h(
      "p",
      {},
      `That is from ${runs} fights, give or take ${percent((high - low) / 2)}. Half are over by the end of round ${rounds.median}.`,
    ),
    h(
      "table",
      {},
      h(
        "tr",
        {},
        ["", "Falls", "Damage"].map((heading) => h("th", {}, heading)),
      ),
      rows,
    ),
    unused_rules.length > 0 && h("p", {}, `Nobody used ${list(unused_rules.map(title))}.`),
    h("small", {}, "Both sides follow a simple policy. Real players usually do better."),
  );
}
