// Buttons and fields.

import { serverNow } from "../api/client.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "#types" */
/** @import { Props } from "./dom.js" */

/** @param {Child} label @param {(event: MouseEvent) => unknown} onclick @param {string} [classes] @param {Props} [props] */
export const button = (label, onclick, classes = "", props = {}) =>
  h(`button${classes}`, { type: "button", onclick, ...props }, label);

/** @param {Parameters<typeof icon>[0]} name @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export const iconButton = (name, label, onclick, props) =>
  button(icon(name), onclick, ".quiet.square", { "aria-label": label, title: label, ...props });

/** A large button that explains itself. @param {string} label @param {string | undefined} about @param {() => unknown} onclick @param {Props} [props] */
export const tile = (label, about, onclick, props) =>
  button([h("b", {}, label), h("small", {}, about)], onclick, ".tile", { key: label, ...props });

/** @param {string} label @param {Child} control */
export const field = (label, control) =>
  h("label.field", { key: label }, h("span", {}, label), control);

/** @param {string} label @param {Props} props */
export const checkbox = (label, props) =>
  h("label.check", { key: label }, h("input", { type: "checkbox", ...props }), label);

/** @param {Props} props @param {string[][]} choices Each is a value and its label. */
export const select = (props, choices) => h("select", props, options(choices));

/** @param {string[][]} choices */
export const options = (choices) => choices.map(([value, label]) => h("option", { value }, label));

/** A handler that is given the control's value. @param {(value: string, control: HTMLInputElement) => unknown} take */
export const withValue =
  (take) =>
  (/** @type {{target: HTMLInputElement}} */ { target }) =>
    take(target.value, target);

/** @param {Child} name @param {Child} about */
export const named = (name, about) => h("span.names", {}, h("b", {}, name), h("small", {}, about));

/** @param {string} selector @param {(data: FormData, form: HTMLFormElement) => unknown} send @param {Child[]} children */
export function form(selector, send, ...children) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const onsubmit = (event) => {
    event.preventDefault();
    send(new FormData(event.target, event.submitter), event.target);
  };
  return h(selector, { onsubmit }, children);
}

/** A secret that is shown once, selected and ready to copy. @param {string} label @param {string} text */
export function secret(label, text) {
  /** @param {HTMLInputElement} input */
  const mount = (input) => input.select();
  const input = h("input", { key: text, readonly: true, value: text, mount });
  // There is no clipboard on plain HTTP, where the selected text serves.
  const copy = navigator.clipboard && button("Copy", () => navigator.clipboard.writeText(text));
  return h("div.secret.row.fill", {}, field(`${label}, shown only once`, input), copy);
}

/** Seconds left, which tick by themselves. @param {string | null | undefined} deadline */
export function countdown(deadline) {
  if (!deadline) return undefined;
  /** @param {HTMLElement} element */
  const tick = (element) => {
    if (!element.isConnected) return;
    const left = Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000));
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    const seconds = String(left % 60).padStart(2, "0");
    element.dataset.left = hours > 0 ? `${hours} h ${minutes} min` : `${minutes}:${seconds}`;
    element.ariaLabel = `${element.dataset.left} left`;
    element.classList.toggle("urgent", left <= 10);
    setTimeout(tick, 250, element);
  };
  return h("span.countdown", { key: deadline, role: "timer", mount: tick });
}
