/**
 * Dice rolls that explain themselves, exact odds, tables, simulations and AnyDice programs.
 *
 * ```js
 * import { odds, roll } from "dice-toolkit";
 *
 * String(roll("4d6dl", { seed: 1 })); // "4d6dl: [4, 4, (2), 5] = 13"
 * odds("4d6dl").result.mean; // "15869/1296"
 * ```
 *
 * Every function does its work before it returns, and throws a {@link DiceError} for bad input.
 *
 * @module
 */

import { controls as controlsOf } from "../wasm/dice_wasm.js";
import { optionError } from "./error.js";
import type * as records from "./generated.js";
import { describe, fieldsOf } from "./json.js";
import type * as options from "./options.js";
import { fileOf } from "./recorded.js";
import { Report } from "./report.js";
import { makeRequest } from "./request.js";

export { DiceError, type ErrorKind, type Problem } from "./error.js";
export type {
  Advice,
  AnyDiceOutput,
  Cells,
  Chance,
  Control,
  Dialect,
  Die,
  Explanation,
  Fairness,
  Figures,
  Fix,
  Odds,
  Played,
  PlayedTurn,
  Question,
  ReadyDie,
  Remedy,
  Roll,
  Search,
  Setting,
  Simulation,
  Situation,
  Strategy,
  Table,
  Value,
} from "./generated.js";
export type * from "./options.js";
export { Roller } from "./roller.js";
export * from "./rolling/index.js";
export type { Report };

/** Rolls each roll, and shows every die. */
export function roll(rolls: options.Rolls, how: options.RollOptions = {}): Report<records.Roll> {
  const given = fieldsOf(how, "options");
  const seed = given.seed ?? (given.faces ? undefined : freshSeed());
  return new Report(makeRequest("roll", rolls, { ...given, seed }));
}

/** Works out the exact odds of each roll. Several share one chart. */
export function odds(rolls: options.Rolls, how: options.OddsOptions = {}): Report<records.Odds> {
  refuseUnused("odds", fieldsOf(how, "options"), ["versus"]);
  return new Report(makeRequest("odds", rolls, how));
}

/** Tabulates how often each roll beats, ties with and loses to each other one. */
export function versus(rolls: options.Rolls, how: options.Options = {}): Report<records.Table> {
  return new Report(makeRequest("odds", rolls, { ...fieldsOf(how, "options"), versus: true }));
}

/** Gives the chance that each roll reaches a target, which is exact for most exploding dice too. */
export function chance(rolls: options.Rolls, how: options.ChanceOptions): Report<records.Chance> {
  const given = fieldsOf(how ?? {}, "options");
  refuseUnused("a chance", given, ["target", "chart", "versus"]);
  const aimed = withTarget(given);
  if (!aimed.target) throw new TypeError("a chance needs either `at_least` or `at_most`");
  return new Report(makeRequest("odds", rolls, aimed));
}

/** The options as a request has them, with `at_least` or `at_most` as its `target`. */
function withTarget<T extends { at_least?: unknown; at_most?: unknown }>(given: T) {
  const { at_least, at_most, ...rest } = given;
  const bounds = [at_least, at_most].filter((bound) => bound !== undefined);
  if (bounds.length > 1) throw new TypeError("give `at_least` or `at_most`, not both");
  return { ...rest, target: bounds.length > 0 ? { at_least, at_most } : undefined };
}

/** Tabulates the odds of the rolls as their variables change. */
export function table(rolls: options.Rolls, how: options.TableOptions = {}): Report<records.Table> {
  return new Report(makeRequest("table", rolls, how));
}

/** Rolls each roll many times, and estimates its odds. */
export function simulate(
  rolls: options.Rolls,
  how: options.SimulateOptions = {},
): Report<records.Simulation> {
  const given = fieldsOf(how, "options");
  return new Report(makeRequest("simulate", rolls, { ...given, seed: given.seed ?? freshSeed() }));
}

/** A simulation that was joined from others. It has a seed only if they all have the same. */
export type Merged = Omit<records.Simulation, "seed" | "notation"> & {
  seed: string | null;
  notation: string | null;
};

