// The wire types, by ruleset. All are read off the generated paths, so a new game needs no edit here.

import type { components, paths } from "./generated/schema.js";

type Games<Path> = Path extends `/v1/${infer Game}/catalog` ? Game : never;

/** A game's id, such as `"shattered-wilds"`. */
export type Ruleset = Games<keyof paths>;

type Json<Body> = Body extends { content: infer Content } ? Content[keyof Content] : never;
type Success<Responses> = Json<Responses[keyof Responses & (200 | 201)]>;
type Method = "get" | "post" | "patch";

// `as Game` makes the compiler work out each game, so that generic code sees the fields they share.

/** What a route answers with, in one game or any of several. */
type Answer<R extends Ruleset, Verb extends Method, Path extends string> = {
  [Game in Ruleset as Game]: paths[`/v1/${Game}${Path}` & keyof paths][Verb] extends {
    responses: infer All;
  }
    ? Success<All>
    : never;
}[R];

/** What a route takes. */
type Body<R extends Ruleset, Verb extends Method, Path extends string> = {
  [Game in Ruleset as Game]: paths[`/v1/${Game}${Path}` & keyof paths][Verb] extends {
    requestBody?: infer Sent;
  }
    ? Json<Sent>
    : never;
}[R];

type E = "/encounters/{id}";
type C = "/campaigns/{id}";
type Schemas = components["schemas"];

export type Catalog<R extends Ruleset = Ruleset> = Answer<R, "get", "/catalog">;
export type Character<R extends Ruleset = Ruleset> = Answer<R, "post", "/characters">;
export type CharacterPage<R extends Ruleset = Ruleset> = Answer<R, "get", "/characters">;
export type View<R extends Ruleset = Ruleset> = Answer<R, "get", E>;
export type Entry<R extends Ruleset = Ruleset> = Answer<R, "post", `${E}/actions`>;
export type Options<R extends Ruleset = Ruleset> = Answer<R, "get", `${E}/options`>;
export type Preview<R extends Ruleset = Ruleset> = Answer<R, "post", `${E}/preview`>;
export type Simulation<R extends Ruleset = Ruleset> = Answer<R, "post", "/simulations">;
export type Export = Schemas["Export"];
/** A seat at a table, without its secret. */
export type Token = Schemas["Token"];
/** A seat with its secret. */
export type IssuedToken = Schemas["IssuedToken"];

export type NewCharacter<R extends Ruleset = Ruleset> = Body<R, "post", "/characters">;
export type CharacterPatch<R extends Ruleset = Ruleset> = Body<R, "patch", "/characters/{id}">;
export type Setup<R extends Ruleset = Ruleset> = Body<R, "post", "/encounters">;
export type EncounterPatch<R extends Ruleset = Ruleset> = Body<R, "patch", E>;
export type Submission<R extends Ruleset = Ruleset> = Body<R, "post", `${E}/actions`>;
export type NewCombatant<R extends Ruleset = Ruleset> = Body<R, "post", `${E}/combatants`>;
export type CombatantPatch<R extends Ruleset = Ruleset> = Body<R, "patch", `${E}/combatants/{cid}`>;
export type NewSimulation<R extends Ruleset = Ruleset> = Body<R, "post", "/simulations">;
export type Undo = Schemas["Undo"];
export type NewToken = Schemas["NewToken"];
export type TokenPatch = Schemas["TokenPatch"];

/** A union that narrows by `type`. */
export type Action<R extends Ruleset = Ruleset> = Submission<R>["action"];
/** A union that narrows by `type`. */
export type FightEvent<R extends Ruleset = Ruleset> = Entry<R>["events"][number];
export type Combatant<R extends Ruleset = Ruleset> = View<R>["combatants"][number];
export type Prompt<R extends Ruleset = Ruleset> = View<R>["prompts"][number];
export type Sheet<R extends Ruleset = Ruleset> = Character<R>["sheet"];

export type CampaignDetails<R extends Ruleset = Ruleset> = Answer<R, "get", C>;
export type NewCampaign<R extends Ruleset = Ruleset> = Body<R, "post", "/campaigns">;
export type CampaignPatch<R extends Ruleset = Ruleset> = Body<R, "patch", C>;
export type CampaignUsage = Answer<Ruleset, "get", `${C}/usage`>;
export type CampaignExport = Schemas["CampaignExport"];
export type Member = Schemas["Member"];
/** A member with its token. */
export type IssuedMember = Schemas["IssuedMember"];
export type NewMember = Schemas["NewMember"];
export type MemberPatch = Schemas["MemberPatch"];
export type Webhook = Schemas["Webhook"];
/** A webhook with its secret. */
export type IssuedWebhook = Schemas["IssuedWebhook"];
export type NewWebhook = Schemas["NewWebhook"];
export type Delivery = Answer<Ruleset, "post", `${C}/webhooks/{wid}/test`>;
export type Notice = Schemas["Notice"];
export type FeedPage = Schemas["FeedPage"];
export type Identity = Schemas["Identity"];
export type EncounterPage = Schemas["EncounterPage"];
export type EncounterQuery = NonNullable<paths["/v1/encounters"]["get"]["parameters"]["query"]>;
export type PartySave = Body<Ruleset, "post", `${E}/save`>;
export type SavedParty<R extends Ruleset = Ruleset> = Answer<R, "post", `${E}/save`>;
export type Rest<R extends Ruleset = Ruleset> = Body<R, "post", "/characters/{id}/rest">;
export type Rested<R extends Ruleset = Ruleset> = Answer<R, "post", "/characters/{id}/rest">;
/** What odds take others to answer. */
export type Assume = "default" | "likely";

export type Problem = Schemas["Problem"];
