// One server for all the tests, and browsers that fail a test on any script error or broken policy.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { Relay } from "./relay.js";
import { Server } from "./server.js";

/** @import { BrowserContextOptions, Fixtures, Page, PlaywrightWorkerArgs } from "@playwright/test" */
/** @typedef {(url: string, options?: BrowserContextOptions & {odds?: boolean}) => Promise<Page>} Visit */

/** @type {Fixtures<{visit: Visit, relay: Relay}, {server: Server}, object, PlaywrightWorkerArgs>} */
const fixtures = {
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const server = new Server(["--webhook-hosts=127.0.0.1"]);
      await server.start();
      await use(server);
      await server.remove();
    },
    { scope: "worker" },
  ],

  relay: async ({ server }, use) => {
    const relay = new Relay(server.url);
    await relay.start();
    await use(relay);
    relay.stop();
  },

  visit: async ({ browser }, use) => {
    /** @type {string[]} */
    const faults = [];
    await use(async (url, { odds, ...options } = {}) => {
      const page = await browser.newPage(options);
      page.on("pageerror", (error) => faults.push(String(error.stack)));
      page.on("console", (message) => {
        // A refusal or an outage is logged as well, and some tests are about those.
        const fault = message.type() === "error" && !message.text().startsWith("Failed to load");
        if (fault) faults.push(message.text());
      });
      if (process.env.FRAY_PAGE_FROM_DISK) await serveFromDisk(page);
      // The odds on a screen of buttons take seconds of a core, so only the tests that read them get them.
      if (!odds) await page.route(/assume=likely/, (route) => route.fulfill({ status: 404 }));
      await page.goto(url);
      return page;
    });
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults).toEqual([]);
  },
};

/** Serves the page's files as they are in the checkout, which saves a build after each edit. @param {Page} page */
function serveFromDisk(page) {
  return page.route(/\/page\//, (route) => {
    const name = route
      .request()
      .url()
      .replace(/^.*?\/page\//, "");
    const places = [`../page/${name}`, `../../clients/typescript/src/${name}`];
    return route.fulfill({
      path: places.map((place) => fileURLToPath(new URL(place, import.meta.url))).find(existsSync),
    });
  });
}

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true };

/** When and where each page was last pressed. @type {WeakMap<Page, {time: number, x: number, y: number}>} */
const lastPress = new WeakMap();

/**
 * Presses the first button of a name, no sooner than a person who meant a second press on that spot would.
 * @param {Page | import("@playwright/test").Locator} within @param {string | RegExp} name
 */
export async function press(within, name) {
  const button = within.getByRole("button", { name, exact: true }).first();
  await button.hover();
  const [page, box] = [button.page(), await button.boundingBox()];
  const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
  const last = lastPress.get(page);
  if (last && Math.hypot(x - last.x, y - last.y) < 20)
    await page.waitForTimeout(Math.max(0, last.time + 500 - Date.now()));
  await button.click();
  lastPress.set(page, { time: Date.now(), x, y });
}

export const test = base.extend(fixtures);
export { expect };

/** The first button for a type of action. @param {Page | import("@playwright/test").Locator} within @param {string} type */
export const action = (within, type) => within.locator(`[data-action="${type}"]`).first();

/** Waits until the buttons are those of the latest version that the page has. @param {Page} page */
export const steady = (page) =>
  expect(page.getByRole("region", { name: "Decisions" })).toHaveAttribute("aria-busy", "false");

/** A combatant's card in the turn order. @param {Page} page @param {string} name */
export const card = (page, name) =>
  page.getByRole("list", { name: "Turn order" }).getByRole("listitem").filter({ hasText: name });
