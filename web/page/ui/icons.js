// Line icons, on a grid of 16.

import { h } from "./dom.js";

const PATHS = {
  bolt: "M9 2L3.5 9H8l-1 5 5.5-7H8z",
  close: "M4 4l8 8M12 4l-8 8",
  edit: "M3 13l.7-3L11 2.7l2.3 2.3L6 12.3zM9.5 4.2l2.3 2.3",
  invite: "M6.5 8a2.5 2.5 0 100-5 2.5 2.5 0 000 5zM2 13.5c.5-4.5 8.5-4.5 9 0M13 5v4M11 7h4",
  harm: "M8 2.5c2 3 4 4.8 4 7a4 4 0 01-8 0c0-2.2 2-4 4-7z",
  down: "M4 6l4 4 4-4",
  up: "M4 10l4-4 4 4",
  minus: "M3.5 8h9",
  more: "M8 3.5v.1M8 8v.1M8 12.5v.1",
  orders: "M3 4.5h10M3 8h10M3 11.5h10",
  plus: "M3.5 8h9M8 3.5v9",
  theme: "M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7H6",
};

/** @param {keyof typeof PATHS} name */
export const icon = (name) =>
  h(
    `svg.icon.${name}`,
    { viewBox: "0 0 16 16", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  );
