// Whatever the API can do at a table, the page can.

import { action, card, expect, press, steady, test } from "./fixtures.js";

/** @import { Catalog, Json } from "#types" */
/** @import { Fight } from "./server.js" */

/** The actor, action and targets of everything declared since a version. @param {Fight} fight @param {number} version */
async function declared(fight, version) {
  await expect.poll(async () => (await fight.view()).version).toBeGreaterThan(version);
  await fight.settle();
  const events = (await fight.log(version)).entries.flatMap(({ events }) => [...events]);
  return events.flatMap((event) =>
    event.type === "declared" ? [[event.actor, event.action, ...event.targets]] : [],
  );
}

test("a split falls on two different foes", async ({ server, visit }) => {
  const fight = await server.fight("scarterra");
  await fight.skipTo("maren");
  const { version } = await fight.view();
  const page = await visit(fight.link(await fight.seat("player", ["maren"])));
  await press(page, /^Details of Attack.* \+ Attack/);
  await page.getByRole("group", { name: "Attack 1" }).getByLabel("Target").selectOption("captain");
  await page.getByRole("group", { name: "Attack 2" }).getByLabel("Target").selectOption("sedge");
  await press(page, /^Confirm/);
  expect((await declared(fight, version))[0]).toEqual(["maren", "split", "captain", "sedge"]);
});

test("a prepared action is aimed at whoever set it off", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("kira");
  await fight.submit({
    actor: "kira",
    action: { type: "prepare_action", action: "strike", trigger: { type: "attack" } },
  });
  await fight.settle();
  const page = await visit(fight.link(await fight.seat("player", ["kira"])));
  for (const [foe, name] of [
    ["snik", "Snik"],
    ["marga", "Marga"],
  ]) {
    await fight.submit({ actor: foe, action: { type: "strike", target: "kira" }, force: true });
    await expect(action(page.getByRole("article"), "strike")).toContainText(`on ${name}`);
    await fight.submit({ action: { type: "cancel" } });
  }
});

test("a condition gets a rank and a source, and a reason is never dropped in silence", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("shattered-wilds");
  await fight.submit({
    action: { type: "set", target: "kira", add: [{ name: "exhaustion", rank: 3 }] },
  });
  const page = await visit(fight.link(await fight.seat("gm")));
  await press(page, "Override Kira");
  await page.getByLabel("Reason").fill("She saw the ghost");
  await press(page, "Apply");
  await expect(page.getByRole("alert")).toContainText("put them under Notes");

  await page.getByRole("group", { name: "Exhaustion" }).click();
  await page.getByLabel("Rank").fill("4");
  await press(page, "Add to conditions");
  await page.getByRole("group", { name: "Conditions 2" }).getByLabel("Name").fill("frightened");
  await page.getByRole("group", { name: "Frightened" }).getByLabel("Source").selectOption("snik");
  await page.getByLabel("Notes").fill("Owes Snik money");
  await press(page, "Apply");
  await expect(card(page, "Kira")).toContainText("Owes Snik money");
  expect((await fight.combatant("kira"))?.conditions).toEqual([
    { name: "exhaustion", rank: 4 },
    { name: "frightened", source: "snik" },
  ]);
});

test("a place is pressed on the board, and a change of height keeps On High", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("skysea");
  await fight.settle();
  const page = await visit(fight.link(await fight.seat("gm")));
  await press(page, "Override Ilsa");
  await press(page, "Pick on the board");
  await press(page, "Span 0, On High");
  await press(page, "Apply");
  await expect(page.locator(".zone.on_high")).toContainText("Ilsa");
  await press(page, "Override Ilsa");
  await page.getByLabel("Height").fill("2");
  await press(page, "Apply");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await fight.combatant("ilsa"))?.position).toMatchObject({
    height: 2,
    feature: "on_high",
  });
});

test("the GM forces a Run and a lower initiative, out of turn", async ({ server, visit }) => {
  const fight = await server.fight("shattered-wilds");
  await fight.skipTo("kira");
  const page = await visit(fight.link(await fight.seat("gm")));
  /** @param {string} type */
  const force = async (type) => {
    await press(page, "Orders");
    await press(page, /^Force an action/);
    await page.getByLabel("Who acts").selectOption("wren");
    await page.getByLabel("Kind of action").selectOption(type);
  };
  await force("run");
  await press(page, "Pick a place");
  await press(page, "Hex -2, -2");
  await press(page, "Force it");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await fight.combatant("wren"))?.position).toEqual({ q: -2, r: -2 });
  await force("decrease_initiative");
  await page.getByLabel("Value").fill("-5");
  await press(page, "Force it");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await fight.combatant("wren"))?.game).toMatchObject({ initiative: -5 });
});

