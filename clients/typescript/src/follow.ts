// Following an encounter, with an application's callbacks.

import { Follower } from "./core/follower.js";
import { Prompter, type PromptHandler, type TurnHandler } from "./prompts.js";
import type { Entry, Ruleset, Submission, View } from "./types.js";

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
  const report = options.onError ?? console.error;
  const prompter = new Prompter(options, source.submit, report);
  /** A fault in the application must not pass for a lost connection. */
  const tell = (call: () => void) => {
    try {
      call();
    } catch (error) {
      report(error);
    }
  };
  const follower = new Follower<View<R>, Entry<R>>(
    {
      read: () => source.view(signal),
      stream: (after) => source.stream(after, signal),
      show: (view, isCurrent, entry) => {
        if (entry) tell(() => options.onEntry?.(entry, view));
        tell(() => options.onView?.(view));
        if (isCurrent) prompter.update(view);
      },
      onConnection: (connected) => tell(() => options.onConnection?.(connected)),
    },
    await source.view(signal, options.after),
    options.after,
  );
  return {
    get view() {
      return follower.view;
    },
    done: follower.run(signal).finally(() => prompter.closeAllBut([])),
    stop: () => stopping.abort(),
  };
}
