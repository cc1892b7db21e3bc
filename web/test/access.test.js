// Every view, at both sizes and in each theme. With SHOTS set to a folder, it keeps their pictures.

import assert from "node:assert/strict";
import axe from "axe-core";
import { SCENES } from "./scenes.js";
import { DESKTOP, IS_FIREFOX, PHONE } from "./site.js";
import { visit } from "./visit.js";

for (const [size, viewport] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
  // A theme changes only the colours, which axe reads alike in any browser.
  for (const colorScheme of IS_FIREFOX ? ["light"] : ["light", "dark"]) {
    const check = async (visitor) => {
      const { page } = visitor;
      for (const [name, reach] of Object.entries(SCENES)) {
        await reach(visitor);
        await page.evaluate(() =>
          Promise.allSettled(document.getAnimations().map((animation) => animation.finished)),
        );
        if (process.env.SHOTS) {
          const path = `${process.env.SHOTS}/${size}-${colorScheme}-${name}.png`;
          await page.screenshot({ path, fullPage: true });
        }
        await page.evaluate(axe.source);
        // axe takes a link to an example, which is all fragment, for one that skips within the page.
        const options = { rules: { "skip-link": { enabled: false } } };
        const { violations } = await page.evaluate((given) => window.axe.run(given), options);
        const found = violations.map(({ id, nodes }) => `${name}: ${id} in ${nodes[0].html}`);
        assert.deepEqual(found, []);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.ok(width <= viewport.width, `${name} scrolls sideways`);
        await page.evaluate(() => localStorage.clear());
      }
    };
    visit(`axe finds nothing on a ${size}, ${colorScheme}`, check, { viewport, colorScheme });
  }
}

const large = async (visitor) => {
  for (const [name, reach] of Object.entries(SCENES)) {
    await reach(visitor);
    const outside = await visitor.page.evaluate(() => {
      document.documentElement.style.fontSize = "150%";
      const controls = [...document.querySelectorAll("button, select, input")];
      const isOutside = (it) => it.getBoundingClientRect().right > innerWidth;
      return controls.filter(isOutside).map((it) => it.outerHTML);
    });
    assert.deepEqual(outside, [], name);
  }
};
visit("with text at 150%, no control leaves a phone's screen", large, { viewport: PHONE });

visit("it works by keyboard, and tells a screen reader", async (visitor) => {
  const { keyboard } = visitor.page;
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 40; presses++) {
      await keyboard.press("Tab");
      if (await visitor.page.locator(`${selector}:focus`).count()) return;
    }
    assert.fail(`Tab never reaches ${selector}`);
  };
  await visitor.open();
  await tabTo("nav button:nth-of-type(2)");
  await keyboard.press("Enter");
  await visitor.sees("Yahtzee");
  await keyboard.press("Escape");
  await tabTo(".cm-content");
  await keyboard.press("ControlOrMeta+a");
  await keyboard.type("{n}d6 # Pool");
  await visitor.sees("Sweep n");
  await tabTo(".stepper input");
  await keyboard.press("ArrowUp");
  await tabTo("[name=As]");
  await keyboard.press("ArrowRight");
  await visitor.sees("11.27%");
  await visitor.sees("mean 14.00", ".results [role=status]");
  await tabTo(".roller button");
  await keyboard.press("Enter");
  await visitor.sees(/^Pool: \d+\.$/, ".roller");
});
