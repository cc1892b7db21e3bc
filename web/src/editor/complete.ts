// What the editor offers to finish a word with.

import manual from "virtual:manual";
import { autocompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import type { Choice } from "../view.ts";
import { Engine } from "../work/engine.ts";
import { ANYDICE_KEYWORDS, KEYWORDS } from "./highlight.ts";

const FUNCTIONS = fromReference(/(?<![\w.:])([a-z_]{3,})\(/g, "(");
const METHODS = fromReference(/\.([a-z_]{3,})/g, "");

let readyDice: Completion[] | undefined;
/** A job on the roller's engine would take the place of a roll. */
const lister = new Engine("whole");

export function completion(language: () => Choice<"language">): Extension {
  // Enter ends a line, unless an offer has been picked out with the arrow keys.
  const override = [(context: CompletionContext) => offer(context, language())];
  return autocompletion({ override, icons: false, selectOnOpen: false });
}

async function offer(context: CompletionContext, language: Choice<"language">) {
  const before = context.matchBefore(/.*/)?.text ?? "";
  const [, opening = "", typed = ""] = /(d:|[.{]|)([a-z_]\w*|)$/i.exec(before.slice(-80)) ?? [];
  const start = before.slice(0, before.length - typed.length);
  // Nothing is offered after `4d6dl`, `d20` or the name of a roll.
  const isInProse = /#|^(?:[^"]*"[^"]*")*[^"]*"[^"]*$/.test(start);
  const isWord = opening !== "" || (/^[a-z_]{2}/i.test(typed) && !/[\d!%)\]}]$/.test(start));
  if (isInProse || !(isWord || context.explicit)) return null;
  if (opening === "." && !typed && /[\d.]\.$/.test(start) && !/d\w+\.$/i.test(start)) return null;

  const options = await optionsFor(language, opening, context.state.doc.toString());
  const matching = options.filter(({ label }) => label.startsWith(typed));
  // Whoever has typed all of `max` may want no more, though there is `maximum`.
  if (matching.some(({ label }) => label === typed)) return null;
  return { from: context.pos - typed.length, options: matching };
}

async function optionsFor(
  language: Choice<"language">,
  opening: string,
  text: string,
): Promise<Completion[]> {
  const plain = (words: string[]) => Array.from(new Set(words), (label) => ({ label }));
  const found = (pattern: RegExp) => Array.from(text.matchAll(pattern), ([, name]) => name ?? "");
  if (language === "anydice") {
    const builtIn = [
      "highest",
      "lowest",
      "middle",
      "explode",
      "count",
      "contains",
      "absolute",
      "maximum",
      "reverse",
      "sort",
    ];
    return opening ? [] : plain([...ANYDICE_KEYWORDS, ...builtIn, ...found(/\b([A-Z_]+):/g)]);
  }
  if (language !== "dice") return [];
  switch (opening) {
    case "d:":
      return [...plain(found(/\bdef\s+(\w+)\s*=/gi)), ...(await namedDice())];
    case ".":
      return METHODS;
    case "{":
      return plain(found(/\{([a-z_]\w*)[}=]/gi));
    default: {
      const heads = found(/\b(?:def|let|each)\s+([\w\s(),]+?)(?:=|\sin\b)/gi);
      const names = heads.flatMap((head) => head.match(/\w+/g) ?? []);
      return [...plain([...names, ...KEYWORDS]), ...FUNCTIONS];
    }
  }
}

async function namedDice(): Promise<Completion[]> {
  if (!readyDice) {
    const outcome = await lister.run("dice", []);
    if (!("done" in outcome)) return [];
    readyDice = outcome.done.map(({ name, description }) => ({ label: name, detail: description }));
  }
  return readyDice;
}

/** Each name that the reference's code has, with what its row says of it. */
function fromReference(pattern: RegExp, suffix: string): Completion[] {
  const all = new Map<string, Completion>();
  for (const row of manual.vocabulary) {
    const info = row.join(" · ").replaceAll("`", "").replace(/^ · /, "");
    for (const [, label = ""] of row.join(" ").matchAll(pattern)) {
      if (!all.has(label)) all.set(label, { label, apply: label + suffix, info });
    }
  }
  return [...all.values()];
}
