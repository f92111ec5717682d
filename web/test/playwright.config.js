import { defineConfig } from "@playwright/test";
import { firefoxOptions, launchOptions } from "./browser.js";

// The limits only bound a failure, so they allow for a busy machine.
export default defineConfig({
  outputDir: "../test-results",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: { actionTimeout: 30_000, viewport: { width: 1440, height: 900 } },
  projects: [
    { name: "chromium", use: { launchOptions } },
    // Playwright is held at 1.64: later ones send a command that Firefox 153 ESR does not know.
    {
      name: "firefox",
      testMatch: "campaign.spec.js",
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefoxOptions },
    },
  ],
});
