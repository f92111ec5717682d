// A slider through every version of the fight. Nothing around it changes size as it moves.

import { button, withValue } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { undo } from "./tools.js";

/** @import { Session } from "#types" */

/** @param {Session} session */
export function history(session) {
  const { view, past, wanted } = session;
  const oninput = withValue((version) => session.rewind(Number(version)));
  const slider = h("input", {
    type: "range",
    min: 1,
    max: view.version,
    value: wanted ?? view.version,
    oninput,
  });
  const goBack = () =>
    session.ask({
      heading: "Go back to this moment?",
      text: "The fight returns to it for everyone. What came after stays in the history.",
      verb: "Go back",
      work: () => undo(session, { to: past?.version }).then(() => session.rewind()),
    });
  return h(
    "div.history",
    {},
    h("label", {}, "History", slider),
    session.directs && button("Undo to here", goBack, "", { disabled: !past }),
  );
}
