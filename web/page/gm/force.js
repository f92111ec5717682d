// Letting through an action that the rules refuse: by anyone, at any time.

import { blank } from "../forms/editor.js";
import { fightEditor, tryOut, warning } from "../table/draft.js";
import { field, select, withValue } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @import { Json, Session } from "#types" */

/** @param {Session} session @param {{actor?: string, type?: string, id?: string | null, detail?: string}} barred */
export function openForce(
  session,
  { actor = session.view.combatants[0]?.id, type = session.catalog.usual_attack, id, detail },
) {
  const { game, view, catalog } = session;
  const unforced = ["pass", "roll", "rule", "say", ...catalog.orders.map(({ type }) => type)];
  const forms = new Map(
    [...game.variants(game.action)].filter(([type]) => !unforced.includes(type)),
  );
  const foe =
    session.picked.target ??
    view.combatants.find(({ side }) => side !== session.find(actor)?.side)?.id;
  const start = { ...blank(game, forms.get(type), foe), ...(id && { id }) };
  const editor = fightEditor(
    session,
    { ...game.action, oneOf: [...forms.values()] },
    start,
    "/action",
  );

  const onchange = withValue((id) => {
    actor = id;
    session.paint();
  });
  session.show(() => {
    const submission = { actor, action: editor.value, force: true };
    const preview = tryOut(session, editor, submission);
    const isLost = needsPlace(forms.get(editor.value.type), editor.value) && view.map;
    const help = isLost
      ? "A move needs a place to go to."
      : warning(session, preview) || editor.help;
    if (isLost) editor.fault = undefined;
    /** @param {FormData} data */
    const send = (data) =>
      isLost
        ? pickPlace()
        : session.submit({ ...submission, note: String(data.get("note")) || undefined });
    return formDialog(
      session,
      {
        heading: "Force an action",
        verb: isLost ? "Pick a place" : "Force it",
        send,
        look: ".beside",
        help,
      },
      detail && editor.value.type === type && h("p.muted", {}, detail),
      field(
        "Who acts",
        select(
          { value: actor, onchange },
          view.combatants.map(({ id, name }) => [id, name]),
        ),
      ),
      h("div.editor", {}, editor.draw()),
      field("Reason, for the GM’s log", h("input", { name: "note" })),
    );
  });
  const pickPlace = () => session.pickPlace((place) => editor.set(["to"], place));
}

/** Whether an action is a move that has yet to be told where to. @param {Json} schema @param {Json} action */
const needsPlace = ({ properties }, action) =>
  "to" in properties && !("target" in properties) && !action.to && !action.path;
