// A character's form, with what follows from it and what is wrong with it, as it is typed.

import { Refused } from "../api/client.js";
import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { fieldName, plain, poolName, signed, title } from "../ui/words.js";
import { Editor, only } from "./editor.js";

/** @import { Character, Home, Json, Session } from "#types" */

/** Milliseconds of rest after a key, before the server is asked. */
const PAUSE = 200;
/** A longer map of derived numbers is shown beside its fields, and not in the summary. */
const LONGEST_SUMMARY = 8;

/**
 * @param {Home | Session} screen @param {string} heading
 * @param {{name: string, sheet: Json}} start Any other field of a character that it has can be edited too.
 * @param {(editor: Editor) => unknown} save @param {Json} [houseRules] The table's.
 */
export function sheetDialog(screen, heading, start, save, houseRules) {
  /** @type {Character | undefined} */
  let tried;
  let timer = 0;
  const schema = { ...only(screen.game.body("/characters"), (name) => name in start), whole: true };
  const onChange = () => {
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE);
  };
  const editor = new Editor(screen, schema, start, { houseRules, onChange });

  async function check() {
    const { value } = editor;
    const answer = await screen.api
      .ask("/sheets/preview", {
        name: value.name || "Unnamed",
        sheet: value.sheet ?? {},
        conditions: value.conditions,
      })
      .catch((error) => error);
    if (value !== editor.value) return;
    editor.fault = answer instanceof Refused ? answer : undefined;
    if (!(answer instanceof Error)) {
      tried = answer;
      editor.derived = Object.assign({}, ...Object.values(answer.derived).filter(isLongMap));
    }
    screen.paint();
  }
  check();

  return () => {
    const help =
      editor.fault && !screen.refusal
        ? h("span.fault", {}, plain(editor.fault.message))
        : editor.help;
    const about = {
      heading,
      verb: "Save",
      send: () => save(editor),
      look: /** @type {const} */ (".wide"),
      help,
    };
    return formDialog(
      screen,
      about,
      h(
        "div.with-summary",
        {},
        h("div.editor", {}, editor.draw()),
        summary(tried, Boolean(editor.fault)),
      ),
    );
  };
}

/** @param {Json} value */
const isLongMap = (value) =>
  value?.constructor === Object && Object.keys(value).length > LONGEST_SUMMARY;

/** @param {Character | undefined} character @param {boolean} stale */
function summary(character, stale) {
  const pools = Object.entries(character?.pools ?? {}).map(([name, { max }]) => [
    poolName(name),
    String(max),
  ]);
  const rest = Object.entries(character?.derived ?? {})
    .filter(([name, value]) => name !== "pools" && !isLongMap(value))
    .map(([name, value]) => [fieldName(name), told(value)]);
  const facts = [...pools, ...rest].filter(([, value]) => value);
  const rows = facts.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h(
    "dl.summary",
    { class: { stale }, role: "group", "aria-label": "Derived numbers" },
    rows,
  );
}

/** @param {Json} value @returns {string} */
function told(value) {
  if (Array.isArray(value)) return value.map(told).join(", ");
  if (typeof value !== "object" || !value) return title(String(value ?? ""));
  if (value.weapon) return `${title(value.weapon)} ${signed(value.modifier)}`;
  if (value.name ?? value.id) return value.name ?? title(value.id);
  /** @param {Json} field */
  const inner = (field) => (typeof field === "object" ? Object.values(field).join("/") : field);
  return Object.entries(value)
    .map(([name, field]) => `${fieldName(name)} ${inner(field)}`)
    .join(", ");
}
