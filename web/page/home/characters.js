// The party and the bestiary: making, editing, resting and deleting characters.

import { Revision } from "../api/revising.js";
import { isFoe, readyFoes } from "../forms/cast.js";
import { blank } from "../forms/editor.js";
import { restDialog } from "../forms/rest.js";
import { sheetDialog } from "../forms/sheet.js";
import { conditionName, pools } from "../table/combatant.js";
import { standingOrders } from "../table/standing.js";
import { button, field, iconButton, tile } from "../ui/controls.js";
import { dialog, formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";

/** @import { Character, Home, Json } from "#types" */

/** @param {Home} home @param {boolean} [foes] Left out for a player, who sees all of its own. */
export function characters(home, foes) {
  const listed = home.characters
    .filter((one) => foes === undefined || isFoe(one) === foes)
    .sort((a, b) => a.name.localeCompare(b.name));
  const heading = home.isGm ? (foes ? "Bestiary" : "Party") : "Your characters";
  const none = !home.isGm
    ? "Your GM has yet to give you a character."
    : foes
      ? "Foes of your own go here. The game’s ready foes can join any fight as they are."
      : "The heroes go here, and carry their wounds and gear from fight to fight.";
  const rest = () => home.show(restDialog(home, listed, () => home.read()));
  const add = () => home.show(() => beginnings(home, Boolean(foes)));
  return h(
    "section.panel.stack",
    { key: heading },
    h(
      "div.row.fill",
      {},
      h("h2", {}, heading),
      !foes && listed.length > 0 && button("Rest", rest),
      home.isGm && button(foes ? "Add a foe" : "Add a hero", add, ".primary"),
    ),
    listed.length > 0
      ? h(
          "ul.characters",
          { "aria-label": heading },
          listed.map((one) => card(home, one)),
        )
      : h("p.muted", {}, none),
  );
}

/** @param {Home} home @param {Character} character */
function card(home, character) {
  const { id, name, conditions } = character;
  const at = home.api.under("characters", id);
  const work = () => at.write("DELETE", "").then(() => home.read());
  const remove = () =>
    home.ask({
      heading: `Delete ${name}?`,
      text: "The sheet goes for good. Fights keep their copies.",
      verb: "Delete",
      work,
    });
  /** @param {unknown} standing_orders */
  const instruct = (standing_orders) =>
    home.change(() => at.write("PATCH", "", { standing_orders }));
  return h(
    `li.card.${isFoe(character) ? "foes" : "heroes"}`,
    { key: id },
    h("b.who", {}, name),
    iconButton("bolt", `Standing orders of ${name}`, () =>
      home.show(standingOrders(home, character, instruct)),
    ),
    iconButton("edit", `Edit ${name}`, () => home.once(() => edit(home, character))),
    home.isGm && iconButton("close", `Delete ${name}`, remove),
    pools(character),
    h(
      "span.tags",
      {},
      conditions.map((held) => h("span.tag.condition", {}, conditionName(held))),
    ),
  );
}

/** @param {Home} home @param {Character} character */
async function edit(home, { id, name }) {
  /** @param {Character} stored */
  const pick = ({ name, sheet, conditions, pools }) => ({
    name,
    sheet,
    conditions,
    pools: Object.fromEntries(Object.entries(pools).map(([pool, { value }]) => [pool, value])),
  });
  const revision = await Revision.begin(home.api.under("characters", id), pick);
  home.show(
    sheetDialog(
      home,
      name,
      revision.base,
      (editor) => home.change(() => revision.save(editor)),
      home.campaign.settings.house_rules,
    ),
  );
}

/** The ways to begin a character. @param {Home} home @param {boolean} foe */
function beginnings(home, foe) {
  const { game } = home;
  const { settings } = home.campaign;
  const metadata = foe ? { kind: "foe" } : undefined;
  const heading = foe ? "New foe" : "New hero";
  /** @param {string} name @param {Json} sheet */
  const from = (name, sheet) => () =>
    home.show(
      sheetDialog(
        home,
        heading,
        { name, sheet },
        ({ value }) =>
          home.change(() =>
            home.api.write("POST", "/characters", { sheet: {}, ...value, metadata }),
          ),
        settings.house_rules,
      ),
    );
  const heroes = (game.catalog.example.combatants ?? []).filter(({ side }) => side === "heroes");
  const ready = readyFoes(game, settings).map(({ id, name, description, sheet }) =>
    tile(name ?? title(id), description ?? "", from(name ?? title(id), sheet)),
  );
  return dialog(
    home,
    foe ? "Add a foe" : "Add a hero",
    h(
      "div.tiles",
      {},
      tile(
        "An empty sheet",
        "Fill in the form.",
        from("", blank(game, game.field(game.body("/characters"), "sheet"))),
      ),
      game.body("/characters/import") &&
        tile("A share string", "Paste it from the game’s character builder.", () =>
          home.show(() => pasting(home, metadata)),
        ),
    ),
    h("h3", {}, foe ? "Or start from a ready foe" : "Or start from an example"),
    h(
      "div.tiles",
      {},
      foe
        ? ready
        : heroes.map(({ name, sheet }) => tile(String(name), undefined, from(String(name), sheet))),
    ),
  );
}

/** @param {Home} home @param {Json} metadata */
function pasting(home, metadata) {
  /** @param {FormData} data */
  const send = (data) =>
    home.change(async () => {
      /** @type {Character & {warnings: string[]}} */
      const { id, name, warnings } = await home.api.write("POST", "/characters/import", {
        share: data.get("share"),
      });
      if (metadata) await home.api.under("characters", id).write("PATCH", "", { metadata });
      home.tell([`${name} is in.`, ...warnings].join(" "));
    });
  return formDialog(
    home,
    { heading: "Paste a share string", verb: "Import", send },
    field("Share string", h("textarea", { name: "share", rows: 6, required: true })),
  );
}
