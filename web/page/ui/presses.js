// One press, one effect: a held key or a double tap is one press, whatever comes to lie under it.

/** Milliseconds within which a press on the same spot is the same press. */
const DOUBLE_TAP = 450;
const SAME_SPOT = 16;

/** A control that is meant to be pressed again and again has `data-repeats`. */
export function ignoreRepeatedPresses() {
  let last = { time: Number.NEGATIVE_INFINITY, x: 0, y: 0, keyed: false };

  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  /** @param {Event} event @param {{x: number, y: number, keyed: boolean}} spot */
  const isRepeat = ({ timeStamp }, { x, y, keyed }) =>
    timeStamp - last.time < DOUBLE_TAP &&
    keyed === last.keyed &&
    Math.hypot(x - last.x, y - last.y) < SAME_SPOT;
  /** @param {Event} event @param {{x: number, y: number, keyed: boolean}} spot */
  const press = (event, spot) => {
    const control =
      event.target instanceof Element && event.target.closest("button, a, [role=button]");
    if (isRepeat(event, spot)) swallow(event);
    else if (control && !control.closest("[data-repeats]"))
      last = { ...spot, time: event.timeStamp };
  };
  const capture = { capture: true };
  addEventListener("input", () => Object.assign(last, { time: Number.NEGATIVE_INFINITY }), capture);

  // A click with no `detail` comes from a key, which is dealt with below.
  addEventListener(
    "click",
    (event) => event.detail > 0 && press(event, { x: event.x, y: event.y, keyed: false }),
    capture,
  );
  addEventListener(
    "keydown",
    (event) => {
      const typing =
        event.target instanceof HTMLTextAreaElement ||
        (event.target instanceof HTMLInputElement && event.key === " ");
      // Moving the focus makes the next press a new one.
      if (event.key !== "Enter" && event.key !== " ") last.time = Number.NEGATIVE_INFINITY;
      else if (typing) return;
      else if (event.repeat) swallow(event);
      else press(event, { x: 0, y: 0, keyed: true });
    },
    capture,
  );
}
