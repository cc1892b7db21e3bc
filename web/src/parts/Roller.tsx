// Rolling the text, with every die shown and the last few results kept.

import type { Die } from "dice-toolkit";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { sentence, spell } from "../spell.ts";
import type { View } from "../view.ts";
import { roller, whyNot } from "../work/engine.ts";
import type { Throw, Throws } from "../work/protocol.ts";
import { Prose } from "./Prose.tsx";

const MOST_KEPT = 8;
/** A tab keeps the rolls of the document that it last rolled, through a reload. */
const KEY = "dice.rolls";

interface Props {
  id: string;
  view: View;
  /** What stands above the dice. */
  children: ComponentChildren;
}

export function Roller({ id, view, children }: Props) {
  const [history, setHistory] = useState(() => recall(id));
  const [failure, setFailure] = useState<{ of: View; message: string } | null>(null);
  /** Each press waits for the one before, as it must while the roller loads. */
  const [waiting, setWaiting] = useState<{ view: View }[]>([]);
  const [next] = waiting;
  useEffect(() => {
    if (!next) return;
    void roller.run("roll", [next.view]).then((outcome) => {
      const isDone = "done" in outcome;
      if (isDone) setHistory((old) => [outcome.done, ...old].slice(0, MOST_KEPT));
      setFailure(isDone ? null : { of: next.view, message: whyNot(outcome) });
      setWaiting((old) => (isDone ? old.slice(1) : []));
    });
  }, [next]);
  useEffect(() => remember(id, history), [id, history]);

  const [latest, ...earlier] = history;
  return (
    <section class="card roller" aria-label="Rolling">
      {children}
      <div class="bar">
        <h2>Try it {next && <span class="note working">Rolling…</span>}</h2>
        <button
          type="button"
          class="primary"
          disabled={!view.text.trim()}
          onClick={() => setWaiting((old) => [...old, { view }])}
        >
          Roll
        </button>
      </div>
      {failure?.of === view && (
        <p class="problem error" role="alert">
          <span>
            <Prose>{sentence(failure.message)}</Prose>
          </span>
        </p>
      )}
      {!latest && <p class="note">Roll the dice once, and see how each fell.</p>}
      <p class="unseen" role="status">
        {latest?.shown.map(({ title, total }) => `${title}: ${total}.`).join(" ")}
      </p>
      {latest?.shown.map((thrown, at) => (
        <Thrown key={at} thrown={thrown} />
      ))}
      {!!latest?.leftOut && (
        <p class="note">
          These are the first {latest.shown.length} of {latest.shown.length + latest.leftOut} rolls.
        </p>
      )}
      {earlier.length > 0 && (
        <>
          <h3>Earlier</h3>
          <ol class="history">
            {earlier.map((throws) => (
              <li key={throws}>
                {throws.shown.map(({ line }, at) => (
                  <code key={at}>{line}</code>
                ))}
              </li>
            ))}
          </ol>
        </>
      )}
    </section>
  );
}

function Thrown({ thrown: { title, total, line, dice } }: { thrown: Throw }) {
  return (
    <div class="throw">
      <p>
        <span>{title}</span> <strong>{total}</strong>
      </p>
      <ul class="dice">
        {dice.map((die, place) => (
          <Face key={place} die={die} />
        ))}
      </ul>
      <code>{line}</code>
    </div>
  );
}

// Rolls are not work, so nothing is said if there is no room for them.

function recall(id: string): Throws[] {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    return kept.id === id ? kept.history : [];
  } catch {
    return [];
  }
}

function remember(id: string, history: Throws[]): void {
  try {
    if (history.length > 0) sessionStorage.setItem(KEY, JSON.stringify({ id, history }));
  } catch {}
}

/** Each state has a mark and a word as well as a colour. */
function Face({ die }: { die: Die }) {
  const states = [
    [!die.kept, "dropped", ""],
    [die.exploded, "exploded", "!"],
    [die.earlier.some((draw) => draw.rerolled), "rerolled", "↻"],
    [die.success, "success", "✓"],
    [die.failure, "failure", "✗"],
    [die.critical_success || die.critical_failure, "critical", "*"],
  ] as const;
  const held = states.filter(([holds]) => holds);
  const words = held.map(([, word]) => word);
  return (
    <li class={words.join(" ")} title={[`d${die.sides}`, ...words].join(", ")}>
      {die.text ?? spell(die.value)}
      <sup aria-hidden="true">{held.map(([, , mark]) => mark)}</sup>
      <span class="unseen">{words.join(", ")}</span>
    </li>
  );
}
