// The page without a link: what this is, and a way in for whoever has the server key.

import { linkTo } from "../api/link.js";
import { fightRows } from "../home/fights.js";
import { button, checkbox, field, form, named, select } from "../ui/controls.js";
import { overlays } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { themeButton } from "../ui/theme.js";

/** @import { Child } from "#types" */
/** @import { Refused } from "../api/client.js" */
/** @import { Lobby } from "../state/lobby.js" */

const ABOUT =
  "A referee for tabletop fights. It keeps the turns, rolls the dice, and asks for reactions at the right moment.";

/** @param {Child[]} children */
function frame(...children) {
  const logo = h("img", { src: "page/icon.svg", alt: "", width: 44, height: 44 });
  return h("main.lobby", {}, h("header", {}, logo, h("h1", {}, "Fray"), themeButton()), children);
}

/** @param {string} heading @param {Child[]} children */
const panel = (heading, ...children) =>
  h("section.panel.stack", { key: heading }, h("h2", {}, heading), children);

/** @param {Refused} refusal */
export function shutOut(refusal) {
  const advice = refusal.unsettled
    ? button("Try again", () => location.reload(), ".primary")
    : h("p", {}, "Ask your GM for a new link, or ", h("a", { href: "./" }, "go to the lobby"), ".");
  return frame(
    panel(
      "This table cannot be opened",
      h("p.refusal", { role: "alert" }, refusal.message),
      advice,
    ),
  );
}

/** @param {Lobby} hall */
export function lobby(hall) {
  const { fights } = hall;
  const unlocked = fights && [
    campaigns(hall),
    examples(hall),
    fights.items.length > 0 && panel("Fights outside any campaign", fightRows(hall, fights, true)),
    h(
      "div.row",
      {},
      button("Forget the key", () => hall.lock()),
    ),
  ];
  const credit = h(
    "p.muted",
    {},
    "This page uses only ",
    h("a", { href: "docs" }, "the public API"),
    ".",
  );
  return [frame(h("p.lead", {}, ABOUT), unlocked ?? door(hall), credit), overlays(hall)];
}

/** @param {Lobby} hall */
function door(hall) {
  const key = h("input", { type: "password", name: "key", required: true, autocomplete: "off" });
  return [
    panel("Here to play?", h("p", {}, "Open the link that your GM sent you. It holds your seat.")),
    panel(
      "Running this server?",
      h(
        "p",
        {},
        "Run ",
        h("code", {}, "fray key"),
        " where the server runs, and enter what it prints. You can then start a campaign for your group, or try an example fight.",
      ),
      form(
        "form.stack",
        (data) => hall.unlock(String(data.get("key")).trim(), data.has("lasting")),
        h("div.row.fill", {}, field("Server key", key), h("button.primary", {}, "Unlock")),
        checkbox("Remember it in this browser", { name: "lasting" }),
      ),
    ),
  ];
}

/** @param {Lobby} hall */
function campaigns(hall) {
  const rows = hall.campaigns.map(({ id, name, ruleset }) => {
    const game = hall.games.find((game) => game.id === ruleset)?.name;
    return h(
      "li",
      { key: id },
      h("a.entrance", { href: linkTo({ campaign: id }) }, named(name, game)),
    );
  });
  const found = form(
    "form.stack",
    (data) =>
      hall.found(String(data.get("game")), String(data.get("name")), String(data.get("gm"))),
    h(
      "div.fields",
      {},
      field("Campaign’s name", h("input", { name: "name", required: true })),
      field(
        "Game",
        select(
          { name: "game" },
          hall.games.map(({ id, name }) => [id, name]),
        ),
      ),
      field("GM’s name", h("input", { name: "gm", required: true })),
    ),
    h("div.row", {}, h("button.primary", {}, "Start the campaign")),
  );
  const about = h(
    "p.muted",
    {},
    "A campaign keeps one group’s characters and fights. You get its GM’s link, and need the key no more.",
  );
  return [
    rows.length > 0 && panel("Campaigns", h("ul.rows", {}, rows)),
    panel("Start a campaign", about, found),
  ];
}

/** @param {Lobby} hall */
function examples(hall) {
  const games = hall.games.map(({ id, name, summary }) =>
    h("button.tile", { name: "game", value: id }, h("b", {}, name), h("small", {}, summary)),
  );
  return panel(
    "Try an example",
    form(
      "form.stack",
      (data) => hall.startExample(String(data.get("game")), data.has("automatic")),
      checkbox("The foes play themselves", { name: "automatic" }),
      h("div.tiles", {}, games),
    ),
  );
}
