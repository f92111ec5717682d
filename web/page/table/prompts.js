// The decisions that the fight is waiting for.

import { aim } from "../state/plan.js";
import { button, countdown, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { forPlayers, title, triggerWords, words } from "../ui/words.js";
import { avatar } from "./combatant.js";
import { rollsBefore } from "./log.js";
import { offerButton } from "./offer.js";

/** @import { Offer, Prompt, Session, Submission } from "#types" */

/** This seat's come first. @param {Session} session */
export function prompts(session) {
  /** @param {Prompt} prompt */
  const open = (prompt) => !session.past && prompt.options.length > 0;
  const all = [...session.shown.prompts].sort((a, b) => Number(open(b)) - Number(open(a)));
  return all.map((prompt) => card(session, prompt, open(prompt)));
}

/** @param {Session} session @param {Prompt} prompt @param {boolean} open */
function card(session, prompt, open) {
  const actor = session.find(prompt.actor);
  const heading = `${actor?.name ?? "GM"}: ${words(prompt.kind)}`;
  const worded = prompt.kind === "roll" || prompt.kind === "ruling";
  const about = session.catalog.prompts.find(({ name }) => name === prompt.kind)?.summary;
  const fallback = prompt.deadline && `When time runs out: ${title(prompt.default.action.type)}.`;
  return h(
    "article.prompt",
    {
      key: prompt.id,
      class: { open },
      "aria-label": heading,
      mount: open ? present : undefined,
      tabindex: -1,
    },
    h(
      "header",
      {},
      actor && avatar(actor),
      h(
        "div.names",
        {},
        h("h2", {}, heading),
        h("p", {}, worded ? prompt.text : triggerWords(session, prompt.trigger)),
      ),
      countdown(prompt.deadline),
    ),
    open && h("div.rolls", {}, rollsBefore(session, prompt)),
    open && answers(session, prompt),
    h("small", {}, open ? [forPlayers(about), " ", fallback] : "Waiting for an answer."),
  );
}

/** Shows a new question, and gives it the focus if the button that had it has gone. @param {HTMLElement} card */
function present(card) {
  if (document.activeElement === document.body) card.focus({ preventScroll: true });
  requestAnimationFrame(() =>
    document.querySelector(".prompt")?.scrollIntoView({ block: "nearest" }),
  );
}

/** @param {Session} session @param {Prompt} prompt */
function answers(session, prompt) {
  if (prompt.dice) return tableDice(session, prompt);
  if (prompt.amount) return amountRuling(session, prompt);
  // Where a pass means some listed answer, it needs no button of its own.
  const passes = prompt.default.action.type === "pass";
  const offers = [...prompt.options].filter(
    ({ submission }) => passes || submission.action.type !== "pass",
  );
  return h(
    "div.offers",
    {},
    offers.map((offer) => offerButton(session, aimedAtCause(session, offer, prompt))),
  );
}

/** An answer that has a choice of targets is turned on whoever set it off. @param {Session} session @param {Offer} offer @param {Prompt} prompt */
function aimedAtCause(session, offer, { trigger }) {
  const aimed = offer.choices?.target && trigger.actor && aim(session, offer, trigger.actor);
  return aimed ? { ...aimed, label: `${offer.name} on ${session.nameOf(trigger.actor)}` } : offer;
}

/** @param {Session} session @param {Prompt} prompt */
function tableDice(session, prompt) {
  const inputs = (prompt.dice ?? []).map(({ sides, role }, index) => {
    const name = `d${sides}${role ? ` ${words(role)}` : ""}`;
    const limits = {
      type: "number",
      inputmode: "numeric",
      min: sides === 10 ? 0 : 1,
      max: sides,
      required: true,
    };
    const input = h("input", {
      ...limits,
      name: "face",
      "aria-label": `Die ${index + 1}, ${name}`,
    });
    return h("label.field.face", {}, h("span", {}, name), input);
  });
  return form(
    "form.stack",
    (data) =>
      session.submit({
        ...prompt.default,
        faces: data.getAll("face").map((face) => Number(face) || 10),
      }),
    h("div.faces", {}, inputs),
    prompt.dice?.some(({ sides }) => sides === 10) && h("small", {}, "A d10’s 0 counts as 10."),
    h(
      "div.row",
      {},
      h("button.primary", {}, "Use these dice"),
      button("Roll for me", () => session.submit(prompt.default)),
    ),
  );
}

/** @param {Session} session @param {Prompt} prompt */
function amountRuling(session, { amount, options }) {
  /** @param {FormData} data */
  const send = (data) => {
    const { submission } = options[Number(data.get("option"))] ?? {};
    if (!submission) return;
    const stated = submission.action.type === "rule" && { amount: Number(data.get("amount")) };
    session.submit(
      /** @type {Submission} */ ({ ...submission, action: { ...submission.action, ...stated } }),
    );
  };
  const limits = { min: amount?.min, max: amount?.max, value: amount?.default, required: true };
  return form(
    "form.stack",
    send,
    field("Amount", h("input", { type: "number", name: "amount", ...limits })),
    h(
      "div.row",
      {},
      options.map(({ label }, value) => h("button", { name: "option", value }, label)),
    ),
  );
}
