// The WebAssembly's side of each report: running it, keeping it, and recovering from a trap.

import { __wbg_reset_state, Answers } from "../wasm/dice_wasm.js";
import type { Progress } from "./options.js";
import type { Request } from "./request.js";
import { Instance } from "./rolling/glue.js";

/**
 * JavaScript's collector cannot see how much memory a report holds in WebAssembly, and a bot that
 * rolls in a loop would fill it. So only the last few are kept. Every request has its seed, and an
 * older one gives the same answers when it is run again.
 */
const MOST_KEPT = 4;
const kept = new Map<Request, Answers>();

export const instance = new Instance(() => {
  kept.clear();
  __wbg_reset_state();
});

/** Lends `use` the answers to a request, and throws any fault as a {@link DiceError}. */
export function withAnswers<T>(request: Request, use: (answers: Answers) => T): T {
  const cancellations: unknown[] = [];
  try {
    instance.mend();
    const answers = kept.get(request) ?? run(request, cancellations);
    keep(request, answers);
    // A simulation that is cancelled gives its trials so far, which could not be had again.
    if (cancellations.length === 0) return use(answers);
  } catch (thrown) {
    const error = instance.errorOf(thrown, request.files);
    if (cancellations.length === 0) throw error;
  }
  throw cancellations[0];
}

function run(request: Request, cancellations: unknown[]): Answers {
  const { json, isForPage, onProgress } = request;
  // A later run is not the caller's concern.
  request.onProgress = undefined;
  const hear = (stage: Progress["stage"], done: number, total: number) => {
    // An exception must not pass through Rust, which would leak all that it holds.
    try {
      if (cancellations.length === 0) onProgress?.({ stage, done, total });
    } catch (thrown) {
      cancellations.push(thrown);
    }
    return cancellations.length === 0;
  };
  return new Answers(json, isForPage, onProgress && { hear });
}

function keep(request: Request, answers: Answers): void {
  kept.delete(request);
  kept.set(request, answers);
  for (const [oldest, old] of kept) {
    if (kept.size <= MOST_KEPT) break;
    kept.delete(oldest);
    old.free();
  }
}
