// The system's browsers: CHROMIUM and FIREFOX, or the first of each on the PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
/** @param {string[]} names */
const find = (...names) =>
  names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? find("chromium", "chromium-browser", "google-chrome"),
};
export const firefoxOptions = {
  executablePath: process.env.FIREFOX ?? find("firefox", "firefox-esr"),
};
