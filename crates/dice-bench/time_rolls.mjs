// Times rolling in Node beside rpg-dice-roller, taking turns. Prints each workload, our seconds and theirs.
// Its argument is a folder in which that is installed.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Roller } from "../dice-wasm/dist/node.js";

const peer = createRequire(join(process.argv[2], "package.json")).resolve("@dice-roller/rpg-dice-roller");
const { DiceRoll } = await import(new URL("../esm/bundle.js", pathToFileURL(peer)));
const CALLS = 3000;

function seconds(call) {
  const start = performance.now();
  for (let left = CALLS; left > 0; left--) globalThis.kept = call();
  return (performance.now() - start) / 1000 / CALLS;
}

const macros = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`attack_${n}`, `d20+${n}`]));
const [roller, saved, bonus] = [new Roller(), new Roller({ macros }), 5];

for (const pool of ["1d20", "4d6kh3", "2d20kl1", "8d6"]) {
  const [text, open] = [`${pool}+5`, `${pool}+{bonus}`];
  // The peer has no variables or macros, and its nearest to Markdown is its `output`.
  const ways = {
    "from text": [() => roller.roll(text).total, () => new DiceRoll(text).total],
    "beside 50 macros": [() => saved.roll(text).total, () => new DiceRoll(text).total],
    "with a variable": [() => roller.roll(open, { variables: { bonus } }).total, () => new DiceRoll(`${pool}+${bonus}`).total],
    "each die read": [
      () => roller.roll(text).dice.map((die) => [die.value, die.kept]),
      () => new DiceRoll(text).rolls[0].rolls.map((die) => [die.value, die.useInTotal]),
    ],
    "as Markdown": [() => roller.roll(text).format("markdown"), () => new DiceRoll(text).output],
  };
  for (const [way, calls] of Object.entries(ways)) {
    const samples = Array.from({ length: 9 }, () => calls.map(seconds));
    const best = [0, 1].map((side) => Math.min(...samples.map((sample) => sample[side])));
    console.log([way, text, ...best].join("\t"));
  }
}
