// What the server key shows and does, outside any campaign.

import { Client } from "../api/client.js";
import { rememberKey } from "../api/key.js";
import { linkTo } from "../api/link.js";
import { FightList } from "./fights.js";
import { Screen } from "./screen.js";

/** @import { Catalog, Identity, Schemas, View } from "#types" */

export class Lobby extends Screen {
  /** @type {Schemas["RulesetInfo"][]} */
  games = [];
  /** @type {Schemas["CampaignSummary"][]} */
  campaigns = [];
  /** The default campaign's, once the key is known. @type {FightList | undefined} */
  fights;
  #api = new Client("");

  /** @param {string} key @param {boolean} [lasting] Left out for a key that is already kept. */
  unlock(key, lasting) {
    return this.once(async () => {
      this.#api = new Client(key).under("v1");
      /** @type {Identity} */
      const me = await this.#api.get("/me");
      if (me.kind !== "key") return location.assign(linkTo({ token: key }));
      if (lasting !== undefined) rememberKey(key, lasting);
      const fights = new FightList(this.#api);
      [this.games, this.campaigns] = await Promise.all([
        this.#api.all("rulesets"),
        this.#api.all("campaigns"),
        fights.read(),
      ]);
      this.fights = fights;
    });
  }

  lock() {
    rememberKey();
    this.fights = undefined;
    this.paint();
  }

  /** Makes a campaign and its first GM, and goes there. @param {string} ruleset @param {string} name @param {string} gm */
  found(ruleset, name, gm) {
    return this.#leave(async () => {
      const campaigns = this.#api.under(ruleset, "campaigns");
      /** @type {{id: string}} */
      const { id } = await campaigns.write("POST", "", { name });
      this.campaigns = await this.#api.all("campaigns");
      /** @type {Schemas["IssuedMember"]} */
      const { token } = await campaigns
        .under(id)
        .write("POST", "/members", { name: gm, role: "gm" });
      return linkTo({ token });
    });
  }

  /** @param {string} ruleset @param {boolean} automatic */
  startExample(ruleset, automatic) {
    return this.#leave(async () => {
      /** @type {Catalog} */
      const { example } = await this.#api.under(ruleset).get("/catalog");
      for (const combatant of example.combatants ?? [])
        combatant.automatic = automatic && combatant.side === "foes";
      /** @type {View} */
      const { id } = await this.#api.under(ruleset).write("POST", "/encounters", example);
      return linkTo({ ruleset, encounter: id });
    });
  }

  /** @param {() => Promise<string>} work Gives the link to go to. */
  #leave(work) {
    return this.once(async () => this.go(await work()));
  }
}
