// What a combatant's conditions mean, for a screen with no hover.

import { named } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { forPlayers, words } from "../ui/words.js";
import { conditionName } from "./combatant.js";

/** @import { Schemas, Session } from "#types" */

/** @param {Session} session @param {string} id */
export function conditionsDialog(session, id) {
  const { combatants, settings } = session.shown;
  const house = [settings, ...combatants.map(({ sheet }) => sheet)].flatMap(
    (holder) => holder?.house_rules?.conditions ?? [],
  );
  /** @param {Schemas["Condition"]} held */
  const row = (held) => {
    const { name, source, until } = held;
    const about = [
      forPlayers(session.catalog.conditions.find((known) => known.name === name)?.summary) ||
        (house.find((rule) => rule.id === name)?.description ?? "A house rule."),
      source && `From ${session.nameOf(source)}.`,
      until &&
        `It ends at ${until.at === "round_end" ? "a" : `${session.nameOf(until.of ?? id)}’s`} ${words(until.at)}.`,
    ];
    return h("li", {}, named(conditionName(held), about.filter(Boolean).join(" ")));
  };
  return dialog(
    session,
    `${session.nameOf(id)}’s conditions`,
    h("ul.rows", {}, session.find(id)?.conditions.map(row)),
  );
}
