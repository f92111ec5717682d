// Puts each prompt and turn to the application once, and tells it when the question is moot.

import { isProblem } from "./problem.js";
import type { Prompt, Ruleset, Submission, View } from "./types.js";

// biome-ignore lint/suspicious/noConfusingVoidType: a handler that only shows a dialog returns nothing.
type Answer<R extends Ruleset> = Submission<R> | undefined | void;

export type PromptHandler<R extends Ruleset> = (
  prompt: Prompt<R>,
  context: {
    view: View<R>;
    /** Aborts when the prompt closes, whoever answered it: the time to take a dialog down. */
    closed: AbortSignal;
  },
) => Answer<R> | Promise<Answer<R>>;

export type TurnHandler<R extends Ruleset> = (
  /** Those of the seat's combatants who may act now. */
  actors: string[],
  context: {
    view: View<R>;
    /** Aborts when the fight moves on. */
    closed: AbortSignal;
  },
) => Answer<R> | Promise<Answer<R>>;

const TOO_LATE = [
  "prompt_closed",
  "one_at_a_time",
  "preempted",
  "paused",
  "stale_version",
] as const;

export class Prompter<R extends Ruleset> {
  readonly #open = new Map<string, AbortController>();

  constructor(
    private readonly handlers: { onPrompt?: PromptHandler<R>; onTurn?: TurnHandler<R> },
    private readonly submit: (submission: Submission<R>) => Promise<unknown>,
    private readonly report: (error: unknown) => void,
  ) {}

  update(view: View<R>): void {
    const { onPrompt, onTurn } = this.handlers;
    const prompts: Prompt<R>[] = view.prompts;
    const mine = prompts.filter((prompt) => prompt.options.length > 0);
    const [actors, turn] = [actorsIn(view), `turn at ${view.version}`];
    this.closeAllBut([...mine.map((prompt) => prompt.id), ...(actors.length > 0 ? [turn] : [])]);
    // Naming the prompt or the version keeps a slow answer from landing on a newer question.
    for (const prompt of mine) {
      this.#ask(prompt.id, (closed) => onPrompt?.(prompt, { view, closed }), { prompt: prompt.id });
    }
    if (actors.length > 0) {
      this.#ask(turn, (closed) => onTurn?.(actors, { view, closed }), { version: view.version });
    }
  }

  closeAllBut(ids: string[]): void {
    for (const [id, closing] of this.#open) {
      if (ids.includes(id)) continue;
      this.#open.delete(id);
      closing.abort();
    }
  }

  async #ask(
    id: string,
    ask: (closed: AbortSignal) => Answer<R> | Promise<Answer<R>>,
    meantFor: { prompt: string } | { version: number },
  ): Promise<void> {
    if (this.#open.has(id)) return;
    const closing = new AbortController();
    this.#open.set(id, closing);
    try {
      const answer = await ask(closing.signal);
      if (answer && !closing.signal.aborted) await this.submit({ ...answer, ...meantFor });
    } catch (error) {
      if (!isProblem(error, ...TOO_LATE) && !closing.signal.aborted) this.report(error);
    }
  }
}

function actorsIn({ status, prompts, turn, you, combatants }: View): string[] {
  if (status !== "active" || prompts.length > 0 || you.read_only) return [];
  const isPlayed = (id: string) => combatants.some((one) => one.id === id && !one.automatic);
  return turn.filter((id) => isPlayed(id) && (you.role === "gm" || you.combatants.includes(id)));
}
