// The control for each shape of schema. It knows no game.

import { button, checkbox, iconButton, select, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { fieldName, poolName, signed, title } from "../ui/words.js";
import { blank, pointerOf } from "./editor.js";
import { houseRules } from "./house-rules.js";
import { input } from "./inputs.js";

/** @import { Child, Json } from "#types" */
/** @import { Editor, Path } from "./editor.js" */
/** @typedef {{schema: Json, path: Path, label: string, required: boolean, open?: boolean, remove?: () => void}} Slot One place in the value. */

// Beside JSON Schema's own words, a schema may have `usual`, the only fields not to fold away, or `whole`, to fold none.

/** Optional fields that an action or an effect usually has, and so are not folded away. */
const USUAL = ["target", "targets", "to", "at", "formula", "rank", "source", "kind", "effects"];
const MORE = "More";

/** @param {Editor} editor @param {Slot} given @returns {Child} */
export function drawField(editor, given) {
  let schema = editor.game.resolve(given.schema);
  if (schema.name === "AnyPosition") schema = editor.game.position;
  const slot = { ...given, schema };
  if (schema.name === "HouseRules")
    return group(editor, slot, () => houseRules(editor, slot.path), false);
  if (schema.discriminator) return group(editor, slot, () => variant(editor, slot));
  if (schema.properties) return group(editor, slot, () => record(editor, slot));
  if (schema.type === "array") return group(editor, slot, () => items(editor, slot));
  if (schema.additionalProperties) return group(editor, slot, () => map(editor, slot));
  return schema.type === "object" || !(schema.type || schema.oneOf)
    ? undefined
    : scalar(editor, slot);
}

/** @param {Editor} editor @param {Slot} slot */
function scalar(editor, slot) {
  const { path, label, remove } = slot;
  const fault = editor.faultUnder(path);
  const derived = slot.schema.type === "integer" ? editor.derived[String(path.at(-1))] : undefined;
  const props = {
    "aria-label": label,
    "aria-invalid": Boolean(fault),
    onfocus: () => editor.explain(slot.schema.description),
  };
  return h(
    "div.field",
    {
      key: pointerOf(path),
      class: {
        long:
          slot.schema.type === "string" && !slot.schema.enum && slot.schema.name !== "CombatantId",
      },
    },
    h("span", {}, label, derived !== undefined && h("output", {}, ` → ${signed(derived)}`)),
    h(
      "div.row.fill",
      {},
      input(editor, slot, props),
      remove && iconButton("close", `Remove ${label}`, remove),
    ),
    fault && h("small.fault", {}, fault.message),
  );
}

/**
 * Fields that fold away. They are drawn only while open, since a schema may hold itself.
 * @param {Editor} editor @param {Slot} slot @param {() => Child} content
 * @param {boolean} [showsFault] Whether a fault of the whole is shown here.
 */
function group(
  editor,
  { path, label, required, remove, schema, open: startsOpen },
  content,
  showsFault = true,
) {
  if (!label) return content();
  const [key, value, fault] = [
    `${pointerOf(path)} ${label === MORE ? label : ""}`,
    editor.get(path),
    editor.faultUnder(path),
  ];

  // A fault opens the way to itself, and it stays open once that is mended.
  if (fault && label !== MORE) editor.folds.set(key, true);
  const open = editor.folds.get(key) ?? startsOpen ?? required;
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    event.preventDefault();
    editor.folds.set(key, !open);
    editor.explain(schema.description);
  };
  return h(
    "div.fold",
    { key },
    h(
      "details",
      { open, "aria-label": label },
      h(
        "summary",
        { onclick },
        label,
        h("small", {}, open || label === MORE ? "" : gist(value, label)),
      ),
      open && content(),
    ),
    remove && iconButton("close", `Remove ${label}`, remove),
    showsFault && fault?.rest === "" && h("small.fault", {}, fault.message),
  );
}

/** What a closed group holds, in a few words. @param {Json} value @param {string} [label] Is not said again. @returns {string} */
function gist(value, label) {
  if (Array.isArray(value)) return value.map((item) => nameOf(item) ?? gist(item)).join(", ");
  if (typeof value !== "object" || !value) return title(String(value ?? ""));
  return Object.entries(value)
    .filter(([, field]) => title(String(field)) !== label)
    .map(([name, field]) => `${fieldName(name)} ${typeof field === "object" ? "…" : field}`)
    .join(", ");
}

/** @param {Json} item */
const nameOf = (item) => {
  const name = item?.name ?? item?.id ?? item?.on ?? item?.type;
  return typeof name === "string" && name ? title(name) : undefined;
};

