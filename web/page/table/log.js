// The story so far. Each line opens to its dice and modifiers.

import { button, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { signed, words } from "../ui/words.js";
import { isWound } from "./combatant.js";

/** @import { Entry, FightEvent, Prompt, Schemas, Session, Tag } from "#types" */

/** Bookkeeping, which is drawn small. */
const MINOR = [
  "pool_changed",
  "turn_ended",
  "passed",
  "order_set",
  "initiative_set",
  "answer_held",
];

/** An entry never changes, so its lines are made once. @type {WeakMap<Entry, Tag[]>} */
const made = new WeakMap();

/** @param {Session} session */
export function log(session) {
  const { entries, shown } = session;
  const told = entries.filter(
    ({ version, events }) => version <= shown.version && events.length > 0,
  );
  const undone = undoneVersions(told);
  /** @param {Entry} entry */
  const detail = (entry) =>
    made.get(entry) ?? made.set(entry, linesOf(session, entry.events)).get(entry);
  const items = exchanges(told).map((run) => {
    const [version, story] = [run[0]?.version, run.flatMap(({ story }) => story)];
    const summary = h(
      "summary",
      {},
      story.map((line) => h("p", { class: { heading: /^Round \d+\.$/.test(line) } }, line)),
    );
    const look = { undone: undone.has(version), talk: run.every(isTalk) };
    return h(
      "li.entry",
      { key: version, class: look },
      story.length > 0 ? h("details", {}, summary, run.map(detail)) : run.map(detail),
    );
  });
  const earlier = () => session.attempt(() => session.readEarlier());
  return h(
    "div.log",
    { role: "log", tabindex: 0, "aria-label": "Events" },
    h("ol", {}, items),
    (entries[0]?.version ?? 1) > 1 && button("Show earlier entries", earlier, ".quiet"),
  );
}

/** @param {Entry} entry */
const isTalk = ({ events }) => events.every(({ type }) => type === "said");

/** Entries in runs, each up to the one that tells their story. The last may be untold so far. @param {Entry[]} entries */
function exchanges(entries) {
  /** @type {Entry[][]} */
  const runs = [];
  /** @type {Entry[]} */
  let untold = [];
  for (const entry of entries) {
    if (isTalk(entry)) runs.push([entry]);
    else untold.push(entry);
    if (isTalk(entry) || entry.story.length === 0) continue;
    runs.push(untold);
    untold = [];
  }
  // Turns that pass with nothing to tell are in the banner.
  const isUnderWay = untold.some(({ events }) =>
    events.some((event) => event.type === "declared" && event.action !== "end_turn"),
  );
  return isUnderWay ? [...runs, untold] : runs;
}

/** The dice that have fallen for the action that a prompt answers. @param {Session} session @param {Prompt} prompt */
export function rollsBefore(session, { trigger }) {
  const past = session.entries.filter(
    (entry) => entry.version <= session.shown.version && !isTalk(entry),
  );
  const events = past
    .filter(({ chain }) => chain === past.at(-1)?.chain)
    .flatMap(({ events }) => [...events]);
  const start = events.findLastIndex(
    (event) =>
      event.type === "declared" && event.actor === trigger.actor && event.action === trigger.action,
  );
  return linesOf(
    session,
    events
      .slice(start + 1)
      .filter(({ type }) => type === "rolled" || type === "resolved")
      .slice(-4),
  );
}

/** @param {Session} session */
export function talk(session) {
  const { role, read_only } = session.view.you;
  /** @param {FormData} data @param {HTMLFormElement} form */
  const say = async (data, form) => {
    const action = { type: "say", words: data.get("words") };
    if (await session.once(() => session.write("POST", "/actions", { action }))) form.reset();
  };
  const words = h("input", {
    name: "words",
    required: true,
    autocomplete: "off",
    placeholder: "Say something",
    "aria-label": "Say to the table",
  });
  return (
    role !== "spectator" &&
    !read_only &&
    form("form.talking.row.fill", say, words, h("button", {}, "Say"))
  );
}

/** @param {Entry[]} entries */
function undoneVersions(entries) {
  const undone = new Set();
  let standing = Number.POSITIVE_INFINITY;
  for (const { version, events } of entries.toReversed()) {
    if (version > standing) undone.add(version);
    else for (const event of events) if (event.type === "undone") standing = event.to;
  }
  return undone;
}

/** A run of bookkeeping shares one line. @param {Session} session @param {FightEvent[]} events */
function linesOf(session, events) {
  /** @type {Tag[]} */
  const lines = [];
  for (const event of events) {
    const wound = isWound(event);
    const last = lines.at(-1);
    if (event.type === "rolled")
      lines.push(
        roll(session.find(event.combatant)?.name ?? event.combatant, event.roll, event.text),
      );
    else if (wound || !MINOR.includes(event.type)) {
      const outcome = event.type === "resolved" ? event.outcome : undefined;
      lines.push(
        h(
          "p.event",
          { class: { wound }, "data-type": event.type, "data-outcome": outcome },
          event.text,
        ),
      );
    } else if (last?.props.class === "event minor") last.children.push(` ${event.text}`);
    else lines.push(h("p.event.minor", {}, event.text));
  }
  return lines;
}

/** @param {string} name @param {Schemas["Roll"]} roll @param {string} text */
function roll(name, { purpose, dice, modifiers, total, pool, difficulty, entered }, text) {
  /** @param {Schemas["Term"][]} terms */
  const sum = (terms) =>
    terms.map(({ amount, source }) =>
      h("span.term", {}, h("b", {}, signed(amount)), ` ${words(source)}`),
    );
  const faces = dice.map(({ sides, face, kept, value, role }) => {
    const hint = [`d${sides}`, role && words(role), !kept && "dropped"].filter(Boolean).join(", ");
    // In a pool a die counts as a success, as nothing, or against.
    const look = { dropped: !kept, hit: pool?.length && value > 0, miss: value < 0 };
    return h(`span.die.d${sides}`, { class: look, title: hint }, face);
  });
  return h(
    "p.event.roll",
    { "data-type": "rolled", title: text },
    h("span.roller", {}, `${name}, ${words(purpose)}${entered ? " (table dice)" : ""}`),
    faces,
    sum(modifiers),
    h("b.total", {}, `= ${total}`),
    pool?.length
      ? h(
          "span.terms",
          {},
          "Pool",
          sum(pool),
          difficulty?.length ? ["Difficulty", sum(difficulty)] : "",
        )
      : "",
  );
}
