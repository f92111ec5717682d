// What lies over a screen: its dialog, a question, and its notice.

import { button, form, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { plain } from "./words.js";

/** @import { Child, Screen } from "#types" */

/** @param {string} heading @param {() => void} close @param {string} look @param {Child[]} children */
function modal(heading, close, look, ...children) {
  const props = {
    key: look.startsWith(".question") ? "question" : look,
    "aria-label": heading,
    onclose: close,
    /** @param {HTMLDialogElement} element */
    mount: (element) => element.showModal(),
  };
  const top = h("header", {}, h("h2", {}, heading), iconButton("close", "Close", close));
  return h(`dialog${look}`, props, h("div.sheet", { key: heading }, top, children));
}

/** @param {Screen} screen */
export const refusalOf = ({ refusal }) =>
  refusal && h("p.refusal", { role: "alert" }, plain(refusal.message));

/** @param {Screen} screen @param {string} heading @param {Child[]} children */
export const dialog = (screen, heading, ...children) =>
  modal(
    heading,
    () => screen.show(),
    "",
    children,
    !screen.question && screen.refusal && h("footer", {}, refusalOf(screen)),
  );

/**
 * A dialog that is one form. Its button, and why that was refused, stay in sight at its foot.
 * @param {Screen} screen
 * @param {{heading: string, verb: string, send: (data: FormData) => unknown, look?: ".wide" | ".beside", help?: Child, also?: Child}} about
 * @param {Child[]} children
 */
export function formDialog(screen, { heading, verb, send, look, help, also }, ...children) {
  const buttons = h(
    "div.row.fill",
    {},
    h("small.help", {}, help),
    also,
    h("button.primary", { "aria-busy": screen.writing }, verb),
  );
  const foot = h("footer", {}, !screen.question && refusalOf(screen), buttons);
  return modal(heading, () => screen.show(), look ?? "", form("form.stack", send, children, foot));
}

/** @param {Screen} screen @param {Child} [open] Its dialog, as drawn. */
export function overlays(screen, open = screen.dialog?.()) {
  const { question, refusal, news } = screen;
  const text = open || question ? "" : (refusal && plain(refusal.message)) || news;
  const dismiss = iconButton("close", "Dismiss", () => screen.tell(""));
  return [
    text &&
      h(
        "div.toast",
        { role: refusal ? "alert" : "note", "aria-live": "polite", class: { bad: refusal } },
        text,
        dismiss,
      ),
    open,
    question && asking(screen, question),
  ];
}

/** @param {Screen} screen @param {NonNullable<Screen["question"]>} question */
function asking(screen, question) {
  const { heading, text, verb, work } = question;
  const cancel = () => screen.ask();
  const go = () =>
    screen.once(async () => {
      await work();
      if (screen.question === question) screen.question = undefined;
    });
  const buttons = h(
    "div.row.ends",
    {},
    button("Cancel", cancel, "", { autofocus: true }),
    button(verb, go, ".primary"),
  );
  return modal(heading, cancel, ".question", h("p", {}, text), refusalOf(screen), buttons);
}
