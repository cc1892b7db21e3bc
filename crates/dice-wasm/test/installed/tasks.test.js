// Searches, tests of fairness, merging, SVG, and very many rolls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fair, find, merge, odds, roll, simulate, table } from "dice-toolkit";

test("a search finds the nearest setting", () => {
  const variables = { skill: "0..5" };
  const [best] = find("2d6+{skill}", { variables, at_least: 8, chance: 0.7 }).result.best;
  assert.deepEqual(best.variables, { skill: "2" });
  assert.ok(Math.abs(best.chance - 26 / 36) < 1e-12);
  const low = find("2d6+{skill}", { variables, at_most: 0, chance: 0, best: 1 }).result;
  assert.deepEqual([low.settings, low.best.length, low.best[0].distance], [6, 1, 0]);
  const like = find("{n}d{s}", { variables: { n: [1, 2, 3], s: [4, 6] }, like: "d6+d6" });
  assert.deepEqual(like.result.best[0].variables, { n: "2", s: "6" });
  assert.throws(() => find("d6", { chance: 1, at_least: 1, at_most: 2 }), TypeError);
  assert.throws(() => find("d{n}", { variables: { n: "2..4" } }), { kind: "invalid" });
});

test("recorded rolls give one verdict in every form", () => {
  const counts = { 1: 40, 2: 41, 3: 33, 4: 44, 5: 42, 6: 100 };
  const rolls = Object.entries(counts).flatMap(([face, count]) => Array(count).fill(Number(face)));
  const rows = Object.entries(counts).map((row) => row.join(";"));
  const squares = Object.values(counts).reduce((sum, count) => sum + (count - 50) ** 2 / 50, 0);
  for (const recorded of [
    counts,
    new Map(Object.entries(counts).map(([face, count]) => [Number(face), count])),
    rolls,
    Uint8Array.from(rolls),
    rolls.map(String),
    { file: rolls.join(" ") },
    { file: `\ufeffFace;Count\r\n${rows.join("\r\n")}\r\n` },
  ]) {
    const { verdict, trials, chi_square } = fair("d6", recorded).result;
    assert.deepEqual([verdict, trials], ["inconsistent", 300]);
    assert.ok(Math.abs(chi_square - squares) < 1e-9);
  }
  assert.equal(fair('d["a,b","c"]', { "a,b": 20, c: 20 }).result.p_value, 1);
  assert.equal(fair("d2", { file: "a,b\n1,2\n2,2\n" }, { column: "b" }).result.trials, 2);
});

test("no recorded roll is passed over in silence", () => {
  for (const odd of [Number.NaN, null, undefined, [3], { value: 3 }]) {
    assert.throws(() => fair("d6", [1, odd, 2]), { kind: "option" });
  }
  for (const odd of [7, "x", "", 1.5]) {
    assert.throws(() => fair("d6", [1, odd, 2]), { name: "DiceError" });
    assert.throws(() => fair("d6", [odd, 1, 2]), { name: "DiceError" });
  }
  assert.throws(() => fair("d6", new Set([1, 2])), TypeError);
  assert.throws(() => fair("d6", "1 2 3"), TypeError);
  assert.throws(() => fair("d6", [1, 2], { column: 1 }), { kind: "option" });
});

test("the shards of a run merge into the whole", () => {
  const how = { trials: 200_000, seed: 1 };
  const shards = [1, 2, 3].map((at) => simulate("4d6dl", { ...how, shard: `${at}/3` }));
  const whole = simulate("4d6dl", how).result;
  assert.deepEqual(merge(shards).result, whole);
  assert.deepEqual(merge([merge(shards.slice(1)), shards[0].format("json")]).result, whole);
  assert.match(merge(shards.slice(1)).notes[0], /missing/);
  assert.equal(merge([shards[0], simulate("4d6dl", { seed: 2 })]).result.seed, null);
  assert.throws(() => merge([shards[0], shards[0]]), { kind: "invalid" });
  assert.throws(() => merge([odds("d6")]), /not the JSON of a simulation/);
  assert.throws(() => merge([whole]), TypeError);
  assert.throws(() => merge([]), { kind: "invalid" });
});

test("a chart is an SVG, whose texts stay text", () => {
  const picture = odds(["2d6 # <b>&", "d12"]).toSvg({ size: [500, 300], theme: "dark" });
  assert.match(picture, /^<svg xmlns="[^"]+" width="500" height="300"/);
  assert.ok(picture.includes("&lt;b&gt;&amp;") && !picture.includes("<b>"));
  assert.match(table("{n}d6", { variables: { n: "1..3" } }).toSvg(), /<\/svg>\s*$/);
  assert.throws(() => roll("d6").toSvg(), { kind: "invalid" });
});

test("very many rolls are those that fewer would be, and share their dice", () => {
  const few = roll("4d6dl + d6x", { seed: 1, times: 1000 }).results;
  assert.ok(!Object.isFrozen(few[0].dice[0]));
  for (const times of [1001, 2000, 2500]) {
    const many = roll("4d6dl + d6x", { seed: 1, times }).results;
    assert.equal(many.length, times);
    assert.deepEqual(many.slice(0, 1000), few);
    assert.deepEqual([...roll("4d6dl + d6x", { seed: 1, times }).each()], many);
    const dice = [...new Set(many.flatMap((it) => it.dice))];
    assert.ok(dice.length < 50 && dice.every((it) => Object.isFrozen(it.earlier)));
  }
});
