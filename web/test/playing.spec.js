// What a player does beyond pressing buttons.

import { action, expect, press, steady, test } from "./fixtures.js";

/** @import { Preview } from "#types" */

test("a click on a hex moves, after a warning if it provokes", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("kira");
  const page = await visit(fight.link(await fight.seat("player", ["kira"])));
  await steady(page);

  // Kira stands between Snik and Marga, and (1, -1) is out of Snik's reach.
  await page.getByRole("button", { name: /^Stride to 1, -1 .*provokes Snik/ }).click();
  await expect(page.getByRole("dialog")).toContainText("provokes Snik");
  await page.keyboard.press("Escape");
  expect((await fight.combatant("kira"))?.position).toEqual({ q: 0, r: 0 });

  await action(page, "side_step").click();
  await page.getByRole("button", { name: /^Side Step to 1, -1/ }).click();
  await expect(page.getByRole("log")).toContainText("Kira moves");
  expect((await fight.combatant("kira"))?.position).toEqual({ q: 1, r: -1 });
});

test("the keyboard alone moves on the map and ends the turn", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("wren");
  const page = await visit(fight.link(await fight.seat("player", ["wren"])));
  await steady(page);
  const focused = page.locator(":focus");
  /** @param {string} selector */
  const tabTo = async (selector) => {
    do await page.keyboard.press("Tab");
    while ((await page.locator(`${selector}:focus`).count()) === 0);
  };
  const place = async () =>
    /to (-?\d+), (-?\d+)/
      .exec(String(await focused.getAttribute("aria-label")))
      ?.slice(1)
      .map(Number);

  await tabTo(".step");
  const first = await place();
  // An arrow stops at tokens too.
  do await page.keyboard.press("ArrowUp");
  while (!(await place()));
  const [q, r] = (await place()) ?? [];
  expect(r).toBeLessThan(Number(first?.[1]));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Wren moves");
  expect((await fight.combatant("wren"))?.position).toEqual({ q, r });
  await expect(focused).toHaveAccessibleName("Target Wren");

  await steady(page);
  await tabTo('[data-action="end_turn"]');
  await page.keyboard.press("Enter");

  await expect(page.getByRole("heading", { name: "Your turn: Wren" })).toBeHidden();
});

test("a run is made from a span, and a grey button gives its reason", async ({ server, visit }) => {
  const fight = await server.fight("wsswnn");
  await fight.skipTo("nabu");
  const page = await visit(fight.link(await fight.seat("player", ["nabu"])));
  await page.getByText(/^Unavailable/).click();
  const grey = page.getByRole("button", { name: "Ranged Attack" });
  await expect(grey).toBeDisabled();
  await expect(grey.locator("..")).toContainText("ranged weapon");

  await page.locator(".zone.cover").getByRole("button", { name: "Run here" }).click();
  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByRole("log")).toContainText("Nabu uses Run");
});

test("table dice are typed in, and survive a live update", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("kira");
  await server.call("PATCH", `${fight.path}/combatants/kira`, { dice: "table" });
  await fight.submit({ actor: "kira", action: { type: "strike", target: "snik" } });
  await fight.settle("kira", "roll");
  const page = await visit(fight.link(await fight.seat("player", ["kira"])));

  await page.getByLabel("Die 1").fill("7");
  await server.call("PATCH", fight.path, { name: "Renamed" });
  await expect(page.getByRole("heading", { name: "Renamed" })).toBeVisible();
  await expect(page.getByLabel("Die 1")).toBeFocused();
  await page.getByLabel("Die 2").fill("11");
  await page.keyboard.press("Enter");
  await expect(page.locator(".roll", { hasText: "table dice" }).locator(".die")).toHaveText([
    "7",
    "11",
  ]);
});

test("a player's standing order answers for them", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("snik");
  const page = await visit(fight.link(await fight.seat("player", ["kira"])));
  await page.getByRole("button", { name: "Standing orders of Kira" }).click();
  await press(page, "Add an order");
  await page.getByLabel("When offered").selectOption("dodge");
  await page.getByLabel("Answer").selectOption("always");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await fight.submit({ actor: "snik", action: { type: "strike", target: "kira" } });
  await fight.settle();
  await expect(page.getByRole("log")).toContainText(/Kira uses Dodge.*standing order/);
});

test("a prompt counts down", async ({ server, visit }) => {
  const fight = await server.fight("scarterra", (setup) => {
    setup.settings = { deadlines: { prompt: 600 } };
  });
  await fight.skipTo("captain");
  await fight.submit({ actor: "captain", action: { type: "attack", target: "tolk" } });
  const page = await visit(fight.link(await fight.seat("player", ["tolk"])));
  const timer = page.getByRole("article").getByRole("timer");
  await expect(timer).toHaveAccessibleName(/^[7-9]:\d\d left$/);
  await expect(timer).not.toHaveAccessibleName(String(await timer.getAttribute("aria-label")));
});

test("buttons and prompts show the odds that a preview gives", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("snik");
  /** @param {string} actor @param {object} action */
  const chance = async (actor, action) => {
    /** @type {Preview} */
    const { odds } = await server.call("POST", `${fight.path}/preview?assume=likely`, {
      actor,
      action,
    });
    return `${Math.round(100 * Number(odds.find(({ outcome }) => outcome === "success")?.probability))}%`;
  };
  const strike = { type: "strike", target: "kira" };
  const page = await visit(fight.link(await fight.seat("gm")), { odds: true });
  await expect(action(page, "strike")).toContainText(await chance("snik", strike));
  await page.getByRole("button", { name: "Details of Strike" }).first().click();
  await expect(page.getByRole("row", { name: /^Dodge/ })).toContainText("%");

  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await fight.settle("kira");
  for (const type of ["basic_defense", "dodge"]) {
    await expect(action(page, type)).toContainText(
      `they succeed ${await chance("kira", { type })}`,
    );
  }
});

test("a hero that the GM hands over can be played at once", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("wren");
  const seat = await fight.seat("player", ["kira"]);
  const page = await visit(fight.link(seat));
  await expect(page.getByRole("status")).toHaveText("Live");
  await server.call("PATCH", `${fight.path}/tokens/${seat.id}`, { combatants: ["wren"] });
  await expect(page.getByRole("heading", { name: "Your turn: Wren" })).toBeVisible();
  await expect(action(page, "end_turn")).toBeVisible();
});

test("the page catches up after the server is killed", async ({ server, visit }) => {
  const fight = await server.fight("skysea");
  const page = await visit(fight.link(await fight.seat("spectator")));
  await expect(page.getByRole("status")).toHaveText("Live");
  await server.kill();
  await expect(page.getByRole("status")).toHaveText("Connecting…");
  await server.start();
  await fight.submit({ action: { type: "pause" } });
  await expect(page.getByRole("heading", { name: "Paused" })).toBeVisible();
  await expect(page.getByRole("button", { name: /Undo|Resume|Override/ })).toHaveCount(0);
});
