// One member's sight of a campaign, kept current by its feed.

import { Game } from "../api/game.js";
import { linkWithin, readLink } from "../api/link.js";
import { openStream } from "../api/stream.js";
import { backoff, isFinal, sleep } from "../core/retry.js";
import { FightList } from "./fights.js";
import { Screen } from "./screen.js";

/** @import { Character, Identity, Schemas } from "#types" */
/** @import { Client } from "../api/client.js" */

/** A busy fight sends many notices, and each reading is several requests. */
const BETWEEN_READINGS = 1000;

export class Home extends Screen {
  /** @type {Character[]} */
  characters = [];
  /** @type {Schemas["Member"][]} */
  members = [];
  /** @type {Schemas["Webhook"][]} */
  webhooks = [];
  tab = readLink().tab ?? "fights";
  #reading = false;
  #stale = false;

  /** @param {Client} client @param {Identity} me @param {string} ruleset @param {() => void} paint */
  static async open(client, me, ruleset, paint) {
    const own = client.under("v1", ruleset, "campaigns", String(me.campaign));
    const [game, campaign] = await Promise.all([Game.load(ruleset), own.get()]);
    const home = new Home(client, own, me, game, campaign, paint);
    await home.read();
    return home;
  }

  /**
   * @param {Client} client @param {Client} own At the campaign. @param {Identity} me @param {Game} game
   * @param {Schemas["WildsCampaign"]} campaign @param {() => void} paint
   */
  constructor(client, own, me, game, campaign, paint) {
    super(paint);
    this.api = client.under("v1", game.id);
    this.own = own;
    this.me = me;
    this.game = game;
    this.campaign = campaign;
    this.fights = new FightList(client.under("v1"));
  }

  get isGm() {
    return this.me.role === "gm";
  }

  /** @param {string} tab */
  turnTo(tab) {
    this.tab = tab;
    history.replaceState(null, "", linkWithin({ tab }));
    this.tell("");
    this.attempt(() => this.read());
  }

  async read() {
    [this.campaign, this.characters, this.members, this.webhooks] = await Promise.all([
      this.own.get(),
      this.me.role === "spectator" ? [] : this.api.all("characters"),
      this.isGm ? this.own.all("members") : [],
      this.isGm ? this.own.all("webhooks") : [],
      this.fights.read(),
    ]);
  }

  /** Writes, reads what came of it, and closes the dialog. @param {() => Promise<unknown>} work */
  change(work) {
    return this.finish(() => work().finally(() => this.read()));
  }

  /** Rejects once the member or the campaign is gone. */
  async follow() {
    for (let failures = 0; ; failures++) {
      try {
        const notices = await openStream(this.own, "/feed/stream");
        this.onConnection(true);
        if (failures > 0) this.#readSoon();
        failures = 0;
        for await (const _ of notices) this.#readSoon();
      } catch (error) {
        if (isFinal(error)) throw error;
      }
      this.onConnection(false);
      await sleep(backoff(failures + 2));
    }
  }

  async #readSoon() {
    this.#stale = true;
    if (this.#reading) return;
    this.#reading = true;
    while (this.#stale) {
      this.#stale = false;
      // The stream says so if something is wrong.
      await this.read().catch(() => {});
      this.paint();
      await sleep(BETWEEN_READINGS);
    }
    this.#reading = false;
  }
}
