// Each view of the page, for axe to check and for a person to look at.

import { link } from "./site.js";

/** It takes minutes to simulate. */
export const SLOW = "def f(n) = if n <= 0 then n else f(n - d100); f(1000000)";

export const TURN =
  "def turn(t) = best(hold: t, roll: let r = d6; if r=1 then 0 else turn(t+r))\nturn(0)";
export const PIG = `def roll(me, you, t) = let r = d6;
  if r=1 then 1-roll(you, me, 0) else if me+t+r>=40 then 1
  else best(hold: 1-roll(you, me+t+r, 0), go: roll(me, you, t+r))
roll(0, 0, 0)`;

/** Each takes a visitor to one view. */
export const SCENES = {
  async first(visitor) {
    await visitor.open();
    await visitor.chart();
    await visitor.press("Roll");
    await visitor.sees("Heroic", ".throw");
    await visitor.press("Roll");
    await visitor.sees("Earlier");
  },
  async game(visitor) {
    await visitor.open(link(TURN));
    await visitor.sees("hold from 20", ".strategy");
    await visitor.press("Play");
    await visitor.press("roll");
    await visitor.sees("which is best", ".game .history");
  },
  async figures(visitor) {
    await visitor.open(link("2d6\nd12", { show: "at-least", as: "figures" }));
    await visitor.status("done");
  },
  async fractions(visitor) {
    await visitor.open(link("6d10!r1>=8", { as: "fractions" }));
    await visitor.status("done");
    await visitor.press("Roll");
    await visitor.sees("d10", ".throw");
  },
  async lines(visitor) {
    const text =
      "def hit = sum(d20+5) >= {ac}\nif hit then 2d6+3  # Greatsword\nif hit then d12+3  # Greataxe";
    await visitor.open(link(text, { "var.ac": "10..20" }));
    await visitor.chart();
  },
  async heat(visitor) {
    await visitor.open(
      link("{n}d10>={target}", { "var.n": "1..8", "var.target": "8", cells: "at-least" }),
    );
    await visitor.chart();
  },
  async error(visitor) {
    await visitor.open(link("3d6"));
    await visitor.chart();
    await visitor.write("3d6>=10");
    await visitor.status("refused");
  },
  async warning(visitor) {
    await visitor.open();
    await visitor.write("d4");
    await visitor.open(link("(3d6+2)>=3"));
    await visitor.chart();
  },
  async anydice(visitor) {
    await visitor.open(
      link('\\ Pools \\\nloop N over {2..4} {\n  output [highest 2 of Nd6] named "[N] dice"\n}'),
    );
    await visitor.chart();
  },
  async working(visitor) {
    await visitor.open(link(SLOW, { method: "simulate" }));
    await visitor.sees("Stop");
  },
  async versus(visitor) {
    await visitor.open(
      link("2d6\nd12\n3d4", { show: "versus", target: "8", question: "Which wins?" }),
    );
    await visitor.chart();
  },
  async panels(visitor) {
    await visitor.open(link('loop N over {1..12} { output Nd6 named "[N] dice" }\noutput d20'));
    await visitor.chart();
  },
  async asking(visitor) {
    const text = "[[?{Roll|Normal,1d20|Advantage,2d20kh1}+@{strength}]]";
    await visitor.open(link(text, { language: "roll20" }));
    await visitor.status("asking");
  },
  async documents(visitor) {
    await visitor.open();
    await visitor.write("d8 + 3  # Longsword");
    await visitor.press("Documents");
    await visitor.page.getByRole("button", { name: "Duplicate" }).first().click();
    await visitor.page.getByRole("button", { name: "Duplicate" }).first().click();
    await visitor.page.getByRole("button", { name: "Delete" }).first().click();
  },
  async examples(visitor) {
    await visitor.open();
    await visitor.press("Examples");
    await visitor.sees("Yahtzee");
  },
  async reference(visitor) {
    await visitor.open();
    await visitor.press("Reference");
    await visitor.sees("Advantage");
  },
  async broken(visitor) {
    await visitor.open("#text=3d6%2");
    await visitor.chart();
  },
};
