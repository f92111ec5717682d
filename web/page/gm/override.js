// The GM's say over one combatant. Only what is changed in the form is sent, so whatever happens
// while it is open stands.

import { Refused } from "../api/client.js";
import { changes, same } from "../api/revising.js";
import { only } from "../forms/editor.js";
import { sheetDialog } from "../forms/sheet.js";
import { fightEditor } from "../table/draft.js";
import { button } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @import { Combatant, Json, Schemas, Session } from "#types" */

/** These are edits of the combatant. The rest of the form makes a `set` order. */
const PROFILE = ["name", "side", "automatic", "dice", "notes"];

/** @param {Session} session @param {Combatant} combatant As it was when the form opened. */
export function openOverride(session, combatant) {
  const { id, name, side, conditions, hidden, automatic, dice, notes } = combatant;
  const path = `/combatants/${encodeURIComponent(id)}`;
  const pools = Object.fromEntries(
    Object.entries(combatant.pools).map(([pool, { value }]) => [pool, value]),
  );
  /** @type {Json} */
  let before = {
    pools,
    conditions,
    position: combatant.position ?? undefined,
    name,
    side,
    hidden,
    automatic,
    dice,
    notes: notes ?? undefined,
  };
  const editor = fightEditor(session, schemaFor(session, combatant), before, "/action");

  const send = () =>
    session.finish(async () => {
      const { reason, ...after } = editor.value;
      const order = setOrder(before, after);
      const patch = Object.entries(changes(before, after) ?? {}).filter(([field]) =>
        PROFILE.includes(field),
      );
      if (reason && !order)
        throw new Refused({
          status: 422,
          pointer: "/action/reason",
          detail:
            "A reason goes with a change of pools, conditions, place or hiding. To keep words alone, put them under Notes.",
        });
      if (order)
        await session.send({ action: { type: "set", target: id, ...order }, note: reason });
      before = { ...after, ...Object.fromEntries(PROFILE.map((field) => [field, before[field]])) };
      if (patch.length > 0) await session.write("PATCH", path, Object.fromEntries(patch));
    });
  const work = () => session.write("DELETE", path);
  const remove = () =>
    session.ask({
      heading: `Remove ${name}?`,
      text: "Its prompts close, and what it was doing is called off.",
      verb: "Remove",
      work,
    });
  const editSheet = () => {
    const start = { name, sheet: combatant.sheet };
    session.show(
      sheetDialog(
        session,
        name,
        start,
        ({ value }) =>
          session.finish(() => session.write("PATCH", path, changes(start, value) ?? {})),
        session.view.settings.house_rules,
      ),
    );
  };

  const draw = () =>
    formDialog(
      session,
      { heading: `Override ${name}`, verb: "Apply", send, help: editor.help },
      h("div.editor", {}, editor.draw()),
      h(
        "div.row",
        {},
        shifter(session, id, -1),
        shifter(session, id, 1),
        session.inCampaign && button("Edit the sheet", editSheet),
        button("Remove from the fight", remove, ".danger"),
      ),
    );
  session.show(draw, () => session.view.combatants.some((one) => one.id === id));
}

/** @param {Session} session @param {Combatant} combatant */
function schemaFor({ game }, { pools, position }) {
  const shown = ["conditions", "hidden", ...PROFILE, position && "position"];
  const { properties } = only(game.body("/encounters/{id}/combatants"), (name) =>
    shown.includes(name),
  );
  const levels = Object.entries(pools).map(([pool, { max }]) => [
    pool,
    { type: "integer", minimum: 0, maximum: max },
  ]);
  const reason = { type: "string", description: "Why, for the GM’s log." };
  return {
    whole: true,
    required: ["pools", "conditions", "position", "name", "side", "hidden", "automatic", "dice"],
    properties: {
      pools: { properties: Object.fromEntries(levels), required: Object.keys(pools) },
      conditions: properties.conditions,
      ...properties,
      reason,
    },
  };
}

/** @param {Json} before @param {Json} after */
function setOrder(before, after) {
  /** @type {Schemas["Condition"][][]} */
  const [had = [], has = []] = [before.conditions, after.conditions];
  // An order clears a name from every source, so those of that name which stay are given again.
  const clear = [
    ...new Set(had.filter((held) => !has.some((kept) => same(kept, held))).map(({ name }) => name)),
  ];
  const add = has.filter(
    (held) => clear.includes(held.name) || !had.some((old) => same(old, held)),
  );
  const order = {
    pools: changes(before.pools, after.pools),
    position: same(before.position, after.position) ? undefined : after.position,
    hidden: changes(before.hidden, after.hidden),
    clear: clear.length > 0 ? clear : undefined,
    add: add.length > 0 ? add : undefined,
  };
  return Object.values(order).some((field) => field !== undefined) ? order : undefined;
}

/** Moves a combatant one place in the order of turns. @param {Session} session @param {string} id @param {-1 | 1} step */
function shifter(session, id, step) {
  const { order } = session.view;
  const [from, to] = [order.indexOf(id), order.indexOf(id) + step];
  const shifted = order.toSpliced(from, 1).toSpliced(to, 0, id);
  const send = () =>
    session.once(() => session.send({ action: { type: "reorder", order: shifted } }));
  const disabled = from < 0 || to < 0 || to >= order.length;
  return button(step < 0 ? "Act earlier" : "Act later", send, "", { disabled });
}
