// What the table is waiting for, and the chain of actions that is still open.

import { button, countdown } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { list, triggerWords } from "../ui/words.js";

/** @import { Session } from "#types" */

/** `yours` says whether it is this seat that everyone waits for. @param {Session} session */
export function headline(session) {
  const { status, winner, prompts, turn, phase, you } = session.shown;
  /** @param {(string | null)[]} ids */
  const names = (ids) => {
    const all = [...new Set(ids)].map((id) => (id ? session.nameOf(id) : "the GM"));
    return list(all.length > 3 ? [...all.slice(0, 2), `${all.length - 2} others`] : all);
  };
  /** @param {string} text */
  const say = (text, yours = false) => ({ text, yours: yours && !session.past && !you.read_only });

  if (status === "setup")
    return say(session.directs ? "Preparing the fight" : "The fight has not started");
  if (status === "paused") return say("Paused");
  if (status === "ended") return say(winner ? `The ${winner} win` : "The fight is over");
  const asked = prompts.filter((prompt) => prompt.options.length > 0);
  if (asked.length > 0) return say(`A decision for ${names(asked.map((p) => p.actor))}`, true);
  if (prompts.length > 0) return say(`Waiting for ${names(prompts.map((p) => p.actor))}`);
  if (turn.length === 0 || session.shown.waiting_for_gm) return say("Waiting for the GM");
  const mine = turn.filter((id) => you.combatants.includes(id));
  if (mine.length > 0) return say(`Your turn: ${names(mine)}`, true);
  const run = session.isGm && turn.some((id) => !session.find(id)?.automatic);
  return say(turn.length > 2 && phase ? `The ${phase} act` : `${names(turn)} to act`, run);
}

/** @param {Session} session */
export function banner(session) {
  const { round, resolving, turn_deadline } = session.shown;
  const { text, yours } = headline(session);
  const chain = resolving.map((trigger) => h("li", {}, triggerWords(session, trigger)));
  return h(
    "section.banner",
    { class: { yours, past: session.past } },
    round > 0 && h("span.round", {}, h("small", {}, "Round"), h("b", {}, round)),
    h(
      "div.now",
      {},
      h("h2", { "aria-live": "polite" }, session.past && "Earlier: ", text),
      chain.length > 0
        ? h("ol.chain", { "aria-label": "Pending actions" }, chain)
        : h("p.latest", {}, round > 0 && latest(session)),
    ),
    session.past ? button("Back to now", () => session.rewind()) : countdown(turn_deadline),
  );
}

/** How the last action came out, for a screen whose log is out of sight. @param {Session} session */
function latest({ entries, shown }) {
  const lines = entries
    .filter(({ version }) => version <= shown.version)
    .slice(-30)
    .flatMap(({ story }) => story);
  return lines.findLast((line) => !/^Round \d+\.$/.test(line));
}
