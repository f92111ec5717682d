// The page says what is so, and enough of it.

import { action, card, expect, PHONE, press, steady, test } from "./fixtures.js";
import { startDemo } from "./server.js";

/** @import { Preview } from "#types" */

test("an attack's odds allow for the defense that is likely", async ({ server, visit }) => {
  const fight = await server.fight("scarterra");
  await fight.skipTo("maren");
  /** @param {string} assume */
  const chance = async (assume) => {
    /** @type {Preview} */
    const { odds } = await server.call("POST", `${fight.path}/preview?assume=${assume}`, {
      actor: "maren",
      action: { type: "attack", target: "captain" },
    });
    return Math.round(100 * Number(odds.find(({ outcome }) => outcome === "success")?.probability));
  };
  const [undefended, likely] = [await chance("default"), await chance("likely")];
  expect(likely).toBeLessThan(undefended - 20);
  const page = await visit(fight.link(await fight.seat("player", ["maren"])), { odds: true });
  await page
    .getByRole("region", { name: "Battlefield" })
    .getByRole("button", { name: /^Target Captain/ })
    .click();
  await expect(action(page, "attack")).toContainText(`${likely}%`);
});

test("what provokes says whom, and a Charge shows its path before it is made", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("kira");
  const { version } = await fight.view();
  const page = await visit(fight.link(await fight.seat("player", ["kira"])));
  await steady(page);
  await expect(page.locator("[data-action]:not([data-action=end_turn])").first()).toHaveAttribute(
    "data-action",
    "strike",
  );
  await action(page, "charge").click();
  await expect(page.getByRole("dialog")).toContainText(/Provokes .*Snik/);
  await expect(page.locator(".trail")).toBeVisible();
  await page.keyboard.press("Escape");
  for (const type of ["disarm", "hide", "inspire", "prepare_action"])
    await expect(action(page, type)).toContainText("Provokes");
  await expect(action(page, "strike")).not.toContainText("Provokes");
  expect((await fight.view()).version).toBe(version);
});

test("a lone player in the demo improvises, and is not left waiting for a GM", async ({
  visit,
}) => {
  const demo = await startDemo("shattered-wilds");
  try {
    const page = await visit(demo.player);
    // The demo's dice are not seeded, so the foes may come first.
    await expect(async () => {
      await page
        .getByRole("article")
        .locator("[data-action]")
        .last()
        .click({ timeout: 300 })
        .catch(() => {});
      await action(page, "improvise").click({ timeout: 500 });
    }).toPass();
    await press(page, /^Confirm/);
    await expect(
      page.getByRole("log").locator("summary", { hasText: "Something else" }),
    ).toBeVisible();
    await expect(page.getByRole("heading", { name: "Waiting for the GM" })).toBeHidden();
  } finally {
    await demo.stop();
  }
});

test("standing orders keep their order and their reserves", async ({ server, visit }) => {
  const fight = await server.fight("scarterra");
  const held = [
    { on: "defense", answer: "always", keep: { a: 1 } },
    { on: "dodge", answer: "never" },
  ];
  await server.call("PATCH", `${fight.path}/combatants/maren`, { standing_orders: held });
  const page = await visit(fight.link(await fight.seat("player", ["maren"])));
  await press(page, "Standing orders of Maren");
  const first = page.getByRole("listitem", { name: "Order 1" });
  await expect(first.getByLabel("Keep A")).toHaveValue("1");
  await expect(first).toContainText("even with the last of a pool");
  await first.getByLabel("Keep Willpower").fill("2");
  await press(page.getByRole("listitem", { name: "Order 2" }), "Prefer it");
  await press(page, "Save");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await fight.combatant("maren"))?.standing_orders).toEqual([
    held[1],
    { ...held[0], keep: { a: 1, willpower: 2 } },
  ]);
});

