// Writing rolls.

import assert from "node:assert/strict";
import { SLOW } from "./scenes.js";
import { link } from "./site.js";
import { visit } from "./visit.js";

visit("it opens on an example, and answers as the user types", async (visitor) => {
  await visitor.open();
  await visitor.chart("Best three");
  await visitor.write("2d");
  await visitor.editor.pressSequentially("8+1");
  await visitor.chart("2d8+1");
  await visitor.sees("2 eight-sided dice");
  assert.equal(await visitor.page.locator(".is-dice").textContent(), "2d8");
  await visitor.editor.press("ControlOrMeta+a");
  await visitor.editor.press("Delete");
  await visitor.sees("Type a roll");
});

visit("an error is underlined, the chart goes stale, and a click mends it", async (visitor) => {
  await visitor.open(link("d6"));
  await visitor.chart("d6");
  await visitor.write("d4 # 🎲\n1 + 4d6d1");
  await visitor.sees("Stale.");
  assert.equal(
    (await visitor.page.locator(".cm-lintRange-error").allTextContents()).join(""),
    "4d6d1",
  );
  assert.equal(await visitor.page.locator(".chart svg").count(), 1);
  assert.ok(await visitor.page.getByLabel("Download SVG").isDisabled());
  await visitor.press("Write 4d6dl1 to drop the lowest");
  await visitor.chart("4d6dl1");
  assert.equal(await visitor.text(), "d4 # 🎲\n1 + 4d6dl1");
  assert.equal(await visitor.page.locator(".cm-lintRange, .problem, .banner").count(), 0);
});

visit("a warning is underlined, and the roll is answered", async (visitor) => {
  await visitor.open(link("(3d6+2)>=3"));
  await visitor.chart();
  assert.equal(await visitor.page.locator(".cm-lintRange-warning").textContent(), "(3d6+2)>=3");
  await visitor.press("Write count(3d6>=3) to count the dice alone");
  await visitor.chart("count(3d6>=3)");
});

visit("it completes functions, methods, dice and definitions, but not a roll", async (visitor) => {
  await visitor.open();
  const complete = async (before, typed, option) => {
    await visitor.write(before);
    await visitor.editor.pressSequentially(typed);
    await visitor.page.getByRole("option").filter({ hasText: option }).first().click();
    return visitor.text();
  };
  assert.equal(await complete(" ", "stra", "straight"), " straight(");
  assert.equal(await complete("4d6", ".keep_h", "keep_highest"), "4d6.keep_highest");
  assert.equal(await complete("2", "d:coi", "coin"), "2d:coin");
  assert.equal(await complete("def smite = 2d8\n", "smi", "smite"), "def smite = 2d8\nsmite");
  assert.equal(await complete(" ", "repe", "repeat"), " repeat(");
  assert.equal(await complete(" ", "su", "sum"), " sum(");
  assert.equal(await complete("def f(armour) = ", "arm", "armour"), "def f(armour) = armour");
  assert.equal(await complete(" ", "chan", "chance"), " chance(");
  assert.equal(await complete("each pips in 3d6; ", "pi", "pips"), "each pips in 3d6; pips");
  assert.equal(await complete("def stat = 4d6dl\n2", "d:st", "stat"), "def stat = 4d6dl\n2d:stat");
  await visitor.write("def dmg(str) = d8 + ");
  await visitor.editor.pressSequentially("str\ndmg", { delay: 150 });
  assert.equal(await visitor.text(), "def dmg(str) = d8 + str\ndmg");
  await visitor.write("4d6");
  await visitor.editor.pressSequentially("dl # ma\nd6", { delay: 150 });
  assert.equal(await visitor.text(), "4d6dl # ma\nd6");
});

visit("an AnyDice program is recognised", async (visitor) => {
  await visitor.open(link('output [highest 3 of 4d6] named "Stat"'));
  await visitor.chart("Stat");
  await visitor.sees("12.24");
  await visitor.write("X: 3d6 output X");
  await visitor.sees("3 to 18");
  await visitor.write("output 1\noutput X");
  await visitor.status("refused");
  assert.equal(await visitor.page.locator(".cm-lintRange-error").textContent(), "X");
});