test("an area shows whom it would catch, several targets are ticked, and an option is bought", async ({
  server,
  visit,
}) => {
  /** @type {Catalog} */
  const { recipes } = await server.call("GET", "/v1/shattered-wilds/catalog");
  /** @param {string} name @returns {Json} */
  const recipe = (name) => recipes.find((recipe) => recipe.name === name)?.house_rules;
  const volley = {
    id: "volley",
    target: "enemy",
    max_targets: 2,
    effects: { success: [{ type: "damage", formula: 1 }] },
  };
  const house_rules = {
    ...recipe("A once-a-fight power"),
    actions: [...recipe("A fireball").actions, volley],
  };
  const fight = await server.fight("shattered-wilds", (setup) => {
    setup.settings = { house_rules };
  });
  await fight.skipTo("kira");
  const page = await visit(fight.link(await fight.seat("player", ["kira"])));
  /** @param {string | RegExp} name */
  const confirm = async (name) => {
    const { version } = await fight.view();
    await press(page, name);
    return (await declared(fight, version))[0];
  };

  await press(page, /^Fireball/);
  await press(page, "Pick on the board");
  await press(page, "Hex 2, 0");
  await expect(page.getByRole("dialog")).toContainText(
    /Catches (Marga and Hesper|Hesper and Marga)\./,
  );
  await expect(page.locator(".token.caught")).toHaveCount(2);
  await page.keyboard.press("Escape");

  await press(page, /^Volley/);
  await expect(page.getByRole("checkbox", { name: "Marga" })).toBeChecked();
  for (const box of await page.getByRole("checkbox").all()) await box.uncheck();
  for (const name of ["Tolliver", "Hesper"]) await page.getByRole("checkbox", { name }).check();
  expect(await confirm(/^Confirm/)).toEqual(["kira", "volley", "tolliver", "hesper"]);

  await expect(page.getByRole("log").locator("summary").last()).toContainText("Hesper");
  await steady(page);
  await confirm(/^Strike.* with Crushing Blow/);
  expect((await fight.combatant("kira"))?.pools.might?.value).toBe(0);
});

test("the GM deals damage, calls a save, takes a surrender, opens a door and sends in more", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("shattered-wilds", (setup) => {
    setup.settings = { standing_orders: [{ on: "any", answer: "never" }] };
  });
  const before = Number((await fight.combatant("snik"))?.pools.vp?.value);
  const page = await visit(fight.link(await fight.seat("gm")));
  for (const label of ["2 damage", "Evasiveness", "Surrenders"]) {
    await press(page, "Damage, save or surrender: Snik");
    await press(page, label);
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  expect(await fight.combatant("snik")).toMatchObject({
    out: "surrendered",
    pools: { vp: { value: before - 2 } },
  });
  await expect(page.getByRole("log")).toContainText("Snik's Save");

  await press(page, "Door");
  await press(page, "Hex 0, -3");
  await expect(page.locator(".hex.blocked")).toHaveCount(1);
  await steady(page);
  expect((await fight.view()).map).not.toMatchObject({
    hexes: expect.arrayContaining([{ q: 0, r: -3, terrain: "blocked" }]),
  });

  await press(page, "Orders");
  await press(page, /^Add combatants/);
  await page.getByLabel("How many Skeleton").fill("2");
  await press(page, "Add");
  await expect(card(page, "Skeleton")).toHaveCount(2);
});

test("talk reaches the table, and a line of the story opens to its dice", async ({
  server,
  visit,
}) => {
  const fight = await server.fight("scarterra");
  await fight.skipTo("maren");
  await fight.submit({ actor: "maren", action: { type: "run" } });
  const page = await visit(fight.link(await fight.seat("player", ["maren"])));
  const line = page.getByRole("log").locator("details").last();
  await expect(line.locator(".die").first()).toBeHidden();
  await line.locator("summary").click();
  await expect(line.locator(".die").first()).toBeVisible();

  const watcher = await visit(fight.link(await fight.seat("spectator")));
  await page.getByLabel("Say to the table").fill("Look <b>out</b>!");
  await page.keyboard.press("Enter");
  await expect(watcher.getByRole("log").locator("summary").last()).toHaveText(
    /Maren.*Look <b>out<\/b>!/,
  );
});
