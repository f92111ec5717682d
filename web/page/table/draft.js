// An option's details: its choices and fields to change, its odds, and a button to go ahead.

import { same } from "../api/revising.js";
import { Editor } from "../forms/editor.js";
import { fieldsOf, targetOf } from "../state/plan.js";
import { field, select, withValue } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { costWords, forPlayers, list, plain, title } from "../ui/words.js";
import { forecast } from "./odds.js";

/** @import { Choice, Json, Offer, Preview, Session, Submission } from "#types" */

/** The fields that hold free text. */
export const WORDED = ["description", "fact", "words", "plea"];

/** An editor whose fields can name this fight's combatants and places. @param {Session} session @param {Json} schema @param {Json} value @param {string} root */
export function fightEditor(session, schema, value, root) {
  const { combatants, map, settings } = session.view;
  /** @param {(place: Json) => void} done */
  const pickPlace = (done) => session.pickPlace(done);
  return new Editor(session, schema, value, {
    root,
    combatants,
    pickPlace: map ? pickPlace : undefined,
    houseRules: settings.house_rules,
  });
}

/** Previews what an editor holds, and has the editor and the board show the answer. @param {Session} session @param {Editor} editor @param {Submission} submission */
export function tryOut(session, editor, submission) {
  const preview = session.previews.of(submission, "verdict");
  const { problem } = preview ?? {};
  editor.fault = problem ? { pointer: problem.pointer, message: problem.detail } : undefined;
  session.sketch = { ...preview, actor: submission.actor };
  return preview;
}

/** @param {Session} session @param {Offer} listed */
export function openDraft(session, listed) {
  const { prompt, actor, action } = listed.submission;
  const about = session.game.about(action.type);
  const several = (listed.max_targets ?? 1) > 1 || Boolean(listed.area && !session.view.map);
  const { target, ...untargeted } = fieldsOf(listed);
  const start = several && target ? { ...untargeted, targets: [target] } : fieldsOf(listed);
  const chosen = Object.keys(listed.choices ?? {}).filter(
    (name) => !(several && name.startsWith("target")),
  );
  const usual = Object.entries(start)
    .filter(
      ([name, value]) =>
        WORDED.includes(name) ||
        (typeof value === "number" && !chosen.includes(name)) ||
        (typeof value === "object" && name !== "to"),
    )
    .map(([name]) => name);
  const schema = session.game.variants(session.game.action).get(action.type);
  const editor = fightEditor(
    session,
    { ...schema, usual: action.type === "rule" ? ["amount", "effects"] : usual },
    start,
    "/action",
  );

  const draw = () => {
    const submission = { ...listed.submission, action: editor.value };
    const preview = tryOut(session, editor, submission);
    const cost = costWords(preview?.legal ? preview.cost : listed.cost);
    const aim = targetOf({ ...listed, submission });
    const name =
      ["custom", "cast"].includes(action.type) && !chosen.includes("spell")
        ? listed.name
        : (about?.name ?? title(action.type));
    const heading = aim ? `${name} on ${session.nameOf(aim)}` : name;
    const send = () => session.submit(submission);
    return formDialog(
      session,
      {
        heading,
        verb: cost ? `Confirm for ${cost}` : "Confirm",
        send,
        look: ".beside",
        help: warning(session, preview) || editor.help,
      },
      h("p.muted", {}, listed.description ?? forPlayers(about?.summary)),
      h(
        "div.fields",
        {},
        chosen.map((name) => chooser(session, editor, name, listed.choices?.[name] ?? [])),
      ),
      h("div.editor", {}, editor.draw()),
      preview?.legal !== false &&
        forecast(session, preview && session.previews.of(submission, "defenses"), submission),
    );
  };
  const hadTurn = session.view.turn.includes(actor ?? "");
  session.show(draw, () => {
    const { prompts, turn } = session.view;
    return prompt
      ? prompts.some(({ id }) => id === prompt)
      : !hadTurn || turn.includes(actor ?? "");
  });
}

/** What must be known before going ahead. @param {Session} session @param {Preview | null | undefined} preview */
export function warning(session, preview) {
  if (!preview) return undefined;
  if (preview.problem) return h("span.fault", {}, plain(preview.problem.detail));
  /** @param {string[]} ids */
  const names = (ids) => list(ids.map((id) => session.nameOf(id)));
  const roused = names(preview.provokes ?? []);
  const notes = [
    preview.caught && `Catches ${names(preview.caught) || "nobody"}.`,
    roused && `Provokes ${roused}.`,
  ].filter(Boolean);
  return notes.length > 0 && h("span.warning", {}, notes.join(" "));
}

/** @param {Session} session @param {Editor} editor @param {string} name @param {Choice[]} choices */
function chooser(session, editor, name, choices) {
  const chosen = choices.findIndex(({ value }) => same(value, editor.get([name])));
  const onchange = withValue((index) => editor.set([name], choices[Number(index)]?.value));
  const labels = choices.map((choice, index) => [String(index), choiceWords(session, choice)]);
  if (chosen < 0) labels.unshift(["-1", "As stated below"]);
  return field(title(name), select({ value: chosen, onchange }, labels));
}

/** @param {Session} session @param {Choice} choice */
export function choiceWords(session, { label, cost, movement, provokes }) {
  const provoked = list((provokes ?? []).map((id) => session.nameOf(id)));
  const notes = [
    movement && `${movement} movement`,
    cost && costWords(cost),
    provoked && `provokes ${provoked}`,
  ];
  return [label, ...notes].filter(Boolean).join(" · ");
}
