// The page's types. Those of the wire are generated from openapi/openapi.json.

import type { components } from "../clients/typescript/src/generated/schema.js";
import type { Options } from "../clients/typescript/src/types.js";

export type * from "../clients/typescript/src/types.js";
export type { Game } from "./page/api/game.js";
export type { Home } from "./page/state/home.js";
export type { Screen } from "./page/state/screen.js";
export type { Session } from "./page/state/session.js";
export type { Child, Tag } from "./page/ui/dom.js";

export type Schemas = components["schemas"];
export type Offer = Options["options"][number];
export type Choice = Schemas["Choice"];
export type Cost = Schemas["Cost"];
export type Hex = Schemas["WildsHex"];

/** A place on the board that the chosen move can reach. */
export interface Destination {
  choice: Choice;
  /** The move, with this place swapped in. */
  offer: Offer;
}

/** A schema, or a value that only its schema describes. */
// biome-ignore lint/suspicious/noExplicitAny: forms are drawn from schemas that are read at run time.
export type Json = any;

/** What pressing a place on the board does, in place of moving there. */
export interface BoardTool {
  name: "pick" | "place" | "paint" | "door";
  press(place: Json): unknown;
  hint?: string;
  brush?: number;
  cancel?: () => void;
}
