// The way in that loads nothing, for a bundler that is told where the WebAssembly is.

import init, { initSync } from "../../wasm/roller/dice_wasm.js";

/** Starts from the package's `.wasm`, by its URL or in any other form. Call it before anything else. */
export async function start(
  wasm: string | URL | Response | Promise<Response> | BufferSource | WebAssembly.Module,
): Promise<void> {
  await init({ module_or_path: wasm });
}

/** The same at once, from its bytes or its module. A browser may refuse this outside a worker. */
export function startSync(wasm: BufferSource | WebAssembly.Module): void {
  initSync({ module: wasm });
}

export * from "./index.js";