/** Joins simulations of one roll, or their JSON. All the shards of a run give just what the whole run would. */
export function merge(
  simulations: readonly (Report<records.Simulation | Merged> | string)[],
  how: options.MergeOptions = {},
): Report<Merged> {
  if (!Array.isArray(simulations)) throw new TypeError("the simulations must be an array");
  refuseUnused("a merge", fieldsOf(how, "options"), ["variables", "definitions", "dialect"]);
  const files = simulations.map((it, at): [string, string] => {
    // One from the package's other half, by `require`, is no instance of this class.
    const json = typeof it === "string" ? it : it?.format?.("json");
    if (typeof json !== "string")
      throw new TypeError(`a simulation must be a report or its JSON, not ${describe(it)}`);
    return [`simulation ${at + 1}`, json];
  });
  return new Report(makeRequest("merge", [], how, files));
}

/** Tries every setting of the variables, and keeps those that come nearest to a goal. */
export function find(rolls: options.Rolls, how: options.FindOptions): Report<records.Search> {
  const given = fieldsOf(how, "options");
  refuseUnused("a search", given, ["target"]);
  return new Report(makeRequest("find", rolls, withTarget(given)));
}

/** Tests whether the recorded rolls of real dice could have come from a roll. */
export function fair(
  roll: string,
  recorded: options.Recorded,
  how: options.FairOptions = {},
): Report<records.Fairness> {
  if (typeof roll !== "string") throw new TypeError("the roll must be a string");
  const [given, [text, layout]] = [fieldsOf(how, "options"), fileOf(recorded)];
  refuseUnused("a test of fairness", given, ["definitions"]);
  if (layout) refuseUnused("what is no file", given, ["column", "counts", "layout", "separator"]);
  const laidOut = layout ? { ...given, layout, separator: "comma" } : given;
  const test = new Report<records.Fairness>(
    makeRequest("fair", roll, laidOut, [["recorded", text]]),
  );
  // A file may have headings and gaps, but nothing else may.
  const { reading } = test.result;
  if (layout && reading.skipped_line_count + reading.empty_cells > 0)
    throw optionError(`some of what was recorded is no result of \`${roll}\``);
  return test;
}

/** Finds what the best play of each roll is worth, and how to play each of its choices. */
export function strategy(
  rolls: options.Rolls,
  how: options.StrategyOptions = {},
): Report<records.Strategy> {
  return new Report(makeRequest("strategy", rolls, how));
}

/** Plays a game as far as its `choices` go, and says what each has cost against the best. */
export function play(rolls: options.Rolls, how: options.PlayOptions): Report<records.Played> {
  return new Report(makeRequest("play", rolls, how));
}

/** Gives each roll in the native notation and in words, with its range and its variables. */
export function explain(
  rolls: options.Rolls,
  how: options.Options = {},
): Report<records.Explanation> {
  return new Report(makeRequest("explain", rolls, how));
}

/** Runs an AnyDice program, and gives the exact odds of each output. */
export function anydice(
  program: string,
  how?: options.AnyDiceOptions,
): Report<records.AnyDiceOutput>;
/** Runs an AnyDice program, and tabulates which of its outputs wins. */
export function anydice(
  program: string,
  how: options.AnyDiceOptions & { versus: true },
): Report<records.Table>;
export function anydice(program: string, how: options.AnyDiceOptions = {}): Report<unknown> {
  refuseUnused("an AnyDice program", fieldsOf(how, "options"), ["dialect", "definitions"]);
  return new Report(makeRequest("anydice", program, how));
}

/** Lists the ready-made dice, which are rolled as `d:coin`. */
export function readyDice(): Report<records.ReadyDie> {
  return new Report(makeRequest("list", [], {}));
}

/** @hidden For the project's web page: a control for each variable of a text. It is not API. */
export function controls(text: string, how: options.Options): records.Control[] {
  return JSON.parse(controlsOf(makeRequest("explain", text, how).json));
}

/** Options that a request may hold, but that would not do here what they do elsewhere. */
function refuseUnused(task: string, given: object, names: readonly string[]): void {
  const unused = names.find((name) => Reflect.get(given, name) !== undefined);
  if (unused) throw optionError(`${task} takes no \`${unused}\``);
}

function freshSeed(): bigint | undefined {
  return crypto.getRandomValues(new BigUint64Array(1))[0];
}
