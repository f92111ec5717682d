// The control for one number, word or choice.

import { options, select, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { title } from "../ui/words.js";
import { pointerOf } from "./editor.js";
import { suggestions } from "./suggestions.js";

/** @import { Child } from "#types" */
/** @import { Props } from "../ui/dom.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Slot } from "./fields.js" */

/** @param {Editor} editor @param {Slot} slot @param {Props} props @returns {Child} */
export function input(editor, slot, props) {
  const { schema, path, required, remove } = slot;
  const value = String(editor.get(path) ?? "");
  /** An emptied row keeps its place, until it is removed. @param {(text: string) => unknown} read */
  const reading = (read) =>
    withValue((text) => editor.set(path, text ? read(text) : remove ? "" : undefined));

  const setting =
    path.at(-2) === "settings" &&
    editor.game.catalog.settings.find(({ name }) => name === path.at(-1));
  const usual = String((setting ? setting.default : undefined) ?? "");
  const choices = choicesOf(editor, slot);
  if (choices) {
    const onchange = reading((text) => (schema.type === "boolean" ? text === "true" : text));
    const [, usualLabel] = choices.find(([choice]) => choice === usual) ?? [];
    const byDefault = usualLabel ? `Default (${usualLabel})` : "Default";
    const unset = required && value ? [] : [["", required ? "" : byDefault]];
    return select({ value, onchange, required, ...props }, [...unset, ...choices]);
  }
  if (schema.type === "integer" || schema.type === "number") {
    const limits = {
      min: schema.minimum,
      max: schema.maximum,
      step: schema.type === "number" ? "any" : 1,
    };
    return h("input", {
      type: "number",
      value,
      oninput: reading(Number),
      placeholder: usual,
      required,
      ...limits,
      ...props,
    });
  }
  // A formula or a resistance is a number or words.
  const oninput = reading((text) =>
    schema.oneOf && /^(0|-?[1-9]\d*)$/.test(text) ? Number(text) : text,
  );
  const suggested = suggestions(editor, slot);
  const list = suggested.length > 0 ? `names${pointerOf(path)}` : undefined;
  return [
    h("input", { value, oninput, required, list, autocomplete: "off", ...props }),
    list && h("datalist", { id: list }, options(suggested)),
  ];
}

/** @param {Editor} editor @param {Slot} slot @returns {string[][] | undefined} */
function choicesOf({ around }, { schema }) {
  if (schema.type === "boolean")
    return [
      ["true", "Yes"],
      ["false", "No"],
    ];
  if (schema.name === "CombatantId") return around.combatants?.map(({ id, name }) => [id, name]);
  return schema.enum?.map((/** @type {string} */ value) => [value, title(value)]);
}
