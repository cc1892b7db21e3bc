// Errors and warnings, placed in the caller's text.

import type * as rust from "./generated.js";

/** What was wrong. `option` is a fault in the options, and not in the text. More may be added. */
export type ErrorKind = Exclude<rust.ErrorKind, "cancelled"> | "option";

/** An error or a warning, with its place. */
export interface Problem {
  /** A sentence that names the cause. */
  readonly message: string;
  /** What to try. */
  readonly hint: string | null;
  /** The whole roll, file or program that it is about, as it was passed. */
  readonly source: string | null;
  /** `source.slice(...span)` is what is at fault. */
  readonly span: readonly [start: number, end: number] | null;
  /** Changes to the `source`, likeliest first. Each gets past the problem by itself. */
  readonly fixes: readonly rust.Fix[];
  /** Other ways to ask, which leave the `source` as it is. */
  readonly remedies: readonly rust.Remedy[];
  /** All of it as plain text, with the fault underlined, for a terminal or a block of code. */
  readonly rendered: string;
  /** As Markdown for whoever typed the roll: with no mention, link or fence, and no advice for you. */
  readonly postable: string;
}

/** Why a call was refused. */
export class DiceError extends Error implements Problem {
  override readonly name = "DiceError";
  readonly kind: ErrorKind;
  /** The limit that was hit, if it is one that the caller can raise. */
  readonly limit: rust.Limit | null;
  declare readonly hint: Problem["hint"];
  declare readonly source: Problem["source"];
  declare readonly span: Problem["span"];
  declare readonly fixes: Problem["fixes"];
  declare readonly remedies: Problem["remedies"];
  declare readonly rendered: Problem["rendered"];
  declare readonly postable: Problem["postable"];

  /** @internal */
  constructor(fault: Fault, files: Files = new Map()) {
    const { message, ...rest } = problemOf(fault, files, `error[${fault.kind}]`);
    super(message);
    this.kind = fault.kind;
    this.limit = fault.limit ?? null;
    Object.assign(this, rest);
  }
}

/** @internal A fault in the options that Rust could not be told of. */
export function optionError(message: string, hint: string | null = null): DiceError {
  return new DiceError({ kind: "option", message, hint });
}

/** @internal What `dice-report`'s `Fault` writes, whose spans count bytes of `text`. */
export interface Fault extends Partial<Omit<DiceError, "source">> {
  kind: ErrorKind;
  message: string;
  text?: string | null;
  file?: string | null;
  line?: number | null;
}

/** @internal The text of each file, by the name that errors call it. */
export type Files = ReadonlyMap<unknown, string>;

/** @internal */
export function problemOf(fault: Fault, files: Files, heading: string): Problem {
  const { message, hint = null, text = null, line, fixes = [], remedies = [] } = fault;
  const file = files.get(fault.file);
  const place = (byte: number) => {
    const bytes = new TextEncoder().encode(text ?? "").subarray(0, byte);
    const before = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    return file !== undefined && line ? offsetInFile(file, line, before) : before.length;
  };
  return {
    message,
    hint,
    source: file ?? text,
    span: fault.span ? [place(fault.span[0]), place(fault.span[1])] : null,
    fixes: fixes.map((fix) => ({ ...fix, span: [place(fix.span[0]), place(fix.span[1])] })),
    remedies,
    rendered: `${heading}: ${fault.rendered ?? message}`,
    postable: fault.postable ?? "the roll could not be made",
  };
}

/**
 * Where `before` ends, if it starts a line of a file. Rust read the file with no byte order mark,
 * and with `\n` for each `\r\n`, so its offsets are not the caller's.
 */
function offsetInFile(file: string, line: number, before: string): number {
  const lines = before.split("\n");
  const ends = /\r\n?|\n/g;
  ends.lastIndex = file.startsWith("\ufeff") ? 1 : 0;
  for (let passed = 2; passed < line + lines.length; passed++) {
    ends.exec(file);
  }
  return ends.lastIndex + (lines.at(-1)?.length ?? 0);
}
