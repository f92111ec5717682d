// Resting stored characters, by the game's own kinds of rest.

import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { list } from "../ui/words.js";
import { blank, Editor } from "./editor.js";

/** @import { Home, Session } from "#types" */

/** @param {Home | Session} screen @param {{id: string, name: string}[]} party @param {() => Promise<unknown>} [after] */
export function restDialog(screen, party, after) {
  const rest = screen.game.body("/characters/{id}/rest");
  const who = { type: "array", items: { $ref: "CombatantId" }, description: "Who rests." };
  const schema = {
    ...rest,
    whole: true,
    properties: { ...rest.properties, who },
    required: [...rest.required, "who"],
  };
  const start = { ...blank(screen.game, rest), who: party.map(({ id }) => id) };
  const editor = new Editor(screen, schema, start, { combatants: party });

  const send = () =>
    screen.finish(async () => {
      const { who, ...body } = editor.value;
      for (const id of who) {
        await screen.api.under("characters", id).write("POST", "/rest", body);
        // If a later one fails, a second try leaves this one out.
        editor.set(["who", 0]);
      }
      await after?.();
      screen.tell(
        `${list(party.filter(({ id }) => who.includes(id)).map(({ name }) => name)) || "Nobody"} rested.`,
      );
    });
  return () =>
    formDialog(
      screen,
      { heading: "Rest", verb: "Rest", send, help: editor.help },
      h("div.editor", {}, editor.draw()),
    );
}
