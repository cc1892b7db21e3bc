// The way in for browsers and workers. A bundler sees this URL, and copies the file that it names.

import init from "../../wasm/roller/dice_wasm.js";

await init({ module_or_path: new URL("../../wasm/roller/dice_wasm_bg.wasm", import.meta.url) });

export * from "./index.js";
