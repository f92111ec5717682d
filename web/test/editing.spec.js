// A campaign's characters, house rules, members and webhooks.

import { once } from "node:events";
import { createServer } from "node:http";
import { expect, press, test } from "./fixtures.js";

/** @import { AddressInfo } from "node:net" */

const KIRA = { id: "kira", name: "Kira", sheet: { level: 3, points: { body: 1 } } };

test("derived numbers and errors follow the typing", async ({ server, visit }) => {
  const { link, gm } = await server.campaign("shattered-wilds");
  const page = await visit(`${link}&tab=party`);
  await press(page, "Add a hero");
  await press(page, /^An empty sheet/);
  await page.getByLabel("Name", { exact: true }).fill("Bo");
  const derived = page.getByRole("group", { name: "Derived numbers" });
  await expect(derived).toContainText("VP5");

  // Body's modifier is its points and a quarter of the level, rounded up. VP is 4 more.
  await page.getByLabel("Level").fill("3");
  await page.getByText("Points", { exact: true }).click();
  await page.getByLabel("Body", { exact: true }).fill("2");
  await expect(derived).toContainText("VP6");

  await page.getByText("Equipment", { exact: true }).click();
  await press(page, "Add to equipment");
  await page.getByLabel("Id", { exact: true }).fill("hatchit");
  await expect(page.locator(".editor .fault")).toContainText("hatchet");
  await page.getByLabel("Id", { exact: true }).fill("hatchet");
  await expect(derived).toContainText("Hatchet +");
  await press(page, "Save");
  await expect(page.getByRole("list", { name: "Party" })).toContainText("Bo");
  expect(await gm.call("GET", "/v1/shattered-wilds/characters")).toMatchObject({
    characters: [{ sheet: { level: 3, points: { body: 2 }, equipment: [{ id: "hatchet" }] } }],
  });
});

for (const ruleset of ["wsswnn", "skysea", "scarterra"]) {
  test(`${ruleset}: an empty sheet is a legal one, and has no share string`, async ({
    server,
    visit,
  }) => {
    const page = await visit(`${(await server.campaign(ruleset)).link}&tab=party`);
    await press(page, "Add a hero");
    await expect(page.getByRole("button", { name: /share string/ })).toBeHidden();
    await press(page, /^An empty sheet/);
    await page.getByLabel("Name", { exact: true }).fill("Bo");
    await press(page, "Save");
    await expect(page.getByRole("list", { name: "Party" })).toContainText("Bo");
  });
}

test("a share string is pasted", async ({ server, visit }) => {
  const page = await visit(`${(await server.campaign("shattered-wilds")).link}&tab=party`);
  await press(page, "Add a hero");
  await press(page, /^A share string/);
  await page
    .getByLabel("Share string", { exact: true })
    .fill(btoa("name: Kira\nLevel: 3\nBody: 2"));
  await press(page, "Import");
  await expect(page.getByRole("list", { name: "Party" }).getByTitle("VP: 6 of 6")).toBeVisible();
});

test("two people edit one sheet, and neither overwrites the other unawares", async ({
  server,
  visit,
}) => {
  const { link, gm, invite } = await server.campaign("shattered-wilds");
  await gm.call("POST", "/v1/shattered-wilds/characters", KIRA);
  const [ada, sam] = [await visit(`${link}&tab=party`), await visit(await invite(["kira"]))];
  const stored = () => gm.call("GET", "/v1/shattered-wilds/characters/kira");
  /** @param {[string, string][]} edits Ada's field and value, and then Sam's. */
  const race = async (...edits) => {
    for (const page of [ada, sam]) await press(page, /^Edit Kira/);
    for (const [index, [label, value]] of edits.entries())
      await (index ? sam : ada).getByLabel(label, { exact: true }).fill(value);
    await press(ada, "Save");
    await expect(ada.getByRole("dialog")).toBeHidden();
    await press(sam, "Save");
  };

  await race(["Level", "4"], ["Name", "Kira the Bold"]);
  await expect(sam.getByRole("dialog")).toBeHidden();
  expect(await stored()).toMatchObject({ name: "Kira the Bold", sheet: { level: 4 } });

  await race(["Level", "5"], ["Level", "6"]);
  await expect(sam.getByRole("alert")).toContainText("Someone else has just changed level");
  expect(await stored()).toMatchObject({ sheet: { level: 5 } });
  await press(sam, "Save");
  await expect(sam.getByRole("dialog")).toBeHidden();
  expect(await stored()).toMatchObject({ sheet: { level: 6 } });
});

test("house rules come from a recipe, and each error is shown at its line", async ({
  server,
  visit,
}) => {
  const { link, gm, path } = await server.campaign("scarterra");
  const page = await visit(`${link}&tab=settings`);
  await press(page, /^House rules/);
  const json = page.getByLabel("House rules as JSON");
  await json.fill('{\n"pools": [\n{"id": "luck" "max": 1}]}');
  await expect(page.locator(".fault")).toContainText("Line 3: This is not JSON");
  await json.fill(
    '{"actions": [{\n"id": "jinx",\n"effects": {"success": [\n{"type": "add_condition",\n"condition": "hexxed"}]}}]}',
  );
  await press(page, "Save");
  await expect(page.locator(".fault")).toContainText(/^Line 5: .*hexxed/);

  await json.fill("{}");
  for (const index of [1, 9]) await page.getByLabel("Add a recipe").selectOption({ index });
  await press(page, "Save");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await gm.call("GET", path)).toMatchObject({
    settings: { house_rules: { actions: [{ id: "breath" }, { id: "potion" }] } },
  });
});

test("the GM changes a setting, and adds, tests and removes a webhook", async ({
  server,
  visit,
}) => {
  let posts = 0;
  const receiver = createServer((_, response) => response.end(String(++posts)));
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const { link, gm, path } = await server.campaign("skysea");
  const page = await visit(`${link}&tab=settings`);
  await press(page, /^Table settings/);
  await page.getByLabel("Foe numbers").selectOption("rough");
  await page.getByLabel("Save on end").selectOption("Yes");
  await press(page, "Save");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await gm.call("GET", path)).toMatchObject({
    save_on_end: true,
    settings: { foe_numbers: "rough" },
  });

  await page
    .getByLabel("URL")
    .fill(`http://127.0.0.1:${/** @type {AddressInfo} */ (receiver.address()).port}/`);
  await page.getByLabel("Posts to").selectOption("json");
  await press(page, "Add a webhook");
  await expect(page.getByLabel("signing secret")).toHaveValue(/^whsec_/);
  await press(page, "Close");
  await press(page, "Test");
  await expect(page.getByText("Delivered")).toBeVisible();
  expect(posts).toBe(1);
  receiver.close();
  await press(page, "Remove");
  await press(page.getByRole("dialog"), "Remove");
  await expect(page.getByRole("button", { name: "Test" })).toBeHidden();
});

test("a member's new link shuts out the old one", async ({ server, visit }) => {
  const { link, invite } = await server.campaign("wsswnn");
  const old = await visit(await invite([]));
  await expect(old.getByRole("status")).toHaveText("Live");
  const page = await visit(`${link}&tab=members`);
  await press(page, "New link");
  await press(page, "Replace");
  await expect(old.getByRole("heading", { name: "This table cannot be opened" })).toBeVisible();
  const renewed = await visit(await page.getByLabel("Sam’s link").inputValue());
  await expect(renewed.getByText("No fight has started yet.")).toBeVisible();
});
