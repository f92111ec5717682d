// The whole screen of a campaign.

import { isFoe } from "../forms/cast.js";
import { button } from "../ui/controls.js";
import { overlays } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { masthead } from "../ui/masthead.js";
import { People } from "../ui/people.js";
import { characters } from "./characters.js";
import { fights } from "./fights.js";
import { settings } from "./settings.js";
import { webhooks } from "./webhooks.js";

/** @import { Child, Home } from "#types" */

/** @type {People | undefined} */
let people;

/** @param {Home} campaign */
function members(campaign) {
  people ??= new People(campaign, {
    client: campaign.own.under("members"),
    plays: "characters",
    playable: () => campaign.characters.filter((one) => !isFoe(one)),
    read: () => campaign.read(),
    own: campaign.me.id,
  });
  const about =
    "A member’s link opens this campaign and all of its fights. Anyone who has it can use it.";
  return h(
    "section.panel.stack",
    {},
    h("h2", {}, "Members"),
    h("p.muted", {}, about),
    people.draw(campaign.members),
  );
}

/** @type {Record<string, [string, (campaign: Home) => Child]>} */
const TABS = {
  fights: ["Fights", fights],
  party: ["Party", (campaign) => characters(campaign, false)],
  bestiary: ["Bestiary", (campaign) => characters(campaign, true)],
  members: ["Members", members],
  settings: ["Settings", (campaign) => [settings(campaign), webhooks(campaign)]],
};

/** @param {Home} campaign */
export function home(campaign) {
  const { me, game, isGm } = campaign;
  const { name } = campaign.campaign;
  document.title = `${campaign.fights.waiting.size > 0 ? "● " : ""}${name} · Fray`;
  const about = [game.catalog.ruleset.name, me.name, isGm && "GM"].filter(Boolean).join(" · ");
  const tabs = Object.entries(TABS).map(([tab, [label]]) =>
    button(label, () => campaign.turnTo(tab), ".tab", { "aria-pressed": tab === campaign.tab }),
  );
  const content = isGm
    ? [
        h("nav.sections", { "aria-label": "Sections" }, tabs),
        h("div.stack", { key: campaign.tab }, (TABS[campaign.tab]?.[1] ?? fights)(campaign)),
      ]
    : [fights(campaign), me.role === "player" && characters(campaign)];
  return [
    masthead(campaign, { name, about, up: "./", upLabel: "The lobby" }),
    h("main.campaign", { "data-refocus": "", tabindex: -1 }, content),
    overlays(campaign),
  ];
}
