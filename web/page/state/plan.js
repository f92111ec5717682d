// Sorts the listed options by who acts, on whom and where to. It knows no game's actions, only
// that a victim is a `target` and a place is a `to`.

/** @import { Choice, Destination, Offer, Session, Submission } from "#types" */
/** @typedef {ReturnType<typeof planOf>} Plan */

/** @param {Offer} offer @returns {Record<string, unknown>} */
export const fieldsOf = (offer) => offer.submission.action;

/** The offer with one field of its action changed. @param {Offer} offer @param {string} field @param {Omit<Choice, "label">} choice */
export function swap(offer, field, { value, cost }) {
  const action = { ...offer.submission.action, [field]: value };
  const submission = /** @type {Submission} */ ({ ...offer.submission, action });
  return /** @type {Offer} */ ({ ...offer, cost: cost ?? offer.cost, submission });
}

/** Whom a field's value is aimed at: a `target`, or the one target of an action's parts. @param {string} field @param {unknown} value */
function aimOf(field, value) {
  if (field === "target" && typeof value === "string") return value;
  const targets = new Set(Array.isArray(value) ? value.flatMap((part) => part?.target ?? []) : []);
  return targets.size === 1 ? String([...targets][0]) : undefined;
}

/** @param {Offer} offer */
export function targetOf(offer) {
  const aims = Object.entries(fieldsOf(offer)).map(([field, value]) => aimOf(field, value));
  return aims.find(Boolean);
}

/** The offer turned on `target`, if it can be and is meant for that side. @param {Session} session @param {Offer} offer @param {string} target */
export function aim(session, offer, target) {
  const listed = session.find(targetOf(offer));
  if (!listed || listed.side !== session.find(target)?.side) return undefined;
  const label = offer.name;
  if (listed.id === target) return { ...offer, label };
  for (const [field, choices] of Object.entries(offer.choices ?? {})) {
    const choice = choices.find(({ value }) => aimOf(field, value) === target);
    if (choice) return { ...swap(offer, field, choice), label };
  }
  return undefined;
}

/** @param {Session} session */
export function planOf(session) {
  const { view, picked } = session;
  const listed = session.past || view.prompts.length > 0 ? [] : session.options.options;
  const ready = view.order.filter((id) => listed.some((offer) => offer.submission.actor === id));
  const own = view.order.filter((id) => session.isGm || view.you.combatants.includes(id));
  const actor =
    ready.find((id) => id === picked.actor) ??
    ready.find((id) => view.turn.includes(id)) ??
    ready[0] ??
    own[0];
  /** @param {Offer} offer */
  const rank = (offer) => Number(offer.submission.action.type !== session.catalog.usual_attack);
  const offers = listed
    .filter((offer) => offer.submission.actor === actor)
    .sort((a, b) => rank(a) - rank(b));

  const target = session.find(picked.target)?.id ?? offers.map(targetOf).find(Boolean);
  /** @type {Record<"aimed" | "powers" | "moves" | "others", Offer[]>} */
  const groups = { aimed: [], powers: [], moves: [], others: [] };
  for (const offer of offers) {
    const aimed = target && aim(session, offer, target);
    if (aimed) groups.aimed.push(aimed);
    else if (["custom", "cast"].includes(offer.submission.action.type)) groups.powers.push(offer);
    else groups["to" in fieldsOf(offer) && !targetOf(offer) ? "moves" : "others"].push(offer);
  }

  const answers = session.past ? [] : view.prompts.flatMap(({ options }) => [...options]);
  const move =
    groups.moves.find((offer) => offer.submission.action.type === picked.move) ??
    groups.moves[0] ??
    answers.find((offer) => offer.choices?.to);
  return { ready, actor, offers, target, ...groups, move, destinations: destinationsOf(move) };
}

/** @param {Offer | undefined} move @returns {Destination[]} */
function destinationsOf(move) {
  if (!move) return [];
  const choices = move.choices?.to ?? [{ value: fieldsOf(move).to, label: move.label }];
  return choices.map((choice) => ({ choice, offer: swap(move, "to", choice) }));
}
