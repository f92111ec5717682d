// One seat at one fight: what the server has said, and what the person has picked.

import { Refused } from "../api/client.js";
import { Game } from "../api/game.js";
import { same } from "../api/revising.js";
import { openStream } from "../api/stream.js";
import { Follower } from "../core/follower.js";
import { backoff, isFinal, sleep } from "../core/retry.js";
import { Previews } from "./previews.js";
import { Screen } from "./screen.js";

/** @import { BoardTool, Character, Child, Entry, Identity, Json, Options, Submission, View } from "#types" */
/** @import { Client } from "../api/client.js" */

const LOG_PAGE = 200;

export class Session extends Screen {
  /** The latest entries, oldest first. @type {Entry[]} */
  entries = [];
  /** @type {Options} */
  options = { version: 0, options: [], unavailable: [] };
  /** An earlier version, while the history is being looked at. @type {View | undefined} */
  past;
  /** Where the history's slider is, which `past` catches up with. @type {number | undefined} */
  wanted;
  /** Ids of combatants, and the type of a move. @type {{actor?: string, target?: string, move?: string}} */
  picked = {};
  /** What pressing the board does, if not play. @type {BoardTool | undefined} */
  tool;
  /** What the open dialog would do, for the board to show. @type {{actor?: string | null, path?: Json[], caught?: string[] | null}} */
  sketch = {};
  /** Places that are painted and yet to be sent, by their keys. @type {Map<string, Json>} */
  strokes = new Map();
  lastStroke = 0;
  /** The party, if this page has saved it since the last entry. @type {Character[] | undefined} */
  saved;
  /** A phone starts closer in, so that a hex is big enough for a finger. */
  zoom = innerWidth < 720 ? 1.5 : 1;
  /** Whether the open dialog is still of use. @type {(() => boolean) | undefined} */
  #stillFits;
  #listing = false;
  #rewinding = false;
  #follower;

  /** @param {Client} client @param {Identity} me @param {string} ruleset @param {string} encounter @param {() => void} paint */
  static async join(client, me, ruleset, encounter, paint) {
    const own = client.under("v1", ruleset, "encounters", encounter);
    const [view, game] = await Promise.all([own.get(), Game.load(ruleset)]);
    const session = new Session(own, client.under("v1", game.id), me, view, game, paint);
    await session.readEarlier();
    return session;
  }

