// The way in for Node, which loads the WebAssembly at once.

import { readFileSync } from "node:fs";
import { initSync } from "../wasm/dice_wasm.js";

initSync({ module: readFileSync(new URL("../wasm/dice_wasm_bg.wasm", import.meta.url)) });

export * from "./index.js";
