// After `tsc`: makes the CommonJS half of the package, which has the same types.

import { cpSync, statSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const isType = (path) => statSync(path).isDirectory() || path.endsWith(".d.ts");

// It is as deep as `dist`, so that the paths of the WebAssembly hold.
const common = { outdir: "cjs", outbase: "dist", bundle: true, format: "cjs", platform: "node" };

buildSync({ ...common, entryPoints: ["dist/start.js", "dist/light/start.js"] });
buildSync({
  ...common,
  entryPoints: ["dist/node.js", "dist/light/node.js"],
  define: { "import.meta.url": "ownUrl" },
  banner: { js: 'const ownUrl = require("node:url").pathToFileURL(__filename).href;' },
});
cpSync("dist", "cjs", { recursive: true, filter: isType });
writeFileSync("cjs/package.json", '{ "type": "commonjs" }\n');
