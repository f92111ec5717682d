// After a fight: saving the party, resting it, and going on to the next.

import { Refused } from "../api/client.js";
import { restDialog } from "../forms/rest.js";
import { homeOf } from "../table/table.js";
import { tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { list } from "../ui/words.js";

/** @import { Character, Session } from "#types" */

/** @param {Session} session */
export function aftermath(session) {
  const { saved } = session;
  const hasParty =
    session.inCampaign &&
    session.view.combatants.some(({ side, character }) => side === "heroes" && character);
  const next = homeOf(session, "next");
  return [
    h("h2", {}, "The fight is over"),
    h(
      "div.tiles",
      {},
      hasParty && [
        tile(
          saved ? "The party is saved" : "Save the party",
          "Wounds, gear and lasting conditions go back to the characters.",
          () => save(session),
          { key: "save", disabled: Boolean(saved) },
        ),
        tile(
          "Rest the party",
          saved ? "A short rest or a long one." : "Save it first.",
          () => session.show(restDialog(session, saved ?? [])),
          { disabled: !saved },
        ),
      ],
      next !== "./" &&
        tile("Prepare the next fight", "It starts from the characters as they are saved.", () =>
          session.go(next),
        ),
      tile("Resume", "Reopens this fight.", () => session.submit({ action: { type: "resume" } })),
    ),
  ];
}

/** @param {Session} session */
function save(session) {
  /** @param {boolean} force */
  const write = async (force) => {
    /** @type {{characters: Character[], skipped: string[]}} */
    const { characters, skipped } = await session.client.write("POST", "/save", { force });
    session.saved = characters;
    const left = list(skipped.map((id) => session.nameOf(id)));
    session.tell(
      `Saved ${list(characters.map(({ name }) => name)) || "nobody"}.${left && ` Left out: ${left}.`}`,
    );
  };
  return session.once(() =>
    write(false).catch((error) => {
      if (!(error instanceof Refused && error.code === "stale_version")) throw error;
      const text =
        "A character has changed since this fight copied it, as by a rest or another fight. Saving replaces that with how it stands here.";
      session.ask({
        heading: "Overwrite newer changes?",
        text,
        verb: "Overwrite",
        work: () => write(true),
      });
    }),
  );
}
