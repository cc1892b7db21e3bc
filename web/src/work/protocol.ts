// What the page and its worker say to each other.

import type { Cells, Control, Die, Fix, Played, Progress, ReadyDie, Style } from "dice-toolkit";
import type { Choice, View } from "../view.ts";

/** Each job, with what it takes and what it gives. */
export interface Jobs {
  answer: (view: View, look: Look) => Answer | null;
  csv: (view: View) => string;
  roll: (view: View) => Throws;
  advise: (view: View, look: Look, at: string) => Advice | null;
  play: (view: View, seed: number, choices: number[]) => Played;
  dice: () => readonly ReadyDie[];
}

export type Ask = { [J in keyof Jobs]: { job: J; input: Parameters<Jobs[J]> } }[keyof Jobs];

/** What is heard while a job goes on. */
export type News = { progress: Progress } | { controls: Control[] } | { rolls: Described[] };

export type Message =
  News | { ready: true } | { needsWhole: true } | { done: unknown } | { refused: Trouble };

/** Without a size, a picture has that of the command's. */
export type Look = Pick<Style, "size" | "theme">;

/** What a roll says, which is known long before its odds may be. */
export interface Described {
  title: string;
  words: string;
  /** Whether it is 0 or 1, as `d20+5 >= 15` is. */
  isYesOrNo: boolean;
  hasChoices: boolean;
}

export interface Answer {
  kind: "odds" | "table" | "simulation";
  /** Whether every result is a number, and so can be shown as at least or at most. */
  isNumeric: boolean;
  /** Whether it can be asked which of the rolls wins. */
  canCompete: boolean;
  /** A Vega-Lite specification, or why there is none. */
  chart: Record<string, unknown> | string;
  results: Cells | null;
  summary: Cells | null;
  /** That of the target for each roll, or what is wrong with the target. */
  chances: Cells | string | null;
  notes: string[];
  warnings: Trouble[];
}

/** How to play the first roll that has a choice. */
export interface Advice {
  /** What best play is worth, in a sentence. */
  worth: string | null;
  choices: Guide[];
  notes: string[];
}

/** How to play one choice. */
export interface Guide {
  heading: string;
  rule: string | null;
  cells: Cells | null;
  /** A Vega-Lite specification, if two names change. */
  map: Record<string, unknown> | null;
}

/** An error or a warning, with spans in the editor's text. */
export interface Trouble {
  message: string;
  hint: string | null;
  span: readonly [number, number] | null;
  fixes: readonly Fix[];
  /** Other ways to answer what was too big. */
  methods: Choice<"method">[];
  /** Other languages in which the text would do. */
  languages: Choice<"language">[];
}

export interface Throws {
  shown: Throw[];
  leftOut: number;
}

/** One roll, as it fell. */
export interface Throw {
  title: string;
  total: string;
  /** The roll as the command writes it. */
  line: string;
  dice: Die[];
}
