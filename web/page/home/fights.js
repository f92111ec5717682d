// A campaign's fights, whom each waits for, and a new one.

import { linkWithin } from "../api/link.js";
import { Cast, readyFoes } from "../forms/cast.js";
import { button, checkbox, field, iconButton, named } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { list, words } from "../ui/words.js";

/** @import { Home, Schemas, Screen, View } from "#types" */
/** @import { FightList } from "../state/fights.js" */

const NEW_MAPS = { hexes: { radius: 6 }, spans: { length: 3 } };
const STANDING = {
  setup: "Being prepared, unseen by players",
  active: "Under way",
  paused: "Paused",
  ended: "Over",
};

/** @param {Home} home */
export function fights(home) {
  const { isGm } = home;
  // The end of a fight leads here.
  if (home.tab === "next") {
    home.turnTo("fights");
    home.show(newFight(home));
  }
  const none = isGm
    ? "Make the party and invite the members, and then prepare a fight. Bookmark this page: its address is your key to the campaign."
    : "No fight has started yet.";
  return h(
    "section.panel.stack",
    { key: "fights" },
    h(
      "div.row.fill",
      {},
      h("h2", {}, "Fights"),
      isGm && button("Prepare a fight", () => home.show(newFight(home)), ".primary"),
    ),
    home.fights.items.length > 0
      ? fightRows(home, home.fights, isGm, home.members)
      : h("p.muted", {}, none),
  );
}

/** @param {Screen} screen @param {FightList} fights @param {boolean} isGm @param {Schemas["Member"][]} [members] */
export function fightRows(screen, fights, isGm, members = []) {
  /** @param {Schemas["Awaited"]} awaited */
  const whom = ({ name, member, kind }) => {
    const player = members.find(({ id }) => id === member)?.name;
    return `${name ?? "the GM"} (${player ? `${player}, ` : ""}${words(kind)})`;
  };
  const rows = fights.items.map((fight) => {
    const { id, ruleset, name, status, waiting_on, updated_at } = fight;
    const standing =
      waiting_on.length > 0
        ? `Waiting for ${list(waiting_on.slice(0, 4).map(whom))}`
        : STANDING[status];
    const when = new Date(updated_at).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const yours = fights.waiting.has(id);
    return h(
      "li.row.fill",
      { key: `${ruleset} ${id}`, class: { yours } },
      h(
        "a.entrance",
        { href: linkWithin({ ruleset, encounter: id }) },
        named(name, `${standing} · ${when}`),
        yours && h("span.tag.you", {}, "Waits for you"),
      ),
      isGm &&
        iconButton("edit", `Rename or delete ${name}`, () =>
          screen.show(() => editFight(screen, fights, fight)),
        ),
    );
  });
  return [
    h("ul.rows", { "aria-label": "Fights" }, rows),
    fights.hasMore && button("Show more", () => screen.once(() => fights.read(1))),
  ];
}

/** @param {Screen} screen @param {FightList} fights @param {Schemas["EncounterSummary"]} fight */
function editFight(screen, fights, fight) {
  /** @param {FormData} data */
  const send = (data) =>
    screen.finish(() => fights.change(fight, "PATCH", { name: data.get("name") }));
  const work = () => fights.change(fight, "DELETE").then(() => screen.show());
  const remove = () =>
    screen.ask({
      heading: `Delete ${fight.name}?`,
      text: "The fight and its whole log go for good.",
      verb: "Delete",
      work,
    });
  const about = {
    heading: fight.name,
    verb: "Rename",
    send,
    also: button("Delete", remove, ".danger"),
  };
  return formDialog(
    screen,
    about,
    field("Name", h("input", { name: "name", value: fight.name, required: true })),
  );
}

/** @param {Home} home */
function newFight(home) {
  const { game } = home;
  const cast = new Cast(home.characters, readyFoes(game, home.campaign.settings), true);
  /** @param {FormData} data */
  const send = (data) =>
    home.once(async () => {
      const map = game.board && data.has("map") ? NEW_MAPS[game.board] : undefined;
      const settings =
        map && game.catalog.settings.some(({ name }) => name === "cover_from_map")
          ? { cover_from_map: true }
          : undefined;
      const combatants = cast.picked().map(({ body }) => body);
      /** @type {View} */
      const { id } = await home.api.write("POST", "/encounters", {
        name: data.get("name"),
        start: false,
        map,
        settings,
        combatants,
      });
      await home.go(linkWithin({ ruleset: game.id, encounter: id }));
    });
  const help = "Players see nothing of it until you start it.";
  return () =>
    formDialog(
      home,
      { heading: "Prepare a fight", verb: "Set the scene", send, help },
      field("Name", h("input", { name: "name", required: true, autofocus: true })),
      game.board && checkbox("On a map", { name: "map", checked: true }),
      cast.draw(),
    );
}
