// A campaign's name, its settings and house rules, its export and its end.

import { Revision } from "../api/revising.js";
import { houseRulesDialog, settingsDialog } from "../forms/settings.js";
import { tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @import { Home, Json } from "#types" */

/** @param {Home} home */
export function settings(home) {
  const { name } = home.campaign;
  /** @param {typeof settingsDialog} open */
  const editing = (open) => () =>
    home.once(async () => {
      const revision = await Revision.begin(
        home.own,
        (/** @type {Json} */ { name, save_on_end, settings }) => ({ name, save_on_end, settings }),
      );
      home.show(
        open(home, home.game.body("/campaigns"), revision.base, (editor) =>
          home.change(() => revision.save(editor)),
        ),
      );
    });
  const work = () => home.own.write("DELETE", "").then(() => home.go("./"));
  const text = "Its characters, fights, members and webhooks all go for good.";
  return h(
    "section.panel.stack",
    { key: "settings" },
    h("h2", {}, "Settings"),
    h("p.muted", {}, "Each new fight starts from these. A change leaves earlier fights alone."),
    h(
      "div.tiles",
      {},
      tile(
        "Table settings",
        "Its name, deadlines, what players see of foes, and saving the party.",
        editing(settingsDialog),
      ),
      tile(
        "House rules",
        "Powers, conditions and pools that everyone has. Players can read them.",
        editing(houseRulesDialog),
      ),
      tile("Export", "Downloads the whole campaign, with its secrets and no links.", () =>
        home.once(() => download(home)),
      ),
      tile("Delete the campaign", text, () =>
        home.ask({ heading: `Delete ${name}?`, text, verb: "Delete", work }),
      ),
    ),
  );
}

/** @param {Home} home */
async function download({ own, campaign }) {
  const href = URL.createObjectURL(await own.file("/export"));
  Object.assign(document.createElement("a"), { href, download: `${campaign.name}.json` }).click();
  URL.revokeObjectURL(href);
}
