// The roller with state, in both modules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as whole from "dice-toolkit";
import * as light from "dice-toolkit/roller";
import { Bot } from "./bot.js";

const fixtures = JSON.parse(readFileSync(new URL("fixtures.json", import.meta.url), "utf8"));

function refusal(call) {
  try {
    call();
  } catch (error) {
    if (error instanceof whole.DiceError) return error;
    throw error;
  }
  assert.fail("it was not refused");
}

for (const [name, { Roller, Macros }] of Object.entries({ whole, light })) {
  const scripted = (faces, options) => new Roller({ draw: () => faces.shift(), ...options });

  test(`${name}: a roller agrees with a request, however late a roll is read`, () => {
    const isPlain = (it) => it.total !== undefined && !it.dialect && !it.vars && !it.rest;
    const rolls = fixtures.cases.filter(isPlain).flatMap(({ expr }) => {
      const roll = () => new Roller({ seed: 1, typed_values: true }).roll(expr);
      let report;
      try {
        report = whole.roll(expr, { seed: 1 });
      } catch ({ message }) {
        assert.equal(refusal(roll).message, message);
        return [];
      }
      return name === "light" && report.result.choices ? [] : [[report, roll()]];
    });
    assert.ok(rolls.length > 100);
    for (const [report, roll] of rolls) {
      const { seed: _, ...record } = report.result;
      assert.deepEqual([roll.total, roll.dice, roll.record], [record.total, record.dice, record]);
      assert.equal(roll.format("markdown"), report.format("markdown").trimEnd());
      assert.equal(roll.warnings.length, report.warnings.length);
    }
  });

  test(`${name}: a stream is stored and goes on`, () => {
    const roller = new Roller({ seed: 7 });
    const wanted = whole.roll("d100", { seed: 7, times: 3 }).results.map((it) => it.total);
    assert.deepEqual(
      [0, 1, 2].map(() => roller.roll("d100").total),
      wanted,
    );
    assert.deepEqual(
      new Roller({ state: roller.state }).roll("9d100").dice,
      roller.roll("9d100").dice,
    );
    for (const { generator, next_d100s } of fixtures.generators) {
      const resumed = new Roller({ state: JSON.stringify(generator) });
      assert.deepEqual(
        next_d100s.map(() => resumed.roll("d100").total),
        next_d100s,
      );
    }
    for (const options of [{ state: "{}" }, { seed: 1, secure: true }, { sed: 1 }, { seed: -1 }]) {
      assert.equal(refusal(() => new Roller(options)).kind, "option");
    }
  });

  test(`${name}: other generators`, () => {
    const secure = new Roller({ secure: true });
    const many = secure.roll("400d4");
    secure.roll("d6");
    assert.deepEqual([secure.state, new Set(many.dice.map((die) => die.value)).size], [null, 4]);
    assert.equal(
      many.dice.reduce((sum, die) => sum + die.value, 0),
      many.total,
    );
    assert.match(refusal(() => scripted([7]).roll("d6")).message, /gave 7/);
    assert.throws(() => new Roller({ draw: () => assert.fail("mine") }).roll("d6"), /mine/);
    const inner = scripted([2, 3]);
    assert.equal(
      String(new Roller({ draw: () => inner.roll("d6").total }).roll("2d6")),
      "2d6: [2, 3] = 5",
    );
  });

  test(`${name}: history and limits`, () => {
    const roller = scripted([1, 2, 3, 4, 5], { history: 2 });
    for (let left = 5; left > 0; left--) roller.roll("d6");
    assert.deepEqual(roller.history.map(String), ["d6: [4] = 4", "d6: [5] = 5"]);
    assert.equal(refusal(() => new Roller({ limits: { draws: 5 } }).roll("6d6")).limit, "draws");
  });

  test(`${name}: a sheet may hold anything, and may change after the roll`, () => {
    const variables = { name: "(", gear: [1], str: " 3", rage: true, axe: "d12+{str}", half: 0.5 };
    const roller = scripted([5]);
    const roll = roller.roll("{axe} + {rage} + {half}", { variables });
    variables.str = 100;
    assert.match(refusal(() => roller.roll("{gear}", { variables })).message, /holds a list/);
    assert.equal(
      refusal(() => roller.roll("{toString}", { variables })).remedies[0].name,
      "toString",
    );
    assert.deepEqual(
      [roll.total, String(roll).endsWith("19/2") || String(roll).endsWith("9.5")],
      [9.5, true],
    );
    const roll20 = scripted([4], { dialect: "roll20" });
    assert.equal(roll20.roll("/r 1d20+@{STR}", { variables: new Map([["str", 3]]) }).total, 7);
  });

  test(`${name}: a parsed roll takes numbers or dice`, () => {
    const roller = scripted([6]);
    const attack = roller.parse("{weapon} + {bonus}", { variables: { bonus: 2 } });
    const totals = [1, "d8"].map((weapon) => roller.roll(attack, { variables: { weapon } }).total);
    assert.deepEqual([attack.variables, totals], [["weapon"], [3, 8]]);
  });

  test(`${name}: a typed value or a broken macro is refused, where it is used`, () => {
    const roller = new Roller({ macros: { bad: "2d6 + )", worse: "bad + 1", "hit(n)": "n+4" } });
    assert.equal(roller.roll("hit(2) # not bad").total, 6);
    assert.match(refusal(() => roller.roll("1 + worse")).postable, /^In bad/);
    assert.equal(roller.roll("bad", { macros: new Macros({ bad: "7" }) }).total, 7);
    assert.equal(refusal(() => roller.roll("{luck=30}")).fixes[0].text, "{luck}");
  });

  test(`${name}: rolls within a sentence`, () => {
    const sentence = "🎲\ud83c [[2d6[fire]]] or [[4d6d1]], then [[d4]] [[d4]]";
    const found = scripted([3, 4, 2], { limits: { draws: 3 } }).rollInline(sentence);
    assert.deepEqual(
      found.map(({ span }) => sentence.slice(...span)),
      ["[[2d6[fire]]]", "[[4d6d1]]", "[[d4]]", "[[d4]]"],
    );
    assert.deepEqual(
      found.map(({ roll, error }) => error?.kind ?? roll.total),
      [7, "ambiguous", 2, "limit"],
    );
    assert.equal(sentence.slice(...found[1].error.span), "4d6d1");
  });
}