test("on a phone a prompt shows the roll that it answers, and a condition explains itself", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("skysea");
  await fight.settle();
  await fight.skipTo("ilsa");
  await fight.submit({ action: { type: "set", target: "ilsa", add: [{ name: "bolstered" }] } });
  await fight.submit({
    actor: "ilsa",
    action: { type: "melee_attack", target: "corsair" },
    faces: [1],
  });
  await fight.settle("ilsa", "ideal");
  const page = await visit(fight.link(await fight.seat("player", ["ilsa"])), PHONE);
  await expect(
    page.getByRole("article", { name: "Ilsa: ideal" }).locator(".die").first(),
  ).toBeInViewport();
  await expect(page.locator(".round")).toHaveText(`Round${(await fight.view()).round}`);

  await fight.submit({ action: { type: "set", target: "ilsa", add: [{ name: "evading" }] } });
  await press(card(page, "Ilsa"), "Evading");
  await expect(page.getByRole("dialog").getByRole("listitem").last().locator("small")).toHaveText(
    /\w+ \w+/,
  );
});

test("the log and the banner tell what the GM corrected and undid", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  const page = await visit(fight.link(await fight.seat("spectator")));
  const [line, banner] = [page.getByRole("log").locator("summary").last(), page.locator(".latest")];
  await fight.submit({ action: { type: "set", target: "kira", pools: { vp: 2 } } });
  for (const told of [line, banner]) await expect(told).toHaveText(/^The GM .*Kira.*\(2 left\)/);
  await fight.submit({ action: { type: "set", target: "kira", position: { q: 0, r: -2 } } });
  await expect(line).toHaveText("The GM makes a change: Kira is moved to (0, -2).");
  await server.call("POST", `${fight.path}/undo`, {});
  await expect(line).toHaveText("The GM turns the fight back: Kira is moved to (0, 0).");
});

test("each invitation starts afresh and says whose it is, a seat is edited, and one's own is safe", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("shattered-wilds");
  const page = await visit(fight.link(await fight.seat("gm")));
  await press(page, "Invite");
  for (const [name = "", hero] of [
    ["Sam", "Kira"],
    ["Pat", "Wren"],
  ]) {
    await page.getByLabel("Their name").fill(name);
    await page.getByRole("checkbox", { name: hero }).check();
    await press(page, "Make a link");
    await expect(page.getByLabel(`${name}’s link`)).toBeVisible();
  }
  const pat = await visit(await page.getByLabel("Pat’s link").inputValue());
  await expect(pat.getByText("Pat · Playing Wren ·")).toBeVisible();

  const seats = page.getByRole("list", { name: "People" });
  await press(seats.getByRole("listitem").filter({ hasText: "Pat" }), "Edit");
  await seats.getByLabel("Osk").check();
  await press(seats, "Save");
  await expect(pat.getByText(/Playing (Wren and Osk|Osk and Wren)/)).toBeVisible();
  await expect(
    seats.getByRole("listitem").filter({ hasText: "You" }).getByRole("button"),
  ).toHaveText(["Edit"]);
});

test("a dialog closes with the prompt that it answers", async ({ server, visit }) => {
  const fight = await server.fight("scarterra");
  await fight.skipTo("captain");
  await fight.submit({ actor: "captain", action: { type: "attack", target: "tolk" } });
  const page = await visit(fight.link(await fight.seat("player", ["tolk"])));
  await press(page, /^Details of Dodge/);
  await expect(page.getByRole("dialog")).toBeVisible();
  await fight.settle();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByText("That chance has passed.")).toBeVisible();
});

test("a d10's printed 0 is a 10", async ({ server, visit }) => {
  const fight = await server.fight("scarterra");
  await fight.skipTo("maren");
  await server.call("PATCH", `${fight.path}/combatants/maren`, { dice: "table" });
  await fight.submit({ actor: "maren", action: { type: "run" } });
  const page = await visit(fight.link(await fight.seat("player", ["maren"])), PHONE);
  await expect(page.getByText("A d10’s 0 counts as 10.")).toBeVisible();
  for (const die of await page.getByLabel(/^Die \d/).all()) await die.fill("0");
  await press(page, "Use these dice");
  await expect(page.locator(".roll", { hasText: "table dice" }).locator(".die").first()).toHaveText(
    "10",
  );
});