/** @param {Editor} editor @param {Slot} slot @returns {Child} */
function record(editor, slot) {
  const { schema, path } = slot;
  const names = Object.keys(schema.properties).filter(
    (name) => name !== "type" || schema.properties.type.enum?.length !== 1,
  );
  const needed = schema.required ?? [];
  // An action or an item has many fields that are seldom wanted. A sheet shows all of its own.
  const folds = needed.length > 0 && names.length > 3 && path.at(-1) !== "sheet" && !schema.whole;
  const isUsual = (/** @type {string} */ name) =>
    schema.usual?.includes(name) ?? (!folds || needed.includes(name) || USUAL.includes(name));
  /** @param {string[]} names */
  const fields = (names) =>
    h(
      "div.grid",
      {},
      names.map((name) =>
        drawField(editor, {
          schema: schema.properties[name],
          path: [...path, name],
          label: name === "sheet" ? "" : fieldName(name),
          required: needed.includes(name),
          open: schema.usual?.includes(name),
        }),
      ),
    );
  const rest = names.filter((name) => !isUsual(name));
  if (rest.some((name) => editor.faultUnder([...path, name])))
    editor.folds.set(`${pointerOf(path)} ${MORE}`, true);
  return [
    placePicker(editor, slot),
    fields(names.filter(isUsual)),
    rest.length > 0 &&
      group(editor, { path, label: MORE, required: false, schema: {} }, () => fields(rest), false),
  ];
}

/** For a place, a way to press it on the board. @param {Editor} editor @param {Slot} slot */
function placePicker(editor, { schema, path }) {
  const [axis = ""] = Object.keys(editor.game.position.properties ?? {});
  const { pickPlace } = editor.around;
  /** @param {Json} place */
  const put = (place) =>
    editor.set(
      path,
      Object.fromEntries(Object.entries(place).filter(([name]) => name in schema.properties)),
    );
  return (
    pickPlace &&
    axis in schema.properties &&
    button("Pick on the board", () => pickPlace(put), ".pill")
  );
}

/** One form of a tagged union. @param {Editor} editor @param {Slot} slot */
function variant(editor, slot) {
  const { game, around } = editor;
  const [forms, type] = [game.variants(slot.schema), editor.get(slot.path)?.type];
  const onchange = withValue((type) =>
    editor.set(
      slot.path,
      type ? blank(game, forms.get(type), around.combatants?.[0]?.id) : undefined,
    ),
  );
  const choices = [
    ...(slot.required ? [] : [["", "None"]]),
    ...[...forms.keys()].map((type) => [type, title(type)]),
  ];
  const schema = forms.get(type);
  const onfocus = () => editor.explain(schema?.description);
  return [
    select(
      {
        value: type ?? "",
        onchange,
        onfocus,
        "aria-label": `Kind of ${(slot.label || "action").toLowerCase()}`,
      },
      choices,
    ),
    schema && record(editor, { ...slot, schema }),
  ];
}

/** @param {Editor} editor @param {Slot} slot */
function items(editor, { schema, path, label }) {
  const { game, around } = editor;
  /** @type {Json[]} */
  const held = editor.get(path) ?? [];
  if (game.resolve(schema.items).name === "CombatantId" && around.combatants) {
    /** @param {string} id */
    const toggle = (id) =>
      editor.set(path, held.includes(id) ? held.filter((one) => one !== id) : [...held, id]);
    return h(
      "div.row",
      {},
      around.combatants.map(({ id, name }) =>
        checkbox(name, { checked: held.includes(id), onchange: () => toggle(id) }),
      ),
    );
  }
  const rows = held.map((item, index) => {
    const at = [...path, index];
    return drawField(editor, {
      schema: schema.items,
      path: at,
      label: item?.type
        ? `${nameOf(item)} ${index + 1}`
        : (nameOf(item) ?? `${label} ${index + 1}`),
      required: true,
      open: !nameOf(item) || Boolean(item.type),
      remove: () => editor.set(at),
    });
  });
  const add = () => {
    editor.folds.set(`${pointerOf([...path, held.length])} `, true);
    editor.set([...path, held.length], blank(game, schema.items, around.combatants?.[0]?.id));
  };
  return [h("div.grid", {}, rows), button(`Add to ${label.toLowerCase()}`, add, ".pill")];
}

/** Values under names of the user's choosing. @param {Editor} editor @param {Slot} slot */
function map(editor, { schema, path, label }) {
  const rows = Object.keys(editor.get(path) ?? {}).map((name) => {
    const at = [...path, name];
    return drawField(editor, {
      schema: schema.additionalProperties,
      path: at,
      label: poolName(name),
      required: true,
      remove: () => editor.set(at),
    });
  });
  const pointer = pointerOf(path);
  const add = () => {
    const name = editor.texts.get(pointer)?.trim();
    editor.texts.delete(pointer);
    if (name)
      editor.set(
        [...path, name],
        editor.get([...path, name]) ?? blank(editor.game, schema.additionalProperties),
      );
  };
  const naming = {
    "aria-label": `Name to add to ${label.toLowerCase()}`,
    placeholder: "Name",
    required: false,
    value: editor.texts.get(pointer) ?? "",
    oninput: withValue((name) => editor.texts.set(pointer, name) && editor.screen.paint()),
    /** @param {KeyboardEvent} event */
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      add();
    },
  };
  const name = input(editor, { schema: { type: "string" }, path, label, required: false }, naming);
  return [
    h("div.grid", {}, rows),
    h(
      "div.row.fill",
      {},
      name,
      button("Add", add, "", { "aria-label": `Add to ${label.toLowerCase()}` }),
    ),
  ];
}
