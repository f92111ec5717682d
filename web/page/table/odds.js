// A preview, at a glance and in full.

import { h } from "../ui/dom.js";
import { costWords, list, percent, signed, title, words } from "../ui/words.js";

/** @import { Child, Preview, Schemas, Session, Submission } from "#types" */

/** @param {Schemas["Odds"][]} odds */
const rolled = (odds) => odds.some(({ outcome }) => !["done", "lost", "none"].includes(outcome));

/** @param {string} wanted @param {Schemas["Odds"][]} odds */
const chanceOf = (wanted, odds) => odds.find(({ outcome }) => outcome === wanted)?.probability ?? 0;

/** @param {Preview["basis"]} basis */
const roughly = (basis) => (basis === "sampled" ? "≈" : "");

/** @param {Schemas["Expectation"][]} expected @param {string | null | undefined} id */
const damageTo = (expected, id) => expected.find(({ combatant }) => combatant === id)?.damage ?? 0;

/** Best first. `against` colours it for the one who hopes for failure. @param {Session} session @param {Schemas["Odds"][]} odds @param {boolean} against */
function bar(session, odds, against) {
  const parts = session.catalog.outcomes.map((outcome) => {
    const chance = odds.find((odd) => odd.outcome === outcome)?.probability ?? 0;
    return h(`i.${outcome}`, { style: { width: `${chance * 100}%` } });
  });
  return h("span.bar", { class: { against }, "aria-hidden": true }, parts);
}

/** Whether the odds are of an opponent's check, as a defense's are. @param {Session} session @param {Preview} preview @param {Submission} submission */
function opposed(session, { checks }, { actor }) {
  return (
    checks[0] !== undefined && session.find(checks[0].actor)?.side !== session.find(actor)?.side
  );
}

/** The line on a button. @param {Session} session @param {Preview} preview @param {Submission} submission */
export function glance(session, preview, submission) {
  if (!rolled(preview.odds)) return undefined;
  const against = opposed(session, preview, submission);
  const chance = roughly(preview.basis) + percent(chanceOf("success", preview.odds));
  const struggle = chanceOf("struggle", preview.odds);
  const damage = damageTo(preview.expected, preview.checks[0]?.target);
  return [
    h(
      "span.odds",
      {},
      h("b", {}, against ? `they succeed ${chance}` : chance),
      struggle > 0 && `, ${percent(struggle)} struggle`,
      damage >= 0.05 && ` · ${damage.toFixed(1)} dmg`,
    ),
    bar(session, preview.odds, against),
  ];
}

/** @param {Session} session @param {Preview | null | undefined} preview @param {Submission} submission @returns {Child} */
export function forecast(session, preview, submission) {
  if (!preview)
    return h(
      "p.muted",
      {},
      preview === null ? "The odds could not be had." : "Working out the odds…",
    );
  const { basis, checks, rolls, expected, interrupts, assumed, defenses } = preview;
  /** @param {string | null} id */
  const name = (id) => (id ? session.nameOf(id) : "The GM");
  const facts = {
    Rolls: rolls.map((roll) => `${name(roll.combatant)}, ${words(roll.purpose)}: ${formula(roll)}`),
    Expect: expected
      .filter(({ damage }) => damage >= 0.005)
      .map(({ combatant, damage, falls }) => {
        const fall = falls > 0 ? `, and falls ${percent(falls)} of the time` : "";
        return `${name(combatant)} takes ${damage.toFixed(2)} damage on average${fall}`;
      }),
    "May answer": interrupts.map(
      ({ actor, kind, actions }) => `${name(actor)}: ${list(actions.map(title)) || words(kind)}`,
    ),
    Assumes:
      assumed.length > 0
        ? [
            assumed
              .map(({ actor, kind, answer }) => `${name(actor)}’s ${words(kind)}: ${words(answer)}`)
              .join("; "),
          ]
        : [],
  };
  const rows = Object.entries(facts).filter(([, lines]) => lines.length > 0);
  const caveat = {
    exact: "",
    sampled: "These odds come from trial rolls.",
    secret: "The odds rest on numbers that you cannot see.",
    too_complex: "There are too many ways for this to go to work out the odds.",
  }[basis ?? "exact"];
  return h(
    "div.forecast",
    {},
    checks.map((check) =>
      checkOdds(
        session,
        check,
        session.find(check.actor)?.side !== session.find(submission.actor)?.side,
      ),
    ),
    defenseTables(session, defenses),
    h(
      "dl",
      {},
      rows.map(([term, lines]) => [
        h("dt", {}, term),
        h(
          "dd",
          {},
          lines.map((line) => h("div", {}, line)),
        ),
      ]),
    ),
    caveat && h("small", {}, caveat),
  );
}

/** @param {Session} session @param {Schemas["CheckOdds"]} check @param {boolean} against */
function checkOdds(session, { actor, action, odds }, against) {
  const legend = odds.map(({ outcome, probability }) =>
    h(
      "span",
      {},
      h("b", {}, percent(probability)),
      ` ${outcome === "none" ? "not made" : words(outcome)}`,
    ),
  );
  const heading = h("h3", {}, `${session.nameOf(actor)}’s ${title(action)}`);
  return h("div.check-odds", {}, heading, bar(session, odds, against), h("div.row", {}, legend));
}

/** The chance of success against each defense. @param {Session} session @param {Preview["defenses"]} defenses */
function defenseTables(session, defenses) {
  return [...Map.groupBy([...defenses], ({ actor }) => actor)].map(([actor, choices]) => {
    const rows = choices.map(({ label, cost, odds, basis, expected }) =>
      h(
        "tr",
        {},
        h("td", {}, label, " ", h("small", {}, costWords(cost))),
        h("td", {}, odds.length > 0 ? roughly(basis) + percent(chanceOf("success", odds)) : "?"),
        h("td", {}, odds.length > 0 ? damageTo(expected, actor).toFixed(1) : "?"),
      ),
    );
    const headings = [`If ${session.nameOf(actor)} answers with`, "Success", "Damage"];
    return h(
      "table",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", {}, heading)),
      ),
      rows,
    );
  });
}

/** Such as "2d12 +3 dagger". @param {Schemas["ExpectedRoll"]} roll */
function formula({ dice, modifiers, difficulty }) {
  const sizes = (dice ?? []).map(({ sides }) => sides);
  const counts = [...new Set(sizes)].map(
    (size) => `${sizes.filter((s) => s === size).length}d${size}`,
  );
  const terms = modifiers.map(({ amount, source }) => `${signed(amount)} ${words(source)}`);
  const needs =
    difficulty?.length && `at difficulty ${difficulty.reduce((sum, term) => sum + term.amount, 0)}`;
  return [counts.join(" + ") || "dice as earned", ...terms, needs].filter(Boolean).join(" ");
}
