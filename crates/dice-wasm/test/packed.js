// Packs the package, installs it outside the checkout, and runs the tests in `installed` there.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "smol-toml";

const home = join(import.meta.dirname, "..");
const root = join(home, "../..");
const away = mkdtempSync(join(tmpdir(), "dice-toolkit-"));
const run = (cwd, program, ...words) => execFileSync(program, words, { cwd, stdio: "inherit" });
const read = (path) => readFileSync(join(root, path), "utf8");
const cases = (path) => parse(read(path), { integersAsBigInt: "asNeeded" }).case;

/** The JavaScript of a page, in which `// 13` after a line says what it gives. */
function examples(page) {
  const blocks = Array.from(read(page).matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
  const checked = blocks.join("\n").replace(/^( *)([^=\n].*); \/\/ (.*)$/gm, "$1same($2, $3);");
  return `import { deepStrictEqual as same } from "node:assert";\n${checked}`;
}

try {
  const fixtures = {
    cases: readdirSync(join(root, "fixtures/cases")).flatMap((file) =>
      cases(`fixtures/cases/${file}`),
    ),
    programs: cases("fixtures/anydice.toml"),
    // Sides and faces past 2^53 must not pass through floats.
    seeds: JSON.parse(read("fixtures/seeds/faces.json").replace(/\d+/g, '"$&"')),
    rolls: JSON.parse(read("fixtures/stored/rolls-1.json")),
    generators: JSON.parse(read("fixtures/stored/generators-1.json")),
    statistics: JSON.parse(read("fixtures/stored/tally-1.json")),
  };
  const json = JSON.stringify(fixtures, (_, value) =>
    typeof value === "bigint" ? `${value}` : value,
  );
  cpSync(join(home, "test/installed"), away, { recursive: true });
  cpSync(join(home, "examples"), away, { recursive: true });
  writeFileSync(join(away, "fixtures.json"), json);
  writeFileSync(join(away, "package.json"), '{ "type": "module" }');
  writeFileSync(join(away, "manual.test.js"), examples("docs/javascript.md"));
  writeFileSync(join(away, "front.test.js"), examples("README.md"));
  writeFileSync(join(away, "readme.test.js"), examples("crates/dice-wasm/README.md"));

  run(home, "npm", "pack", "--silent", "--pack-destination", away);
  const archive = readdirSync(away).find((file) => file.endsWith(".tgz"));
  run(away, "npm", "install", "--silent", "--offline", "--no-audit", `./${archive}`);
  process.env.TOOLS = root;
  run(away, "node", "--test", "--test-reporter=spec");
  const tsc = join(root, "node_modules/.bin/tsc");
  run(away, tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "types.ts");
} finally {
  rmSync(away, { recursive: true });
}
