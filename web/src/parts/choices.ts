// The parts that are loaded for a text with a choice.

export { Game } from "./Game.tsx";
export { Strategy } from "./Strategy.tsx";
