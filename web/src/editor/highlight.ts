// Colours for the text. They are only a guess by its look: the parser alone says what it means.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Choice } from "../view.ts";

export const KEYWORDS = [
  ..."def let given each in where if then else case when and or not".split(" "),
  ..."best worst cheapest from".split(" "),
];
export const ANYDICE_KEYWORDS = [
  "output",
  "named",
  "function",
  "result",
  "loop",
  "over",
  "if",
  "else",
  "set",
  "to",
];

type Rule = readonly [pattern: RegExp, token: string | null];

const word = (words: string[], flags = "") => new RegExp(`^(?:${words.join("|")})\\b`, flags);
const TEXT: Rule = [/^"(?:[^"\\]|\\.)*"?/, "string"];
const NUMBER: Rule = [/^\d+(?:\.\d+)?/, "number"];

const OF_DICE: Rule[] = [
  [/^#(?!").*/, "comment"],
  TEXT,
  [/^[@?]?\{[^{}:,]*\}|^@[\w.]+/, "variableName"],
  [word(KEYWORDS, "i"), "keyword"],
  // `4d6kh3`, `d%`, `2dF`, `d:coin`, and the `d` of `d[1,2]` or `d{sides}`.
  [/^\d*d(?:(?:\d+|%|fv?\b|:\w+)[a-z\d!]*|(?=[[({]))/i, "typeName"],
  [/^\w+(?=\()|^\.[a-z_]+/i, "propertyName"],
  NUMBER,
  [/^\w+/, null],
];

const OF_ANYDICE: Rule[] = [
  TEXT,
  [word(ANYDICE_KEYWORDS), "keyword"],
  [/^\d*d(?:\d+|(?![a-z]))/, "typeName"],
  [/^[A-Z_]+/, "variableName"],
  [/^[a-z]+/, "propertyName"],
  NUMBER,
];

const STYLE = HighlightStyle.define([
  { tag: tags.comment, class: "is-comment" },
  { tag: tags.string, class: "is-text" },
  { tag: tags.variableName, class: "is-variable" },
  { tag: tags.keyword, class: "is-keyword" },
  { tag: tags.typeName, class: "is-dice" },
  { tag: tags.propertyName, class: "is-function" },
]);

export function highlighting(language: Choice<"language">): Extension {
  const isAnyDice = language === "anydice";
  const parser = StreamLanguage.define({
    startState: () => ({ isInComment: false }),
    token(stream, state) {
      // AnyDice's comments stand between backslashes, over any number of lines.
      if (isAnyDice && (state.isInComment || stream.eat("\\"))) {
        state.isInComment = !stream.match(/^[^\\]*\\/);
        if (state.isInComment) stream.skipToEnd();
        return "comment";
      }
      const rule = (isAnyDice ? OF_ANYDICE : OF_DICE).find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
  return [parser, syntaxHighlighting(STYLE)];
}
