// Previews of what is on show, fetched one at a time so that they never crowd out an action.

import { sleep } from "../core/retry.js";

/** @import { Preview, Submission } from "#types" */
/** @import { Client } from "../api/client.js" */

/** How much a preview works out. Each takes longer than the one before. */
const DEPTHS = {
  verdict: "odds=false",
  odds: "assume=likely",
  defenses: "assume=likely&defenses=true",
};

/** @param {Submission} submission @param {keyof typeof DEPTHS} depth */
const keyOf = (submission, depth) => JSON.stringify([`/preview?${DEPTHS[depth]}`, submission]);

export class Previews {
  /** By request; null for one that could not be had. @type {Map<string, Preview | null>} */
  #known = new Map();
  /** What the latest painting asked for, in its order. @type {Map<string, keyof typeof DEPTHS>} */
  #wanted = new Map();
  #fetching = false;

  /** @param {Client} client @param {() => void} paint */
  constructor(client, paint) {
    this.client = client;
    this.paint = paint;
  }

  /**
   * The preview if it is here, and null if there will be none. Otherwise the page is painted again when it comes.
   * @param {Submission} submission @param {keyof typeof DEPTHS} depth
   */
  of(submission, depth) {
    const key = keyOf(submission, depth);
    if (!this.#known.has(key)) {
      this.#wanted.set(key, depth);
      this.#fetchWanted();
    }
    return this.#known.get(key);
  }

  /** The verdict, ahead of the queue. @param {Submission} submission */
  async verdict(submission) {
    const key = keyOf(submission, "verdict");
    return this.#known.get(key) ?? this.#fetch(key);
  }

  /** Called before each painting, so that a button that has gone is not waited for. */
  clearQueue() {
    this.#wanted.clear();
  }

  /** Called when the fight moves on. */
  forget() {
    this.#known = new Map();
    this.clearQueue();
  }

  /** @param {string} key */
  async #fetch(key) {
    // An answer that outlives its version lands in a map that nobody reads.
    const known = this.#known;
    const [path, submission] = JSON.parse(key);
    /** @type {Preview | null} */
    const preview = await this.client
      .ask(path, submission)
      .catch(({ status, message, code, pointer }) =>
        // A button works without its odds, but a form must say what is wrong with it.
        [400, 403, 422].includes(status)
          ? refused({ status, detail: message, code, pointer })
          : null,
      );
    known.set(key, preview);
    return preview;
  }

  /** Verdicts are quick and hold the warnings, so they go first. */
  #next() {
    const wanted = [...this.#wanted];
    return (wanted.find(([, depth]) => depth === "verdict") ?? wanted[0])?.[0];
  }

  async #fetchWanted() {
    if (this.#fetching) return;
    this.#fetching = true;
    for (let key = this.#next(); key; key = this.#next()) {
      await this.#fetch(key);
      this.#wanted.delete(key);
      this.paint();
      // The painting puts what is wanted next at the head of the queue.
      await sleep(0);
    }
    this.#fetching = false;
  }
}

/** @param {Omit<import("#types").Problem, "type" | "title">} problem @returns {Preview} */
function refused(problem) {
  const lists = {
    odds: [],
    checks: [],
    rolls: [],
    expected: [],
    interrupts: [],
    assumed: [],
    defenses: [],
  };
  return { ...lists, legal: false, cost: {}, problem: { type: "", title: "", ...problem } };
}
