// A GM and a player at one table, in each game.

import { action, card, expect, press, steady, test } from "./fixtures.js";

/** @import { Page } from "@playwright/test" */

/** In each example, an attack by a foe that lets a hero react. */
const GAMES = [
  {
    ruleset: "shattered-wilds",
    foe: "snik",
    attack: "strike",
    victim: "kira",
    hero: "kira",
    reaction: "dodge",
    lurker: "tolliver",
  },
  {
    ruleset: "wsswnn",
    foe: "captain",
    attack: "melee_attack",
    victim: "sela",
    hero: "hadi",
    reaction: "protect",
    lurker: "lookout",
  },
  {
    ruleset: "skysea",
    foe: "corsair",
    attack: "melee_attack",
    victim: "tamu",
    hero: "odo",
    reaction: "protect",
    lurker: "harpooner",
  },
  {
    ruleset: "scarterra",
    foe: "captain",
    attack: "attack",
    victim: "tolk",
    hero: "tolk",
    reaction: "dodge",
    lurker: "sedge",
  },
];
const MARKUP = `<img src=x onerror=alert(1)><b>&amp;`;
const SECRET = "Zyxt the Unseen";

/** Notes all that the page ever holds, and gives a way to read it. @param {Page} page */
async function record(page) {
  let shown = "";
  await page.exposeFunction("note", (/** @type {string} */ html) => {
    shown += html;
  });
  await page.addInitScript(`new MutationObserver(() => note(document.documentElement.outerHTML))
    .observe(document, { subtree: true, childList: true, attributes: true, characterData: true })`);
  await page.reload();
  return () => shown;
}

for (const { ruleset, foe, attack, victim, hero, reaction, lurker } of GAMES) {
  test(`${ruleset}: an attack, a reaction, a reload and an undo`, async ({ server, visit }) => {
    const fight = await server.fight(ruleset, ({ combatants = [] }) => {
      for (const combatant of combatants) {
        if (combatant.id === hero) combatant.name = MARKUP;
        if (combatant.id === lurker)
          Object.assign(combatant, { id: "zyxt", name: SECRET, hidden: true });
      }
    });
    await fight.settle();
    await fight.skipTo(foe);
    const before = await fight.view();
    /** @param {string} id */
    const name = (id) => String(before.combatants.find((combatant) => combatant.id === id)?.name);
    const gm = await visit(fight.link(await fight.seat("gm")));
    const player = await visit(fight.link(await fight.seat("player", [hero])));
    const everShown = await record(player);
    await expect(player.getByText("Live", { exact: true })).toBeVisible();
    const prompt = player.getByRole("article", { name: MARKUP });
    const cardBefore = await card(player, MARKUP).innerText();

    await test.step("the GM picks a target on the board, and attacks", async () => {
      await steady(gm);
      const tabs = gm.getByRole("group", { name: "Act as" });
      if (await tabs.isVisible()) await tabs.getByRole("button", { name: name(foe) }).click();
      await gm
        .getByRole("region", { name: "Battlefield" })
        .getByRole("button", { name: `Target ${name(victim)}` })
        .click();
      await expect(gm.getByRole("heading", { name: `On ${name(victim)}` })).toBeVisible();
      await action(gm, attack).click();
      // A hero with a spear can strike first, so the page asks.
      if (attack === "melee_attack") await press(gm, /^Confirm/);
    });

    await test.step("it reaches the player live", async () => {
      const declared = player.locator('[data-type="declared"]').filter({ hasText: name(foe) });
      await expect(declared.last()).toContainText(name(victim));
      await fight.settle(hero);
      await expect(action(prompt, reaction)).toBeVisible();
      await expect(player.getByRole("list", { name: "Pending actions" })).toContainText(name(foe));
    });

    await test.step("the prompt outlasts a reload, and the player reacts", async () => {
      await player.reload();
      await steady(player);
      await action(prompt, reaction).click();
      const answer = gm.locator('[data-type="declared"]').filter({ hasText: `${MARKUP} uses` });
      await expect(answer).toContainText(new RegExp(reaction, "i"));
      await fight.settle();
      await expect(player.getByRole("list", { name: "Pending actions" })).toBeHidden();
      // The reaction has a cost in every game.
      await expect(card(player, MARKUP)).not.toHaveText(cardBefore, { useInnerText: true });
    });

    await test.step("the log has every die and modifier", async () => {
      const { entries } = await fight.log(before.version);
      const rolls = entries.flatMap(({ events }) =>
        events.flatMap((event) => (event.type === "rolled" ? [event.roll] : [])),
      );
      expect(rolls).not.toEqual([]);
      for (const [index, { dice, modifiers }] of rolls.entries()) {
        const line = player.locator(".roll").nth(index - rolls.length);
        await expect(line.locator(".die")).toHaveText(dice.map(({ face }) => String(face)));
        for (const { source } of modifiers)
          await expect(line).toContainText(source.replaceAll("_", " "));
      }
    });

    await test.step("the GM undoes it all", async () => {
      await expect(gm.getByRole("slider")).toHaveValue(String((await fight.view()).version));
      await gm.getByRole("button", { name: "Undo", exact: true }).click();
      await expect(player.locator(".undone").first()).toContainText(name(foe));
      await expect(card(player, MARKUP)).toHaveText(cardBefore, { useInnerText: true });
      expect((await fight.view()).combatants).toEqual(before.combatants);
    });

    await test.step("markup in a name stayed text, and the hidden foe stayed hidden", async () => {
      for (const page of [gm, player]) await expect(page.locator("img[src=x], b b")).toHaveCount(0);
      await expect(card(gm, SECRET)).toContainText("Hidden from players");
      expect(everShown()).toContain(name(foe));
      expect(everShown()).not.toMatch(/zyxt/i);
    });

    await test.step("until the GM reveals it", async () => {
      await gm.getByRole("button", { name: `Override ${SECRET}` }).click();
      await gm.getByLabel("Hidden", { exact: true }).selectOption("No");
      await gm.getByRole("button", { name: "Apply" }).click();
      await expect(card(player, SECRET)).toBeVisible();
    });

    await test.step("and it fits a phone", async () => {
      for (const page of [gm, player]) {
        await page.setViewportSize({ width: 360, height: 740 });
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
      }
    });
  });
}
