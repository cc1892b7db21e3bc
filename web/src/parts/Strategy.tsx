// How to play each choice of the text.

import { useEffect, useState } from "preact/hooks";
import { sentence } from "../spell.ts";
import type { View } from "../view.ts";
import { adviser, type Outcome, whyNot } from "../work/engine.ts";
import type { Advice, Guide, Look } from "../work/protocol.ts";
import { Chart } from "./Chart.tsx";
import { Prose } from "./Prose.tsx";
import { Sheet } from "./Sheet.tsx";

export function Strategy({ view, look }: { view: View; look: Look }) {
  const [at, setAt] = useState("");
  const [outcome, setOutcome] = useState<Outcome<Advice | null> | null>(null);
  const [isWorking, setWorking] = useState(true);
  useEffect(() => {
    setWorking(true);
    void adviser.run("advise", [view, look, at]).then((ended) => {
      setOutcome(ended);
      setWorking(false);
    });
    return () => adviser.stop();
  }, [look, at]);

  const advice = outcome && "done" in outcome ? outcome.done : null;
  return (
    <section class="strategy" aria-label="Best play" aria-busy={isWorking}>
      <div class="bar">
        <h2>Best play {isWorking && <span class="note working">Working…</span>}</h2>
        <label>
          Only where{" "}
          <input
            placeholder="me=40, you=75"
            spellcheck={false}
            onChange={({ currentTarget }) => setAt(currentTarget.value)}
            onKeyDown={({ key, currentTarget }) => key === "Enter" && setAt(currentTarget.value)}
          />
        </label>
      </div>
      {outcome && !("done" in outcome) && (
        <p class="note" role="alert">
          <Prose>{sentence(whyNot(outcome))}</Prose>
        </p>
      )}
      {advice?.worth && <p>{advice.worth}</p>}
      {advice?.choices.map((guide, place) => (
        <Choice key={place} guide={guide} number={place + 1} />
      ))}
      {advice?.notes.map((note) => (
        <p key={note} class="note">
          <Prose>{sentence(note)}</Prose>
        </p>
      ))}
    </section>
  );
}

function Choice({ guide, number }: { guide: Guide; number: number }) {
  const { heading, rule, cells, map } = guide;
  return (
    <>
      <h3>
        <code>{heading}</code>
      </h3>
      {rule && <p class="rule">{rule}</p>}
      {map && <Chart spec={map} />}
      {cells && (
        <Sheet name={`Choice ${number}`} cells={cells} rest="Fix a name to see the rest." />
      )}
    </>
  );
}
