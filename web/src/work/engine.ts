// The page's side of a worker: it starts one, gives it jobs, and replaces it when it must.

import type { Jobs, Message, News, Trouble } from "./protocol.ts";

/** How a job ended. A job that is stopped, or gives way to a newer, does not end. */
export type Outcome<T> = { done: T } | { refused: Trouble } | { failed: "died" | "unloaded" };

interface Job {
  ask: { job: keyof Jobs; input: unknown };
  end: (outcome: Outcome<never>) => void;
  onNews: ((news: News) => void) | undefined;
}

/**
 * In milliseconds. A worker cannot hear while it works, so the one way to stop it is to end it. A
 * new one takes about this long to start, so a job that is no longer wanted gets as long to finish.
 */
const GRACE = 60;
/** In milliseconds. A browser that ends a worker for want of memory does not tell the page. */
const LONGEST_SILENCE = 20_000;

export class Engine {
  #worker: Worker | undefined;
  #isReady = false;
  /** Which WebAssembly the next worker loads. */
  #module: "starter" | "whole";
  readonly #first: "starter" | "whole";
  /** What the worker is doing, which may no longer be wanted. */
  #running: Job | undefined;
  #wanted: Job | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(module: "starter" | "whole") {
    this.#module = this.#first = module;
  }

  /** Does a job in place of any other. */
  run<J extends keyof Jobs>(
    job: J,
    input: Parameters<Jobs[J]>,
    onNews?: (news: News) => void,
  ): Promise<Outcome<ReturnType<Jobs[J]>>> {
    return new Promise((end) => {
      this.stop();
      this.#wanted = { ask: { job, input }, end, onNews };
      this.#advance();
    });
  }

  stop(): void {
    if (this.#running && this.#running === this.#wanted) {
      this.#after(GRACE, () => {
        this.#discard();
        this.#advance();
      });
    }
    this.#wanted = undefined;
  }

  #advance(): void {
    this.#worker ??= this.#start();
    if (!this.#isReady || this.#running || !this.#wanted) return;
    this.#running = this.#wanted;
    this.#worker.postMessage(this.#running.ask);
    this.#after(LONGEST_SILENCE, () => this.#die());
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), {
      type: "module",
      name: this.#module,
    });
    worker.onmessage = ({ data }: MessageEvent<Message>) => this.#hear(data);
    worker.onerror = (event) => {
      // It is dealt with here, and the page's own error would say nothing more.
      event.preventDefault();
      this.#die();
    };
    return worker;
  }

  #hear(message: Message): void {
    const job = this.#running === this.#wanted ? this.#running : undefined;
    if ("ready" in message) {
      this.#isReady = true;
    } else if ("needsWhole" in message) {
      this.#module = "whole";
      this.#discard();
    } else if ("done" in message || "refused" in message) {
      clearTimeout(this.#timer);
      this.#running = undefined;
      if (job) this.#wanted = undefined;
      job?.end(message as Outcome<never>);
    } else if (job) {
      this.#after(LONGEST_SILENCE, () => this.#die());
      job.onNews?.(message);
    }
    this.#advance();
  }

  /** The next job starts another worker. */
  #die(): void {
    const failed = this.#isReady ? "died" : "unloaded";
    // Where the whole module cannot be fetched, the starter still answers everyday rolls.
    if (!this.#isReady) this.#module = this.#first;
    this.#discard();
    this.#wanted?.end({ failed });
    this.#wanted = undefined;
  }

  #discard(): void {
    clearTimeout(this.#timer);
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = this.#running = undefined;
    this.#isReady = false;
  }

  #after(delay: number, act: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delay);
  }
}

/** Why a job gave nothing, for the user. */
export function whyNot(outcome: Exclude<Outcome<unknown>, { done: unknown }>): string {
  if ("refused" in outcome) return outcome.refused.message;
  return outcome.failed === "unloaded"
    ? "a part of the page that this needs could not be loaded; check the connection"
    : "the work ended before its time, perhaps for want of memory";
}

/** For the odds. */
export const solver = new Engine("starter");
/** For rolling, which so never stops the odds. */
export const roller = new Engine("whole");
/** For the strategy of a game, and for playing one. Neither starts until a text has a choice. */
export const adviser = new Engine("whole");
export const referee = new Engine("whole");
