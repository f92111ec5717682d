// A view that stays current: it resumes after any break, and misses or repeats no entry.

import { backoff, isFinal, sleep } from "./retry.js";
import { applyEntry } from "./view.js";

/** @import { Entry, View } from "../types.js" */

/**
 * @template V, E
 * @typedef {object} Ends Where a follower reads, and whom it tells.
 * @property {() => Promise<V>} read Gets the latest view.
 * @property {(after: number) => Promise<AsyncIterable<E>>} stream
 * @property {(view: V, isCurrent: boolean, entry?: E) => void} show
 * @property {(connected: boolean) => void} onConnection
 */

/** @template {View} V @template {Entry} E */
export class Follower {
  #failures = 0;

  /**
   * @param {Ends<V, E>} ends @param {V} view
   * @param {number} [resumed] The version of `view`, if that may not be the latest.
   */
  constructor(ends, view, resumed) {
    this.ends = ends;
    this.view = view;
    this.resumed = resumed;
  }

  /** Follows until `signal` aborts. Rejects once the seat or the encounter is gone. @param {AbortSignal} [signal] */
  async run(signal) {
    for (let first = true; !signal?.aborted; first = false) {
      try {
        if (!first) await sleep(backoff(this.#failures++), signal);
        // A seat's rights can change without an entry, so each connection starts from a fresh view.
        const isLatest = first && this.resumed === undefined;
        await this.#listen(isLatest ? this.view : await this.ends.read(), signal);
      } catch (error) {
        if (isFinal(error)) throw error;
      }
    }
  }

  /**
   * Takes an entry from the stream or from elsewhere, such as a write's answer. The first copy counts.
   * @param {E} entry @param {V} [latest] A view that is known to lie ahead.
   */
  take(entry, latest = this.view) {
    if (entry.version <= this.view.version) return;
    this.view = entry.version === latest.version ? latest : applyEntry(this.view, entry);
    // Prompts in the entries that were missed may have closed since.
    this.ends.show(this.view, entry.version >= latest.version, entry);
  }

  /** @param {V} latest @param {AbortSignal} [signal] */
  async #listen(latest, signal) {
    if (latest.version === this.view.version) {
      this.view = latest;
      this.ends.show(latest, true);
    } else if (this.view.version === this.resumed) this.ends.show(this.view, false);
    const entries = await this.ends.stream(this.view.version);
    this.ends.onConnection(true);
    const openedAt = Date.now();
    try {
      for await (const entry of entries) {
        if (signal?.aborted) return;
        this.take(entry, latest);
      }
    } finally {
      // A stream that is cut at once does not count as recovery.
      if (Date.now() - openedAt > 1000) this.#failures = 0;
      this.ends.onConnection(false);
    }
  }
}
