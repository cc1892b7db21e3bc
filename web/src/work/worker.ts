// The worker, which does one job at a time, and is ended from outside if that takes too long.

// biome-ignore assist/source/organizeImports: the order is what chooses the WebAssembly
import { isStarter } from "./load.ts";
import { DiceError, readyDice } from "dice-toolkit";
import { answer, csv } from "./answer.ts";
import { adviceOf, gameOf } from "./choices.ts";
import type { Ask, Message, News } from "./protocol.ts";
import { throwsOf } from "./throws.ts";
import { Mistyped, troubleOf } from "./trouble.ts";

/** In milliseconds. Most work is done before there is any progress to tell. */
const BETWEEN_NEWS = 80;

const tell = (message: Message) => postMessage(message);

addEventListener("message", ({ data: ask }: MessageEvent<Ask>) => {
  try {
    tell(outcomeOf(ask));
  } catch (error) {
    if (!isStarter) throw error;
    tell({ needsWhole: true });
  }
});
tell({ ready: true });

function outcomeOf(ask: Ask): Message {
  try {
    return { done: run(ask) };
  } catch (error) {
    const [view] = ask.input;
    // A trap of the whole module is an error of memory or stack, of which the user should hear.
    const isTold = error instanceof Mistyped || error instanceof DiceError;
    if (!isTold || (isStarter && error.cause) || !view) throw error;
    return { refused: troubleOf(error, view) };
  }
}

function run({ job, input }: Ask): unknown {
  let told = performance.now();
  const onNews = (news: News) => {
    if ("progress" in news) {
      if (performance.now() - told < BETWEEN_NEWS) return;
      told = performance.now();
    }
    tell(news);
  };
  switch (job) {
    case "answer":
      return answer(...input, onNews);
    case "csv":
      return csv(...input);
    case "roll":
      return throwsOf(...input);
    case "advise":
      return adviceOf(...input, onNews);
    case "play":
      return gameOf(...input, onNews);
    case "dice":
      return readyDice().results;
  }
}
