// House rules: the cookbook's recipes, and their JSON with each error at its line.

import { select, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { pointerOf } from "./editor.js";
import { laidOut, mapJson } from "./json.js";

/** @import { Json } from "#types" */
/** @import { Editor, Path } from "./editor.js" */

const BROKEN = "This is not JSON. Look for a missing or spare comma, quote or bracket.";

/** @param {Editor} editor @param {Path} path */
export function houseRules(editor, path) {
  const [pointer, { recipes }] = [pointerOf(path), editor.game.catalog];
  const text = editor.texts.get(pointer) ?? laidOut(editor.get(path) ?? {});
  const { offsets, brokenAt } = mapJson(text);
  const fault =
    brokenAt === undefined
      ? locate(offsets, editor.faultUnder(path))
      : { at: brokenAt, message: BROKEN };
  const lines = text.split("\n");
  const line = fault && text.slice(0, fault.at).split("\n").length;

  const oninput = withValue((text, area) => {
    editor.texts.set(pointer, text);
    const isJson = mapJson(text).brokenAt === undefined;
    // This keeps the form from sending the last text that was JSON.
    area.setCustomValidity(isJson ? "" : BROKEN);
    editor.set(path, isJson ? JSON.parse(text) : editor.get(path));
  });
  const onchange = withValue((index, list) => {
    list.value = "";
    editor.texts.delete(pointer);
    editor.set(path, merged(editor.get(path), recipes[Number(index)]?.house_rules));
  });
  const choices = recipes.map(({ name, description }, index) => [
    String(index),
    `${name}: ${description}`,
  ]);
  const area = {
    value: text,
    oninput,
    rows: Math.max(lines.length + 1, 6),
    wrap: "off",
    spellcheck: "false",
  };
  return h(
    "div.rules",
    {},
    select({ onchange, "aria-label": "Add a recipe", disabled: brokenAt !== undefined }, [
      ["", "Add a recipe…"],
      ...choices,
    ]),
    h(
      "div.code",
      { class: { faulty: fault }, style: { "--line-at": (line ?? 1) - 1 } },
      h("pre", { "aria-hidden": true }, lines.map((_, index) => index + 1).join("\n")),
      h("textarea", {
        ...area,
        "aria-label": "House rules as JSON",
        "aria-invalid": Boolean(fault),
      }),
      fault &&
        h(
          "small.fault",
          {
            key: `${line} ${fault.message}`,
            mount: (/** @type {Element} */ note) => note.scrollIntoView({ block: "nearest" }),
          },
          `Line ${line}: ${fault.message}`,
        ),
    ),
  );
}

/** A field that is missing is shown at whatever should hold it. @param {Map<string, number>} offsets @param {{rest: string, message: string}} [fault] */
function locate(offsets, fault) {
  if (!fault) return undefined;
  let pointer = fault.rest;
  while (pointer && !offsets.has(pointer)) pointer = pointer.slice(0, pointer.lastIndexOf("/"));
  return { at: offsets.get(pointer) ?? 0, message: fault.message };
}

/** Adds a recipe's rules, in place of any with the same ids. @param {Json} rules @param {Json} recipe */
function merged(rules, recipe) {
  const parts = Object.entries(recipe ?? {}).map(([part, added]) => {
    if (!Array.isArray(added)) return [part, { ...rules?.[part], ...added }];
    const own = Array.isArray(rules?.[part]) ? rules[part] : [];
    return [
      part,
      [
        ...own.filter((/** @type {Json} */ rule) => !added.some(({ id }) => id === rule?.id)),
        ...added,
      ],
    ];
  });
  return { ...rules, ...Object.fromEntries(parts) };
}
