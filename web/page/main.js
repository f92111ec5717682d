// Shows the fight or the campaign that the URL's fragment names, or else the lobby.

import { Client, Refused } from "./api/client.js";
import { rememberedKey } from "./api/key.js";
import { readLink } from "./api/link.js";
import { home } from "./home/home.js";
import { lobby, shutOut } from "./lobby/lobby.js";
import { Home } from "./state/home.js";
import { Lobby } from "./state/lobby.js";
import { Session } from "./state/session.js";
import { table } from "./table/table.js";
import { h, painter } from "./ui/dom.js";
import { ignoreRepeatedPresses } from "./ui/presses.js";
import { restoreTheme } from "./ui/theme.js";

/** @import { Child, Identity } from "#types" */

/** @type {() => Child} */
let screen = () => h("p.loading", { role: "status" }, "Taking your seat…");
const paint = painter(/** @type {Element} */ (document.getElementById("app")), () => screen());

async function enter() {
  const link = readLink();
  const secret = link.token ?? ((link.campaign || link.encounter) && rememberedKey());
  const client = new Client(secret || "", link.campaign);
  /** @type {Identity | undefined} */
  const me = secret ? await client.get("v1/me") : undefined;
  const [ruleset, encounter] = [link.ruleset ?? me?.ruleset, link.encounter ?? me?.encounter];
  if (me && ruleset && encounter) {
    const session = await Session.join(client, me, ruleset, encounter, paint);
    screen = () => table(session);
    await session.follow();
  } else if (me && ruleset) {
    const campaign = await Home.open(client, me, ruleset, paint);
    screen = () => home(campaign);
    await campaign.follow();
  } else {
    const hall = new Lobby(paint);
    screen = () => lobby(hall);
    const key = link.token ?? rememberedKey();
    if (key) await hall.unlock(key);
  }
}

restoreTheme();
ignoreRepeatedPresses();
addEventListener("hashchange", () => location.reload());
paint();
try {
  await enter();
} catch (error) {
  if (!(error instanceof Refused)) throw error;
  screen = () => shutOut(error);
}
paint();
