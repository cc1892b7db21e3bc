// The first roll of the text that has a choice: how to play it, and a game of it.

import { type Options, type Played, play, strategy } from "dice-toolkit";
import type { View } from "../view.ts";
import type { Advice, Look, News } from "./protocol.ts";
import { attempt, readingOf, variablesOf } from "./reading.ts";
import { MEBIBYTES, Mistyped } from "./trouble.ts";

type Tell = (news: News) => void;

/** `at` fixes some names, as in `me=40, you=75`. Null if no roll has a choice. */
export function adviceOf(view: View, look: Look, at: string, tell: Tell): Advice | null {
  const { rolls, options } = requestOf(view, tell);
  const report = strategy(rolls, { ...options, at: namesOf(at) });
  if (report.results.length === 0) return null;
  const { worth, choices } = report.figures();
  const guides = choices.map(({ is_map, ...words }, place) => {
    const map = is_map ? attempt(() => report.toVegaLite({ ...look, choice: place + 1 })) : "";
    return { ...words, map: typeof map === "string" ? null : map };
  });
  return { worth, choices: guides, notes: [...report.notes] };
}

export function gameOf(view: View, seed: number, choices: number[], tell: Tell): Played {
  const { rolls, options } = requestOf(view, tell);
  return play(rolls, { ...options, seed, choices }).result;
}

function requestOf(view: View, tell: Tell) {
  const { rolls, options, values } = readingOf(view);
  const how: Options = {
    ...options,
    variables: variablesOf(values, "first"),
    limits: { memory: MEBIBYTES << 20 },
    onProgress: (progress) => tell({ progress }),
  };
  return { rolls, options: how };
}

/** A comma within brackets is part of a pool or a tuple. */
function namesOf(text: string): Map<string, string> {
  const settings = text.match(/(?:\[[^\]]*\]|\([^)]*\)|[^,])+/g) ?? [];
  const pairs = settings
    .filter((it) => it.trim())
    .map((setting): [string, string] => {
      const [, name, value] = /^\s*([^=]*?)\s*=(.*)$/.exec(setting) ?? [];
      if (!name || !value) throw new Mistyped("give each name a value, as in `me=40, you=75`");
      return [name, value];
    });
  return new Map(pairs);
}
