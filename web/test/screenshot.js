// Makes docs/table.png: `npm run screenshot`. It needs pngquant, which keeps the file small.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.js";
import { Server } from "./server.js";

const server = new Server();
const browser = await chromium.launch(launchOptions);
try {
  await server.start();
  // Everyone but Kira plays itself.
  const fight = await server.fight("shattered-wilds", (setup) => {
    for (const combatant of setup.combatants ?? []) combatant.automatic = combatant.id !== "kira";
    setup.settings = { ...setup.settings, standing_orders: [{ on: "any", answer: "auto" }] };
  });
  /** @param {number} round */
  const kirasTurn = async (round) => {
    for (
      let view = await fight.view();
      view.round < round || view.turn[0] !== "kira";
      view = await fight.view()
    )
      await server.call("GET", `${fight.path}/events?after=${view.version}&wait=5`);
  };
  await kirasTurn(1);
  await fight.submit({ actor: "kira", action: { type: "strike", target: "marga" } });
  await fight.submit({ actor: "kira", action: { type: "end_turn" } });
  await kirasTurn(2);

  const page = await browser.newPage({
    viewport: { width: 1400, height: 880 },
    colorScheme: "dark",
  });
  await page.goto(fight.link(await fight.seat("player", ["kira"])));
  // The odds arrive in the order of the buttons, and this is the last one in sight.
  await page.locator('[data-action="demoralize"] .odds').waitFor({ timeout: 120_000 });
  const picture = execFileSync("pngquant", ["--nofs", "--strip", "-"], {
    input: await page.screenshot(),
  });
  writeFileSync(new URL("../../docs/table.png", import.meta.url), picture);
} finally {
  await browser.close();
  await server.remove();
}
