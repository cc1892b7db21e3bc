// Makes the starter: the WebAssembly with only the functions that the odds of everyday rolls call.
//
// The first chart waits for this, and not for the rest: rolling, simulating, tables, other notations
// and rare methods. Work that reaches a missing function traps, and is done again by the whole module.

import { readFileSync, writeFileSync } from "node:fs";
import type * as Dice from "dice-toolkit";
import { parse } from "smol-toml";
import type { Plugin } from "vite";
import { FIRST, USUAL_VALUE } from "../src/view.ts";
import { keeping, marking } from "./bodies.ts";

const FOLDER = new URL("../../crates/dice-wasm/wasm/", import.meta.url);
/** The fixtures whose cases stand for everyday rolls. */
const EVERYDAY = ["basics", "published"];
/** The stack has the lowest 8 MiB of memory and grows downwards, so nothing else is down here. */
const MARKS = 1024;

export function starter(): Plugin {
  return {
    name: "starter",
    async buildStart() {
      const whole = readFileSync(new URL("dice_wasm_bg.wasm", FOLDER));
      // The package finds that its WebAssembly has been loaded, and so runs on this one.
      const loader = await import(new URL("dice_wasm.js", FOLDER).href);
      const { memory } = loader.initSync({ module: marking(whole, MARKS) });
      exercise(await import("dice-toolkit"));
      const marks = new Uint8Array(memory.buffer, MARKS);
      writeFileSync(
        new URL("starter.wasm", FOLDER),
        keeping(whole, (index) => marks[index] === 1),
      );
    },
  };
}

/** Asks what the page would. */
function exercise(dice: typeof Dice): void {
  const limits = { memory: 1 << 29, approximate: false };
  const options = { limits, onProgress: () => {}, for_page: true };
  const show = (solve: () => Dice.Report<unknown>) => {
    try {
      const report = solve();
      report.chances({ at_least: "4" });
      for (const cumulative of [undefined, "at-least", "at-most"] as const) {
        report.figures({ cumulative, rows: 50 });
        report.toVegaLite({ cumulative, size: [600, 400], theme: "dark", values: !!cumulative });
      }
    } catch (error) {
      if (!(error instanceof dice.DiceError) || error.cause) throw error;
    }
  };
  const solve = (file: string, typed: Record<string, string>) => {
    const needed = dice
      .controls(file, { variables: typed })
      .filter((it) => it.is_needed || it.count);
    const variables = Object.fromEntries(needed.map(({ name }) => [name, USUAL_VALUE]));
    dice.explain({ file }, { dialect: "native", for_page: true, variables }).results;
    return dice.odds({ file }, { ...options, variables });
  };
  const rolls = EVERYDAY.flatMap(rollsOf);
  for (const [at, roll] of rolls.entries()) {
    for (const file of [roll, `${roll} + {more=1} # Named\n${rolls[at - 1] ?? ""}`]) {
      show(() => solve(file, { more: "2" }));
    }
  }
  show(() => solve(FIRST.text, {}));
}

function rollsOf(name: string): string[] {
  const text = readFileSync(new URL(`../../fixtures/cases/${name}.toml`, import.meta.url), "utf8");
  const cases = parse(text, { integersAsBigInt: "asNeeded" }).case as {
    expr: string;
    dialect?: string;
    error?: string;
  }[];
  // A refused text is tried in every other dialect, to offer one, which would bring them all in.
  return cases.filter(({ dialect, error }) => !dialect && !error).map(({ expr }) => expr);
}
