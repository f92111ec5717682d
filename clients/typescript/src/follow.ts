// A view that stays current: it resumes after any break, and misses or repeats no entry.

import { isProblem } from "./problem.js";
import { Prompter, type PromptHandler, type TurnHandler } from "./prompts.js";
import { backoff, isPassing, sleep } from "./retry.js";
import type { Entry, Ruleset, Submission, View } from "./types.js";
import { applyEntry } from "./view.js";

export interface FollowOptions<R extends Ruleset> {
  /** A version that was seen before, from 1 up. The first view is then that one, and no later entry is missed. */
  after?: number;
  /** Called with the first view and each later one. */
  onView?: (view: View<R>) => void;
  /** Called once for each entry after the first view, in order, with the view that it leads to. */
  onEntry?: (entry: Entry<R>, view: View<R>) => void;
  /** Called once for each prompt that this seat may answer. A submission that it returns is sent. */
  onPrompt?: PromptHandler<R>;
  /** Called once for each version at which this seat is to act. A submission that it returns is sent. */
  onTurn?: TurnHandler<R>;
  /** Called when the stream opens, and when it is lost. */
  onConnection?: (connected: boolean) => void;
  /** Gets what a callback throws, and the refusal of an answer. The default is `console.error`. */
  onError?: (error: unknown) => void;
  /** After how many milliseconds without a byte to connect again. The default is 45,000. */
  silence?: number;
  /** Another way to `stop`. */
  signal?: AbortSignal;
}

export interface Following<R extends Ruleset> {
  /** The latest view. */
  readonly view: View<R>;
  /** Resolves after `stop`. Rejects if the token is revoked or the encounter deleted. */
  readonly done: Promise<void>;
  stop(): void;
}

/** The part of an encounter that following needs. */
interface Source<R extends Ruleset> {
  view(signal: AbortSignal, version?: number): Promise<View<R>>;
  stream(after: number, signal: AbortSignal): Promise<AsyncIterable<Entry<R>>>;
  submit(submission: Submission<R>): Promise<unknown>;
}

export async function follow<R extends Ruleset>(
  source: Source<R>,
  options: FollowOptions<R>,
): Promise<Following<R>> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  const follower = new Follower(source, options, signal, await source.view(signal, options.after));
  return {
    get view() {
      return follower.view;
    },
    done: follower.run(),
    stop: () => stopping.abort(),
  };
}

class Follower<R extends Ruleset> {
  readonly #prompter: Prompter<R>;
  readonly #report: (error: unknown) => void;
  #failures = 0;

  constructor(
    private readonly source: Source<R>,
    private readonly options: FollowOptions<R>,
    private readonly signal: AbortSignal,
    public view: View<R>,
  ) {
    this.#report = options.onError ?? console.error;
    this.#prompter = new Prompter(options, source.submit, this.#report);
  }

  async run(): Promise<void> {
    for (let first = true; !this.signal.aborted; first = false) {
      try {
        if (!first) await sleep(backoff(this.#failures++), this.signal);
        // A seat's rights can change without an entry, so each connection starts from a fresh view.
        const isLatest = first && this.options.after === undefined;
        await this.#listen(isLatest ? this.view : await this.source.view(this.signal));
      } catch (error) {
        if (isProblem(error) && error.status < 500 && !isPassing(error.status)) {
          this.#prompter.closeAllBut([]);
          throw error;
        }
      }
    }
    this.#prompter.closeAllBut([]);
  }

  async #listen(latest: View<R>): Promise<void> {
    if (latest.version <= this.view.version) this.#show(latest, true);
    else if (this.view.version === this.options.after) this.#show(this.view, false);
    const entries = await this.source.stream(this.view.version, this.signal);
    this.#tell(this.options.onConnection, true);
    const openedAt = Date.now();
    try {
      for await (const entry of entries) {
        if (this.signal.aborted) return;
        const view = entry.version === latest.version ? latest : applyEntry(this.view, entry);
        // Prompts in the entries that were missed may have closed since.
        this.#show(view, entry.version >= latest.version, entry);
      }
    } finally {
      // A stream that is cut at once does not count as recovery.
      if (Date.now() - openedAt > 1000) this.#failures = 0;
      this.#tell(this.options.onConnection, false);
    }
  }

  #show(view: View<R>, isCurrent: boolean, entry?: Entry<R>): void {
    this.view = view;
    if (entry) this.#tell(this.options.onEntry, entry, view);
    this.#tell(this.options.onView, view);
    if (isCurrent) this.#prompter.update(view);
  }

  /** A fault in the application must not pass for a lost connection. */
  #tell<Arguments extends unknown[]>(
    callback: ((...all: Arguments) => void) | undefined,
    ...all: Arguments
  ): void {
    try {
      callback?.(...all);
    } catch (error) {
      this.#report(error);
    }
  }
}
