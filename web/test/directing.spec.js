// The lobby, and what only a GM can do.

import { action, card, expect, press, steady, test } from "./fixtures.js";

test("the key starts an example, whose GM invites a player and revokes the seat", async ({
  server,
  visit,
}) => {
  const gm = await visit(server.url);
  await gm.getByLabel("Server key").fill("not the key");
  await gm.keyboard.press("Enter");
  await expect(gm.getByRole("alert")).toBeVisible();
  await gm.getByLabel("Server key").fill(server.key);
  await press(gm, "Unlock");
  await gm.getByRole("button", { name: /^Scarterra/ }).click();

  await gm.getByRole("button", { name: "Invite" }).click();
  expect(gm.url()).not.toContain(server.key);
  await gm.getByLabel("Their name").fill("Sam");
  await gm.getByRole("checkbox", { name: "Maren" }).check();
  await gm.getByRole("button", { name: "Make a link" }).click();
  const player = await visit(await gm.getByLabel("Sam’s link").inputValue());
  await expect(player.getByText("Playing Maren")).toBeVisible();

  await gm
    .getByRole("listitem")
    .filter({ hasText: "Sam" })
    .getByRole("button", { name: "Remove" })
    .click();
  await press(gm.getByRole("dialog", { name: "Remove Sam?" }), "Remove");
  await expect(player.getByRole("heading", { name: "This table cannot be opened" })).toBeVisible();
});

test("the key is asked for once, and opens, renames and deletes a fight", async ({
  server,
  visit,
}) => {
  await server.fight("skysea", (setup) => {
    setup.name = "A fight to find";
  });
  const page = await visit(server.url);
  await page.getByLabel("Server key").fill(server.key);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: /^A fight to find/ }).click();
  await expect(page.getByRole("heading", { name: "A fight to find", level: 1 })).toBeVisible();

  await page.getByRole("link", { name: "The lobby" }).click();
  await press(page, "Rename or delete A fight to find");
  await page.getByLabel("Name", { exact: true }).fill("A fight to lose");
  await press(page, "Rename");
  await press(page, "Rename or delete A fight to lose");
  await press(page, "Delete");
  await press(page.getByRole("dialog", { name: "Delete A fight to lose?" }), "Delete");
  await expect(page.getByRole("link", { name: /^A fight to/ })).toHaveCount(0);
});

test("the GM overrides a combatant, looks back, and goes back", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  const before = await fight.combatant("kira");
  const page = await visit(fight.link(await fight.seat("gm")));
  await page.getByRole("button", { name: "Override Kira" }).click();
  await page.getByLabel("VP").fill("2");
  await page.getByLabel("R", { exact: true }).fill("-2");
  await press(page, "Add to conditions");
  await page.getByRole("group", { name: "Conditions 1" }).getByLabel("Name").fill("prone");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(card(page, "Kira")).toContainText("Prone");
  expect(await fight.combatant("kira")).toMatchObject({
    pools: { vp: { value: 2 } },
    position: { q: 0, r: -2 },
  });

  await page.getByRole("slider", { name: "History" }).press("Home");
  await expect(card(page, "Kira")).not.toContainText("Prone");
  await expect(action(page, "end_turn")).toBeHidden();
  await page.getByRole("button", { name: "Back to now" }).click();
  await expect(card(page, "Kira")).toContainText("Prone");

  await page.getByRole("slider", { name: "History" }).press("Home");
  await page.getByRole("button", { name: "Undo to here" }).click();
  await press(page, "Go back");
  await expect(action(page, "end_turn")).toBeVisible();
  expect(await fight.combatant("kira")).toEqual(before);
});

test("the GM forces an action that cannot be paid for, and pauses", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("snik");
  await fight.submit({ action: { type: "set", target: "snik", pools: { ap: 1 } } });
  const page = await visit(fight.link(await fight.seat("gm")));
  await steady(page);
  await page.getByText(/^Unavailable/).click();
  await page.getByRole("button", { name: "Strike", exact: true }).click();
  await page.getByRole("dialog").getByLabel("Target").selectOption("kira");
  await page.getByRole("button", { name: "Force it" }).click();
  await expect(page.getByRole("list", { name: "Pending actions" })).toContainText(
    "Snik’s Strike on Kira",
  );

  await page.getByRole("button", { name: "Orders", exact: true }).click();
  await page.getByRole("button", { name: /^Pause/ }).click();
  await expect(page.getByRole("heading", { name: "Paused" })).toBeVisible();
  await page.getByRole("button", { name: "Resume", exact: true }).click();
  await expect(page.getByRole("heading", { name: /^A decision for/ })).toBeVisible();
});
