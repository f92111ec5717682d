// One press has one effect, through lost answers, double taps and held keys.

import { action, card, expect, PHONE, press, steady, test } from "./fixtures.js";

/** @import { Page } from "@playwright/test" */
/** @import { Fight, Server } from "./server.js" */

/** Kira's turn, with 4 AP, in a fight where nobody is asked anything. @param {Server} server */
async function kirasTurn(server) {
  const fight = await server.fight("shattered-wilds", (setup) => {
    setup.settings = { standing_orders: [{ on: "any", answer: "never" }] };
  });
  await fight.skipTo("kira");
  return fight;
}

/** @param {Fight} fight */
const kirasAp = async (fight) => (await fight.combatant("kira"))?.pools.ap?.value;
/** @param {Page} page @param {number} ap */
const showsAp = (page, ap) =>
  expect(card(page, "Kira").getByTitle(`AP: ${ap} of 4`)).toBeAttached();

test("a press on a fight that has moved on is refused, and the page catches up", async ({
  server,
  relay,
  visit,
}) => {
  const fight = await kirasTurn(server);
  const page = await visit(fight.link(await fight.seat("player", ["kira"]), relay.url), PHONE);
  await steady(page);

  relay.allowStreams(false);
  await action(page, "end_turn").scrollIntoViewIfNeeded();
  await expect(page.getByText("Connecting…")).toBeInViewport();
  await fight.submit({ action: { type: "say", words: "Meanwhile" } });

  await press(page, /^Strike/);
  await expect(page.getByRole("alert")).toContainText("nothing was done");
  await expect(page.getByRole("log")).toContainText("Meanwhile");
  expect(await kirasAp(fight)).toBe(4);
  await steady(page);
  await press(page, /^Strike/);
  await showsAp(page, 2);
});

test("a lost answer is asked for again, and the action is made once", async ({
  server,
  relay,
  visit,
}) => {
  const fight = await kirasTurn(server);
  const page = await visit(fight.link(await fight.seat("player", ["kira"]), relay.url));
  await steady(page);
  relay.allowStreams(false);
  relay.losing = /^POST .*actions/;
  await action(page, "strike").click();
  await expect.poll(() => relay.lost).toBeGreaterThan(1);
  relay.losing = undefined;
  await showsAp(page, 2);
  expect(await kirasAp(fight)).toBe(2);
});

test("with no answer at all, a second press does not strike again, and the notice goes with the outage", async ({
  server,
  relay,
  visit,
}) => {
  const fight = await kirasTurn(server);
  const page = await visit(fight.link(await fight.seat("player", ["kira"]), relay.url));
  await steady(page);
  // Reads are lost too, or one of them could tell the page of the Strike.
  relay.losing = /./;
  relay.allowStreams(false);
  await action(page, "strike").click();
  await expect(page.getByRole("alert")).toContainText("may or may not have happened", {
    timeout: 60_000,
  });
  await showsAp(page, 4);
  relay.losing = /^GET/;
  await action(page, "strike").click();
  await showsAp(page, 2);
  expect(await kirasAp(fight)).toBe(2);

  relay.losing = /^POST .*actions/;
  await steady(page);
  await action(page, "end_turn").click();
  await expect(page.getByRole("alert")).toBeVisible({ timeout: 60_000 });
  relay.allowStreams(true);
  await expect(page.getByRole("status")).toHaveText("Live");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a link whose answer is lost is not made again", async ({ server, relay, visit }) => {
  const fight = await server.fight("skysea");
  const page = await visit(fight.link(await fight.seat("gm"), relay.url));
  await press(page, "Invite");
  await page.getByLabel("Their name").fill("Sam");
  relay.losing = /^POST .*tokens/;
  await press(page, "Make a link");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Sam" })).toHaveCount(1);
});