test("only the whole module makes choices", () => {
  assert.equal(new whole.Roller().roll("best(1, 2)").total, 2);
  assert.match(refusal(() => new light.Roller().roll("best(1, 2)")).message, /choice/);
});

test("the module that only rolls is under two fifths of the whole", () => {
  const { resolve } = createRequire(import.meta.url);
  const size = (name) => gzipSync(readFileSync(resolve(`dice-toolkit/${name}.wasm`))).length;
  assert.ok(size("roller") < 0.4 * size("dice"), `${size("roller")} bytes with gzip`);
});

test("the bot", () => {
  const bot = new Bot(1);
  const talk = [
    "!set str 3",
    "!save sword d8+{str}",
    "!save oops 2d",
    "!roll sword to slash @here",
    "hello",
  ];
  const replies = talk.map((line) => bot.reply("ayla", line));
  assert.deepEqual(replies.slice(3), [
    "sword: sword{[5] + 3 → 8} = **8** \\# to slash @\u200bhere",
    null,
  ]);
  assert.equal(bot.reply("ayla", "I hit for [[sword]] and [[d4]]").split("\n").length, 2);
  assert.match(bot.reply("brin", "!roll sword"), /nothing is named/);
  assert.match(bot.reply("ayla", "!roll oops"), /^In oops/);
  assert.ok(bot.reply("ayla", "!roll 999d100").length <= 2000);
  assert.ok(readFileSync(new URL("bot.js", import.meta.url), "utf8").split("\n").length < 80);
});
