// The main path, with no JSON: a campaign is made, a fight prepared and played, and the party carried over.

import { action, card, expect, press, steady, test } from "./fixtures.js";
import { startPostgres } from "./postgres.js";
import { Fight, Server } from "./server.js";

/** @import { Page } from "@playwright/test" */
/** @import { Visit } from "./fixtures.js" */

/** A long rest restores some of `pool`. */
const GAMES = [
  { ruleset: "shattered-wilds", hero: "Kira", attack: "strike", pool: "fp" },
  { ruleset: "wsswnn", hero: "Hadi", attack: "melee_attack", pool: "spirit" },
  { ruleset: "skysea", hero: "Ilsa", attack: "melee_attack", pool: "spirit" },
  { ruleset: "scarterra", hero: "Maren", attack: "attack", pool: "health" },
];

/** Scarterra has no board. @type {Record<string, (gm: Page) => Promise<object | null>>} */
const LAY_OUT = {
  "shattered-wilds": async (gm) => {
    await place(gm, "Ash", "Hex 2, -3");
    await place(gm, "Giant Rat", "Hex 3, -3");
    await press(gm, "Paint");
    for (const [brush, hex] of [
      ["Water", "-3, 3"],
      ["Height 2", "-4, 3"],
      ["Vegetation", "-4, 3"],
    ]) {
      await gm.getByLabel("Brush").selectOption({ label: brush });
      await press(gm, `Hex ${hex}`);
    }
    return {
      hexes: expect.arrayContaining([
        { q: -3, r: 3, terrain: "water", elevation: 0 },
        { q: -4, r: 3, terrain: "open", elevation: 2, vegetation: true },
      ]),
    };
  },
  wsswnn: laySpans,
  skysea: laySpans,
  scarterra: async () => null,
};

/** @param {Page} gm */
async function laySpans(gm) {
  await press(gm, "Paint");
  await gm.getByRole("group", { name: "Span 2" }).getByLabel("Cover").check();
  await press(gm, "Place");
  await place(gm, "Ash", "Span 1, Open Ground");
  await place(gm, "Giant Rat", "Span 1, Open Ground");
  return { spans: [expect.objectContaining({ span: 2, features: ["cover"] })] };
}

/** @param {Page} gm @param {string} name @param {string} where */
async function place(gm, name, where) {
  await steady(gm);
  await press(gm.getByRole("region", { name: "Battlefield" }), `Target ${name}`);
  await press(gm, where);
  await steady(gm);
}