visit("another tool's notation is offered, and read", async (visitor) => {
  await visitor.open(link("/r 2d6r<2\n/r 1d12"));
  await visitor.press("Read it as Roll20");
  await visitor.sees("6 to 12");
  await visitor.write("d6*10");
  await visitor.sees("10 to 60");
  const language = visitor.page.getByLabel("Language");
  assert.equal(await language.inputValue(), "auto");
  await language.selectOption("roll20");
  await visitor.write("/r 1d4\n/r 2d6 + (");
  // The faulty roll is marked, and the other is still answered.
  await visitor.chart("1d4");
  const mark = visitor.page.locator(".cm-line").last().locator("[class*=cm-lint]");
  await mark.waitFor({ state: "attached" });
  await visitor.write("/em swings\n[[1d20+@{str}]] for [[2d4]]");
  await visitor.page.getByLabel("str", { exact: true }).fill("1d4");
  await visitor.sees("2 to 24");
});

visit("crapshoot is read a line at a time, and no error names an option", async (visitor) => {
  await visitor.open(link("d6/2 # half\n\n4d6d1", { language: "crapshoot" }));
  await visitor.press("Write 4d6dl1 to drop the lowest");
  await visitor.sees("0 to 3");
  await visitor.open(link("def hit = d6"));
  await visitor.sees("There is nothing to roll.", ".problem");
  await visitor.open(link("{n}d6", { cells: "at-least", targets: "x", "var.n": "1..2" }));
  await visitor.sees("target", ".problem");
});

visit("plain words are offered the fix that means them, and no other", async (visitor) => {
  await visitor.open();
  const offers = async (text) => {
    await visitor.open(link(text));
    await visitor.status("refused");
    return visitor.page.locator(".problem button");
  };
  await (await offers("d20+5 with advantage against AC 15")).first().click();
  await visitor.sees("79.75%");
  const wanted = {
    "x = 3d6": ["Write 3d6 # x to name the roll"],
    "d:coinn": ["Write coin"],
    "3d6>=10": ["Write sum(3d6)>=10", "Write count(3d6>=10)"],
  };
  for (const [text, starts] of Object.entries(wanted)) {
    const found = await (await offers(text)).allTextContents();
    assert.deepEqual(
      found.map((offer, at) => offer.slice(0, starts[at]?.length)),
      starts,
      text,
    );
  }
});

visit("lines that are parted by mistake are mended with a click", async (visitor) => {
  await visitor.open();
  await visitor.write("def hit =\n  2d6");
  await visitor.editor.pressSequentially("\nhit + 1");
  await visitor.page.getByRole("button", { name: "with no indent" }).click();
  await visitor.sees("3 to 13");
  await visitor.write("let r = d20\nr - r");
  await visitor.page.getByRole("button", { name: "to roll it once" }).click();
  await visitor.sees("100%", ".figures");
});

visit("an error far from the cursor has a line number, a mark and a way there", async (visitor) => {
  await visitor.open();
  await visitor.write(`d4\n2d6 +* 1\n${"d6\n".repeat(73)}`);
  await visitor.press("Go to line 2");
  await visitor.page.locator(".cm-lint-marker-error").waitFor();
  await visitor.page.keyboard.press("Delete");
  await visitor.status("done");
});

visit("nothing of one text is shown for the next", async (visitor) => {
  await visitor.open(link("3d6"));
  await visitor.press("Roll");
  await visitor.sees("3d6", ".throw");
  await visitor.page.evaluate((hash) => location.assign(hash), link("4d6d1"));
  await visitor.status("refused");
  assert.equal(await visitor.page.locator(".throw, .chart, .summary, .words").count(), 0);
  await visitor.write(SLOW);
  await visitor.page.locator(".problem").waitFor({ state: "detached" });
  await visitor.status("working");
});
