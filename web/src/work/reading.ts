// How the editor's text and its controls are passed to the library.

import { type Control, controls, DiceError, explain, type Options, type Rolls } from "dice-toolkit";
import { languageOf, USUAL_VALUE, type View } from "../view.ts";
import type { Described } from "./protocol.ts";

export interface Reading {
  rolls: Rolls;
  options: Pick<Options, "dialect" | "for_page">;
  controls: Control[];
  /** Each value to pass. One that the text gives, and the user has left alone, needs none. */
  values: { name: string; all: string; first: string; isSwept: boolean }[];
}

export function readingOf(view: View): Reading {
  const language = languageOf(view);
  const dialect = language === "dice" || language === "anydice" ? "native" : language;
  const typed = new Map([...view.variables].filter(([, value]) => value.trim()));
  const found = language === "anydice" ? [] : controls(view.text, { dialect, variables: typed });
  // Another tool's reference may stand for dice, or for half of a number, and no value is likely.
  const usual = dialect === "native" || dialect === "crapshoot" ? USUAL_VALUE : undefined;
  const values = found.flatMap(({ name, is_needed, count, first }) => {
    const all = typed.get(name)?.trim() ?? (is_needed ? usual : undefined);
    return all === undefined ? [] : { name, all, first: first ?? all, isSwept: count > 1 };
  });
  const rolls = dialect === "native" ? { file: view.text } : view.text;
  return { rolls, options: { dialect, for_page: true }, controls: found, values };
}

export function variablesOf(
  values: Reading["values"],
  which: "all" | "first",
): Map<string, string> {
  return new Map(values.map((value) => [value.name, value[which]]));
}

/** Each roll in words, unless the text cannot be read so. What is swept is left as a variable. */
export function describe({ rolls, options, values }: Reading): Described[] | null {
  const variables = variablesOf(
    values.filter(({ isSwept }) => !isSwept),
    "first",
  );
  const results = attempt(() => explain(rolls, { ...options, variables }).results);
  if (typeof results === "string") return null;
  return results.map(({ title, description, min, max, has_choices }) => ({
    title,
    words: description,
    isYesOrNo: min === 0 && max === 1,
    hasChoices: !!has_choices,
  }));
}

/** Whether the library said no, and did not trap. */
export function isRefusal(thrown: unknown): thrown is DiceError {
  return thrown instanceof DiceError && thrown.cause === undefined;
}

/** What `make` gives, or why the library will not. */
export function attempt<T>(make: () => T): T | string {
  try {
    return make();
  } catch (error) {
    if (isRefusal(error)) return error.message;
    throw error;
  }
}
