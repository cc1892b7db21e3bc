// Best play, and playing by hand.

import assert from "node:assert/strict";
import { PIG, TURN } from "./scenes.js";
import { link } from "./site.js";
import { visit } from "./visit.js";

const settled = (visitor) =>
  visitor.page.locator('.game[aria-busy="false"] .turn').waitFor({ state: "attached" });

visit("a text with a choice shows its strategy, and one without shows none", async (visitor) => {
  await visitor.open(link(`d6\n${TURN}`));
  await visitor.sees("roll while t is 0 to 19; hold from 20", ".strategy");
  await visitor.write("def best(p) = max(p)\nbest(3d6)");
  await visitor.chart("best(3d6)");
  assert.equal(await visitor.page.locator(".strategy, .game").count(), 0);
});

visit("fixing all names but two gives a map", async (visitor) => {
  await visitor.open(link(PIG));
  await visitor.sees("met most often", ".strategy");
  const field = visitor.page.getByLabel("Only where");
  await field.fill("yuo=10");
  await field.press("Enter");
  await visitor.sees("No choice reads the name", ".strategy");
  await field.fill("you=10, r=2");
  await field.press("Enter");
  await visitor.page.locator(".strategy .chart svg").waitFor();
});

visit("a visitor is told what each choice cost", async (visitor) => {
  await visitor.open(link(`d6\n${TURN}`));
  await visitor.press("Play");
  await visitor.press("hold");
  await visitor.sees("You take hold, which costs 8.14 against roll.", ".game .history");
  await visitor.sees("The result is 0.", ".game");

  await visitor.press("New game");
  await visitor.sees("Now t = 0.", ".game");
  const turn = visitor.page.locator(".game .turn");
  for (let now = 0; now >= 0; now = Number(/t = (\d+)/.exec(await turn.textContent())?.[1] ?? -1)) {
    await visitor.press(now < 20 ? "roll" : "hold");
    await visitor.page.locator(".game .history li", { hasText: `With t = ${now}:` }).waitFor();
    await settled(visitor);
  }
  await visitor.sees("No choice of yours has cost anything.", ".game");
});
