// What every screen has: a dialog, a notice, a connection, and one write at a time.

import { Refused } from "../api/client.js";

/** @import { Child } from "#types" */
/** @typedef {{heading: string, text: string, verb: string, work: () => Promise<unknown>}} Question */

export class Screen {
  /** @type {(() => Child) | undefined} */
  dialog;
  /** Asked over the dialog, before something that cannot be undone. @type {Question | undefined} */
  question;
  /** The latest refusal. @type {Refused | undefined} */
  refusal;
  /** Word that something was done, where nothing else shows it. */
  news = "";
  live = false;
  writing = false;

  /** @param {() => void} paint */
  constructor(paint) {
    this.paint = paint;
  }

  /** @param {Partial<this>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.paint();
  }

  /** Opens a dialog, or with nothing closes it. @param {() => Child} [dialog] */
  show(dialog) {
    this.dialog = dialog;
    this.tell("");
  }

  /** @param {string} news */
  tell(news) {
    this.news = news;
    this.refusal = undefined;
    this.paint();
  }

  /** @param {Question} [question] */
  ask(question) {
    this.question = question;
    this.tell("");
  }

  /** @param {boolean} live */
  onConnection(live) {
    this.live = live;
    if (live && this.refusal?.unsettled)
      this.tell("The connection is back. This is how things stand.");
    this.paint();
  }

  /** Shows a refusal, and says whether there was none. @param {() => Promise<unknown>} work */
  async attempt(work) {
    try {
      await work();
      return true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.refusal = error;
      return false;
    } finally {
      this.paint();
    }
  }

  /** Attempts a write, unless one is under way. @param {() => Promise<unknown>} work */
  async once(work) {
    if (this.writing) return false;
    this.writing = true;
    this.tell("");
    return this.attempt(work).finally(() => {
      this.writing = false;
    });
  }

  /** Goes to another screen. It never resolves, so a write that ends with it is this screen's last. @param {string} link */
  go(link) {
    location.assign(link);
    return new Promise(() => {});
  }

  /** As `once`, and then closes the dialog. @param {() => Promise<unknown>} work */
  finish(work) {
    const { dialog } = this;
    return this.once(async () => {
      await work();
      if (this.dialog === dialog) this.dialog = undefined;
    });
  }
}