test("a double tap makes one move, and the map stays where it is", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("wren");
  const { version } = await fight.view();
  const page = await visit(fight.link(await fight.seat("player", ["wren"])), PHONE);
  await steady(page);
  const hex = page.getByRole("button", { name: /^Stride to -4, -1/ });
  await hex.scrollIntoViewIfNeeded();
  const ground = () => page.locator(".ground").boundingBox();
  const [before, box] = [await ground(), await hex.boundingBox()];
  await hex.tap();
  await page.waitForTimeout(200);
  await page.touchscreen.tap(
    Number(box?.x) + Number(box?.width) / 2,
    Number(box?.y) + Number(box?.height) / 2,
  );
  await expect(page.getByRole("log")).toContainText("Wren");
  await steady(page);
  expect([(await fight.view()).version, await ground()]).toEqual([version + 1, before]);
});

test("a held Enter ends one turn", async ({ server, visit }) => {
  const fight = await kirasTurn(server);
  const { version } = await fight.view();
  const page = await visit(fight.link(await fight.seat("gm")));
  await steady(page);
  await action(page, "end_turn").focus();
  for (let repeats = 0; repeats < 8; repeats++) {
    await page.keyboard.down("Enter");
    await page.waitForTimeout(150);
    await steady(page);
  }
  expect((await fight.view()).version).toBe(version + 1);
});

test("a double click starts one fight, makes one link, undoes once and removes nobody unasked", async ({
  server,
  visit,
}) => {
  /** @returns {Promise<{encounters: {id: string}[]}>} */
  const fights = () => server.call("GET", "/v1/encounters?limit=200");
  const before = (await fights()).encounters.length;
  const page = await visit(server.url);
  /** @param {string | RegExp} name */
  const twice = (name) =>
    page.getByRole("button", { name, exact: true }).first().dblclick({ delay: 60 });
  await page.getByLabel("Server key").fill(server.key);
  await press(page, "Unlock");
  await twice(/^Scarterra/);
  await steady(page);
  const { encounters } = await fights();
  expect(encounters).toHaveLength(before + 1);
  const fight = server.at("scarterra", String(encounters[0]?.id));

  for (const willpower of [2, 1])
    await fight.submit({ action: { type: "set", target: "maren", pools: { willpower } } });
  await expect(card(page, "Maren").getByTitle("Willpower: 1 of 4")).toBeVisible();
  await twice("Undo");
  await expect(card(page, "Maren").getByTitle("Willpower: 2 of 4")).toBeVisible();

  await press(page, "Invite");
  for (const name of ["Sam", "Pat"]) {
    await page.getByLabel("Their name").fill(name);
    await twice("Make a link");
    await expect(page.getByLabel(`${name}’s link`)).toBeVisible();
  }
  await twice("Remove");
  await expect(page.getByRole("dialog", { name: /^Remove (Sam|Pat)\?/ })).toBeVisible();
  expect(await server.call("GET", `${fight.path}/tokens`)).toMatchObject({ tokens: [{}, {}] });
  expect((await fight.combatant("maren"))?.pools.willpower?.value).toBe(2);
});

test("the history's slider falls steadily, and nothing changes the fight from the past unasked", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("scarterra");
  for (let round = 0; round < 12; round++)
    await fight.submit({ action: { type: "say", words: `Line ${round}` } });
  const { version } = await fight.view();
  const page = await visit(fight.link(await fight.seat("gm")));
  const slider = page.getByRole("slider", { name: "History" });
  await steady(page);
  const box = await slider.boundingBox();
  const [right, y] = [
    Number(box?.x) + Number(box?.width) - 6,
    Number(box?.y) + Number(box?.height) / 2,
  ];
  await page.mouse.move(right, y);
  await page.mouse.down();
  const values = [];
  for (let step = 1; step <= 8; step++) {
    await page.mouse.move(right - step * 12, y);
    await page.waitForTimeout(50);
    values.push(Number(await slider.inputValue()));
  }
  await page.mouse.up();
  expect(values).toEqual(values.toSorted((a, b) => b - a));
  await expect(page.getByRole("heading", { name: /^Earlier/ })).toBeVisible();
  expect(await slider.boundingBox()).toEqual(box);

  await expect(page.getByRole("button", { name: "Undo", exact: true })).toBeDisabled();
  await press(page, "Undo to here");
  await press(page, "Cancel");
  expect((await fight.view()).version).toBe(version);
});
