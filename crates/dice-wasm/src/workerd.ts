// The way in for Cloudflare Workers, which compile WebAssembly only when it is imported.

import { initSync } from "../wasm/dice_wasm.js";
import wasm from "../wasm/dice_wasm_bg.wasm";

initSync({ module: wasm });

export * from "./index.js";
