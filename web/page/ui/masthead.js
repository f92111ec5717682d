// The top of a screen, which always shows whether it is connected.

import { h } from "./dom.js";
import { themeButton } from "./theme.js";

/** @import { Child, Screen } from "#types" */

/** @param {Screen} screen @param {{name: string, about: string, up: string, upLabel: string}} titles @param {Child} [tools] */
export function masthead({ live }, { name, about, up, upLabel }, tools) {
  const logo = h("img", { src: "page/icon.svg", alt: "", width: 30, height: 30 });
  return h(
    "header.masthead",
    {},
    h("a.home", { href: up, "aria-label": upLabel, title: upLabel }, logo),
    h(
      "div.titles",
      {},
      h("h1", {}, name),
      h(
        "p",
        {},
        h("span.link", { class: { live }, role: "status" }, live ? "Live" : "Connecting…"),
        ` · ${about}`,
      ),
    ),
    tools,
    themeButton(),
  );
}
