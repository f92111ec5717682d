// A typed client for Fray. docs/client.md in the repository is its manual.

export { Campaign } from "./campaign.js";
export type { ClientOptions, WriteOptions } from "./connection.js";
export { applyEntry } from "./core/view.js";
export { Encounter } from "./encounter.js";
export type { Following, FollowOptions } from "./follow.js";
export { Fray } from "./fray.js";
export type { components, operations, paths } from "./generated/schema.js";
export * as hex from "./hex.js";
export { FrayError, isProblem, type ProblemCode } from "./problem.js";
export type * from "./types.js";
