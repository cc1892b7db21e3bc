// What both ways in export for rolling, but for the `Roller`, which is of one module.

export type { Draw, Sheet } from "./call.js";
export type { Rolled, RollFormat, RollRecord } from "./rolled.js";
export {
  type Expression,
  type InlineRoll,
  Macros,
  type RollerOptions,
  type Using,
} from "./roller.js";