/** @param {Server} server @param {Visit} visit @param {(typeof GAMES)[number]} game */
async function runCampaign(server, visit, { ruleset, hero, attack, pool }) {
  const gm = await visit(server.url);
  await test.step("the key starts a campaign", async () => {
    await gm.getByLabel("Server key").fill(server.key);
    await press(gm, "Unlock");
    await gm.getByLabel("Campaign’s name").fill(`Road of ${ruleset}`);
    await gm.getByLabel("Game").selectOption(ruleset);
    await gm.getByLabel("GM’s name").fill("Ada");
    await press(gm, "Start the campaign");
    await expect(gm.getByRole("heading", { name: `Road of ${ruleset}`, level: 1 })).toBeVisible();
  });
  const ada = server.as(String(new URLSearchParams(new URL(gm.url()).hash.slice(1)).get("token")));

  await test.step("the GM makes a hero and a foe", async () => {
    await press(gm, "Party");
    await press(gm, "Add a hero");
    await press(gm, hero);
    await gm.getByLabel("Name", { exact: true }).fill("Ash");
    await press(gm, "Save");
    await expect(gm.getByRole("list", { name: "Party" })).toContainText("Ash");
    await press(gm, "Bestiary");
    await press(gm, "Add a foe");
    await press(gm, /^Skeleton/);
    await gm.getByLabel("Name", { exact: true }).fill("Old Bones");
    await press(gm, "Save");
    await expect(gm.getByRole("list", { name: "Bestiary" })).toContainText("Old Bones");
  });

  await press(gm, "Members");
  await gm.getByLabel("Their name").fill("Sam");
  await gm.getByLabel("Ash").check();
  await press(gm, "Make a link");
  const sam = await visit(await gm.getByLabel("Sam’s link").inputValue());
  await expect(sam.getByRole("list", { name: "Your characters" })).toContainText("Ash");

  await press(gm, "Fights");
  await press(gm, "Prepare a fight");
  await gm.getByLabel("Name", { exact: true }).fill("The ford");
  await gm.getByLabel("How many Giant Rat").fill("1");
  await gm.getByLabel("How many Old Bones").fill("2");
  await gm.getByLabel("Hide Old Bones").check();
  await press(gm, "Set the scene");
  await expect(gm.getByRole("heading", { name: "Preparing the fight" })).toBeVisible();
  const fight = new Fight(
    ada,
    ruleset,
    String(new URLSearchParams(new URL(gm.url()).hash.slice(1)).get("encounter")),
  );

  await test.step("the fight is laid out, simulated and kept from the players", async () => {
    const map = await LAY_OUT[ruleset]?.(gm);
    await steady(gm);
    const view = await fight.view();
    expect(view).toMatchObject({
      map,
      settings: ruleset === "shattered-wilds" ? { cover_from_map: true } : {},
    });
    expect(view.combatants.map(({ side, hidden }) => [side, hidden])).toEqual([
      ["heroes", false],
      ["foes", true],
      ["foes", true],
      ["foes", false],
    ]);
    await press(gm, /^How hard is it/);
    await expect(gm.getByRole("heading", { name: /the heroes win .*% of the time/ })).toBeVisible();
    await press(gm, "Close");
    await gm.getByRole("link", { name: "Keep it for later" }).click();
    await expect(gm.getByRole("link", { name: /The ford.*unseen by players/ })).toBeVisible();
    await sam.reload();
    await expect(sam.getByText("No fight has started yet.")).toBeVisible();
  });

  await test.step("it starts, waits for the player, and the player attacks", async () => {
    await gm.getByRole("link", { name: /The ford/ }).click();
    await press(gm, "Start the fight");
    await expect(gm.getByRole("heading", { name: "Preparing the fight" })).toBeHidden();
    await fight.settle();
    await fight.skipTo("ash");
    await sam.getByRole("link", { name: /The ford.*Waits for you/ }).click();
    await steady(sam);
    await action(sam, attack).click();
    await expect(gm.getByRole("log")).toContainText(/Ash uses/);
    await fight.settle();
    await expect(sam.getByRole("log").locator("summary").last()).toContainText("Giant Rat");
    await expect(sam.locator("body")).not.toContainText("Old Bones");
  });

  await test.step("the GM ends it, saves the party, rests it and goes on", async () => {
    const level = async () => {
      /** @type {{characters: import("#types").Character[]}} */
      const { characters } = await ada.call("GET", `/v1/${ruleset}/characters`);
      return characters.find(({ name }) => name === "Ash")?.pools[pool]?.value;
    };
    await fight.submit({ action: { type: "set", target: "ash", pools: { [pool]: 1 } } });
    await expect(card(gm, "Ash").getByTitle(new RegExp(`^${pool}: 1 of`, "i"))).toBeVisible();
    await press(gm, "Orders");
    await press(gm, "The heroes win");
    await expect(sam.getByRole("heading", { name: "The heroes win" })).toBeVisible();
    await press(gm, /^Save the party/);
    await expect(gm.getByText("Saved Ash.")).toBeVisible();
    expect(await level()).toBe(1);
    await press(gm, /^Rest the party/);
    await gm.getByLabel("Kind").selectOption("long");
    // In Scarterra only the GM's word heals a lethal wound.
    if (ruleset === "scarterra") await gm.getByLabel("Lethal healed").fill("2");
    await press(gm.getByRole("dialog"), "Rest");
    await expect(gm.getByText("Ash rested.")).toBeVisible();
    const rested = await level();
    expect(rested).toBeGreaterThan(1);

    await press(gm, /^Prepare the next fight/);
    await gm.getByLabel("Name", { exact: true }).fill("The pass");
    await press(gm, "Set the scene");
    await expect(
      card(gm, "Ash").getByTitle(new RegExp(`^${pool}: ${rested} of`, "i")),
    ).toBeVisible();
  });
}

for (const game of GAMES) {
  test(`${game.ruleset}: a campaign from the key to its second fight`, ({ server, visit }) =>
    runCampaign(server, visit, game));
}

test("a campaign on Postgres", async ({ visit }) => {
  const postgres = await startPostgres();
  const server = new Server(["--database-url", postgres.url]);
  try {
    await server.start();
    await runCampaign(server, visit, /** @type {(typeof GAMES)[number]} */ (GAMES[2]));
  } finally {
    await server.remove();
    postgres.stop();
  }
});