  /**
   * @param {Client} client At the encounter. @param {Client} api At the game. @param {Identity} me
   * @param {View} view @param {Game} game @param {() => void} paint
   */
  constructor(client, api, me, view, game, paint) {
    super(paint);
    this.client = client;
    this.api = api;
    this.me = me;
    this.view = view;
    this.game = game;
    this.catalog = game.catalog;
    this.previews = new Previews(client, paint);
    this.#follower = new Follower(
      {
        read: () => client.get(),
        stream: (after) => openStream(client, `/stream?after=${after}`),
        show: (view, _, /** @type {Entry | undefined} */ entry) => this.#take(view, entry),
        onConnection: (live) => this.onConnection(live),
      },
      view,
    );
  }

  /** The version on show. */
  get shown() {
    return this.past ?? this.view;
  }

  get isGm() {
    return this.view.you.role === "gm";
  }

  get directs() {
    return this.isGm && !this.view.you.read_only;
  }

  /** Whether the credential reaches past this fight, to characters and the simulator. */
  get inCampaign() {
    return this.me.kind !== "token";
  }

  /** Whether the buttons on show are about to be replaced. */
  get busy() {
    return this.writing || this.strokes.size > 0 || this.options.version !== this.view.version;
  }

  /** @param {string | null | undefined} id */
  find(id) {
    return this.shown.combatants.find((combatant) => combatant.id === id);
  }

  /** @param {string | null | undefined} id */
  nameOf(id) {
    return this.find(id)?.name ?? "Someone";
  }

  /** @param {Session["picked"]} picks */
  pick(picks) {
    this.picked = { ...this.picked, ...picks };
    this.paint();
  }

  /** @override @param {() => Child} [dialog] @param {() => boolean} [stillFits] Closes it once this is false. */
  show(dialog, stillFits) {
    this.#stillFits = stillFits;
    super.show(dialog);
  }

  /** Sets the dialog aside until a place on the board is pressed. @param {(place: Json) => void} done */
  pickPlace(done) {
    const before = this.tool;
    /** @param {Json} [place] */
    const press = (place) => {
      this.tool = before;
      if (place) done(place);
      this.paint();
    };
    this.tool = { name: "pick", hint: "Press a place on the board.", press, cancel: () => press() };
    this.paint();
    document.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  }

  follow() {
    return this.#follower.run();
  }

  /**
   * Sends a submission. It names the prompt or else the version on show, so it can never take effect
   * a second time, or in a fight that this page has yet to see.
   * @param {Submission} submission
   */
  send(submission) {
    const version = submission.prompt ? undefined : this.view.version;
    return this.write("POST", "/actions", { ...submission, version });
  }

  /** Sends it and closes the dialog, unless a write is under way. @param {Submission} submission */
  submit(submission) {
    return this.finish(() => this.send(submission));
  }

  /** Writes an entry, and shows the fight as it then is. @param {string} method @param {string} path @param {unknown} [body] */
  async write(method, path, body) {
    try {
      /** @type {Entry} */
      const entry = await this.client.write(method, path, body);
      if (entry.version > this.view.version + 1) await this.#catchUp();
      else this.#follower.take(entry);
    } catch (error) {
      if (!(error instanceof Refused && error.status === 409)) throw error;
      await this.#catchUp();
      if (error.code !== "stale_version") throw error;
      const detail = "The fight had moved on, so nothing was done. This is how it stands now.";
      throw new Refused({ status: error.status, detail });
    }
  }

  /** Reads what the stream has yet to bring. */
  async #catchUp() {
    for (let latest = Number.POSITIVE_INFINITY; this.view.version < latest; ) {
      /** @type {{entries: Entry[], version: number}} */
      const page = await this.client.get(`/events?after=${this.view.version}`);
      for (const entry of page.entries) this.#follower.take(entry);
      latest = Math.min(latest, page.version);
    }
  }

  /** Puts one more page in front of the entries. */
  async readEarlier() {
    const last = (this.entries[0]?.version ?? this.view.version + 1) - 1;
    /** @type {Entry[]} */
    const earlier = [];
    for (let after = Math.max(0, last - LOG_PAGE); after < last; ) {
      /** @type {{entries: Entry[]}} */
      const page = await this.client.get(`/events?after=${after}&limit=${last - after}`);
      earlier.push(...page.entries);
      after = page.entries.at(-1)?.version ?? last;
    }
    const first = this.entries[0]?.version ?? Number.POSITIVE_INFINITY;
    this.entries.unshift(...earlier.filter((entry) => entry.version < first));
  }

  /** Shows the fight at a version, or with none as it is. @param {number} [version] */
  async rewind(version) {
    this.wanted = version === this.view.version ? undefined : version;
    if (this.#rewinding) return;
    this.#rewinding = true;
    await this.attempt(async () => {
      while (this.wanted !== this.past?.version) {
        this.past = this.wanted ? await this.client.get(`?version=${this.wanted}`) : undefined;
        this.paint();
      }
    });
    this.#rewinding = false;
  }

  /** @param {View} view @param {Entry} [entry] What led to it. */
  #take(view, entry) {
    const reseated = !entry && !same(view.you, this.view.you);
    if (!same(view.turn, this.view.turn)) this.picked = {};
    if (view.status !== this.view.status) this.tool = undefined;
    this.view = view;
    if (entry) this.entries.push(entry);
    if (entry || reseated) {
      this.previews.forget();
      this.saved = undefined;
    }
    if (reseated) {
      // Another seat sees other things, so all that was read for the old one is read again.
      Object.assign(this, { entries: [], past: undefined, wanted: undefined, dialog: undefined });
      this.attempt(() => this.readEarlier());
    }
    if (this.dialog && this.#stillFits?.() === false) {
      if (this.tool?.name === "pick") this.tool.cancel?.();
      this.dialog = undefined;
      if (!this.writing) this.tell("That chance has passed.");
    }
    this.#listOptions();
    this.paint();
  }

  /** One request at a time, however fast entries come. */
  async #listOptions() {
    if (this.#listing) return;
    this.#listing = true;
    for (let failures = 0, listed; listed !== this.view; ) {
      const { view } = this;
      try {
        this.options = await this.client.get("/options");
        if (this.options.version > this.view.version && !this.live) await this.#catchUp();
        listed = view;
      } catch (error) {
        // The stream says so if the seat is gone.
        if (isFinal(error)) break;
        await sleep(backoff(failures++));
      }
      this.paint();
    }
    this.#listing = false;
  }
}
