// The settings and the house rules of a campaign or a fight.

import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { Editor, only } from "./editor.js";
import { houseRules } from "./house-rules.js";

/** @import { Home, Json, Session } from "#types" */

/**
 * @param {Home | Session} screen @param {Json} body The schema of what holds the settings.
 * @param {Json} start Its fields are the ones to edit. @param {(editor: Editor) => unknown} save
 */
export function settingsDialog(screen, body, start, save) {
  const settings = only(screen.game.field(body, "settings"), (name) => name !== "house_rules");
  const properties = { ...only(body, (name) => name in start).properties, settings };
  const editor = new Editor(
    screen,
    { properties, required: ["name", "settings"], whole: true },
    start,
  );
  return () =>
    formDialog(
      screen,
      {
        heading: "Table settings",
        verb: "Save",
        send: () => save(editor),
        look: ".wide",
        help: editor.help,
      },
      h("div.editor", {}, editor.draw()),
    );
}

/** @type {typeof settingsDialog} */
export function houseRulesDialog(screen, body, start, save) {
  const editor = new Editor(screen, body, start);
  const help = "Everyone gets these. A power that only one character has goes on its sheet.";
  return () =>
    formDialog(
      screen,
      { heading: "House rules", verb: "Save", send: () => save(editor), look: ".wide", help },
      houseRules(editor, ["settings", "house_rules"]),
    );
}
