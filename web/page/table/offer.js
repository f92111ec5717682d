// The button for one listed option.

import { fieldsOf } from "../state/plan.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { costWords, forPlayers, list } from "../ui/words.js";
import { openDraft, WORDED } from "./draft.js";
import { glance } from "./odds.js";

/** @import { Offer, Session } from "#types" */

/** Nothing is rolled for these, and nobody is provoked. */
const PLAIN = ["end_turn", "rule"];
/** An option that has one of these is aimed before it is taken. */
const AIMED = ["targets", "at", "hexes"];

/** Takes an option at once, unless it would provoke someone or move its actor unseen. @param {Session} session @param {Offer} offer */
export function take(session, offer) {
  if (session.busy) return;
  const { submission } = offer;
  const { version } = session.view;
  session.once(async () => {
    if (submission.prompt || PLAIN.includes(submission.action.type))
      return session.send(submission);
    const preview = await session.previews.verdict(submission);
    const isSafe = preview && !preview.path?.length && !preview.provokes?.length;
    return isSafe && version === session.view.version
      ? session.send(submission)
      : openDraft(session, offer);
  });
}

/**
 * One press takes it, unless it needs words or aim. Its second button opens the details.
 * @param {Session} session @param {Offer} offer
 * @param {{onclick: () => void, pressed: boolean}} [toggle] Makes it a switch instead.
 */
export function offerButton(session, offer, toggle) {
  const { label, cost, submission, description } = offer;
  const { type } = submission.action;
  const open = () => openDraft(session, offer);
  const stated = [...WORDED, ...AIMED].some((name) => name in fieldsOf(offer));
  const untargeted = Object.keys(offer.choices ?? {}).filter((name) => name !== "target");
  // A label that ends in its default reads as that very choice, but a list of dozens is to be browsed.
  const browsed = untargeted.some(
    (name) => name === "spell" || (offer.choices?.[name]?.length ?? 0) > 12,
  );
  const asks = !toggle && (stated || browsed);
  const isWeighed = !toggle && !PLAIN.includes(type) && !session.busy && !session.dialog;
  const roused =
    (isWeighed && !submission.prompt && session.previews.of(submission, "verdict")?.provokes) || [];
  const preview = isWeighed && !asks && session.previews.of(submission, "odds");
  const face = [
    h("span.label", {}, label, asks && "…"),
    h("span.cost", {}, costWords(cost)),
    preview && glance(session, preview, submission),
    roused.length > 0 &&
      h("span.warning", {}, `Provokes ${list(roused.map((id) => session.nameOf(id)))}`),
  ];
  const props = {
    title: `${label}. ${description ?? forPlayers(session.game.about(type)?.summary)}`,
    "aria-pressed": toggle?.pressed,
    "data-action": type,
  };
  return h(
    "div.offer",
    { key: label, class: { long: label.length > 27, switch: toggle } },
    button(face, toggle?.onclick ?? (asks ? open : () => take(session, offer)), ".main", props),
    type !== "end_turn" &&
      button(icon("more"), open, ".more", {
        "aria-label": `Details of ${label}`,
        title: "Details",
      }),
  );
}
