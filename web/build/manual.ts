// Makes the module `virtual:manual`: the examples and the reference, from the manual's own pages.

import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import type { Example, Game, Manual, Topic } from "../src/manual.ts";

const ID = "virtual:manual";

/** The page and the heading of each table that names functions and methods. */
const VOCABULARY = [
  ["notation", "Whole mechanics"],
  ["notation", "Numbers"],
  ["notation", "Pools and modifiers"],
  ["games", "Decks and pools"],
  ["notation", "Dice"],
] as const;

export function manual(): Plugin {
  return {
    name: "manual",
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    load: (id) => (id === `\0${ID}` ? `export default ${JSON.stringify(read())};` : null),
  };
}

function read(): Manual {
  const games = Array.from(sections("cookbook"), ([name, text]) => game(name, text));
  const ours = Array.from(sections("phrasebook").keys(), (heading) => topic("phrasebook", heading));
  const rows = [...VOCABULARY.map(([page, heading]) => topic(page, heading)), ...ours];
  const topics = [...ours, topic("anydice", "Phrasebook")];
  return { games, topics, vocabulary: rows.flatMap(({ rows }) => rows) };
}

function sections(page: string): Map<string, string> {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  const parts = text.replaceAll("\r\n", "\n").split(/^## /m).slice(1);
  return new Map(parts.map((part) => [part.split("\n", 1)[0] ?? "", part.replace(/.*\n/, "")]));
}

function topic(page: string, heading: string): Topic {
  const table = /^\|.*\n(?:\|.*\n)+/m.exec(sections(page).get(heading) ?? "")?.[0];
  if (!table) throw new Error(`docs/${page}.md has no table under "${heading}"`);
  const cells = (line: string) =>
    line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map(prose);
  const [columns = [], , ...rows] = table.trim().split("\n").map(cells);
  return { title: page === "anydice" ? "From AnyDice" : heading, columns, rows };
}

/** Keeps the words of a link, and the backticks of code. */
function prose(markdown: string): string {
  const plain = markdown.replace(/(`[^`]*`)|\[([^\]]+)\]\([^)]+\)/g, "$1$2");
  return plain.replaceAll("\\|", "|").replace(/\s+/g, " ").trim();
}

/** A section of the cookbook is questions, each followed by the commands that answer it. */
function game(name: string, section: string): Game {
  const blocks = section.matchAll(/(.*?)```console\n(.*?)```/gs);
  const questions = Array.from(blocks, ([, asked = "", block = ""]) => ({
    asked: prose(asked),
    examples: Array.from(
      block.matchAll(/^\$ dice \w+ ((?:'[^']*'|[^'\n])+)([^$]*)/gm),
      ([, line, output]) => example(line ?? "", output ?? ""),
    ),
  }));
  return { name, questions };
}

function example(commandLine: string, output: string): Example {
  const words = Array.from(commandLine.matchAll(/'([^']*)'|\S+/g), ([all, inner]) => inner ?? all);
  // `…, at least 4: 81.25% (13/16)`, `chance 62.50% (5/8)` or `mean 12.24, …`.
  const figure = /(?:: |^chance )([\d.]+%)(?: \(.*)?$|^(mean [^,]+),/m.exec(output);
  const answer = figure?.[1] ?? figure?.[2] ?? "";
  const found: Example = {
    text: "",
    variables: [],
    way: "at-least",
    target: "",
    isVersus: false,
    answer,
  };
  const rolls = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!word.startsWith("--")) {
      rolls.push(asEntries(word));
    } else if (word === "--versus") {
      found.isVersus = true;
    } else if (word === "--var") {
      found.variables.push((words.shift() ?? "").split("=", 2) as [string, string]);
    } else if (word === "--at-least" || word === "--at-most") {
      [found.way, found.target] = [
        word === "--at-least" ? "at-least" : "at-most",
        words.shift() ?? "",
      ];
    } else {
      words.shift();
    }
  }
  return { ...found, text: rolls.join("\n"), answer: rolls.length > 1 ? "" : answer };
}

/** The cookbook indents each definition of a command by two, and what continues it by four. */
function asEntries(expression: string): string {
  return expression.replace(/;\n {2}(?=\S)/g, "\n").replace(/\n {2}/g, "\n");
}
