// Links that give someone a seat at this fight alone.

import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { People } from "../ui/people.js";

/** @import { Schemas, Session } from "#types" */

/** @param {Session} session */
export function openSeats(session) {
  const { client, view, me } = session;
  /** @type {Schemas["Token"][]} */
  let seats = [];
  const read = async () => {
    seats = await client.all("tokens");
  };
  const people = new People(session, {
    client: client.under("tokens"),
    plays: "combatants",
    playable: () => session.view.combatants,
    read,
    own: me.id,
    place: { ruleset: view.ruleset, encounter: view.id },
  });
  const about =
    me.kind === "member" &&
    h(
      "p.muted",
      {},
      "Members come in by their own links. These are for guests, and open only this fight.",
    );
  session.show(() => dialog(session, "Invite", about, people.draw(seats)));
  session.attempt(read);
}
