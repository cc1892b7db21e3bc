// What the text comes to: its chart or figures, its summary, and each roll in words.

import type { ComponentChildren, RefObject } from "preact";
import type { Odds, Work } from "../odds.ts";
import { sentence } from "../spell.ts";
import type { Change, View } from "../view.ts";
import { Chart } from "./Chart.tsx";
import { Downloads } from "./Downloads.tsx";
import { Prose } from "./Prose.tsx";
import { Sheet } from "./Sheet.tsx";
import { Method, Status } from "./Status.tsx";
import { Target } from "./Target.tsx";
import { Toolbar } from "./Toolbar.tsx";

/** A file may hold thousands of rolls, and the page must stay quick. */
const MOST_IN_WORDS = 50;

interface Props {
  view: View;
  change: Change;
  odds: Odds;
  /** What a chart must fit in. */
  room: RefObject<HTMLDivElement | null>;
  work: Work;
  /** What stands under the odds. */
  children: ComponentChildren;
}

export function Results({ view, change, odds, room, work, children }: Props) {
  const { answer, rolls, controls, status } = odds;
  const isSwept = controls.some(({ count }) => count > 1);
  const isYesOrNo = rolls.length > 0 && rolls.every((roll) => roll.isYesOrNo);
  const chart = view.as === "chart" ? answer?.chart : undefined;
  const notes = [...(typeof chart === "string" && chart ? [chart] : []), ...(answer?.notes ?? [])];
  return (
    <section class="card results" aria-label="Odds" data-status={status} data-as={view.as}>
      {view.question && (
        <h2 class="asked">
          <Prose>{view.question}</Prose>
        </h2>
      )}
      <Toolbar view={view} change={change} answer={answer} isSwept={isSwept} />
      {!isSwept && answer?.isNumeric !== false && (!isYesOrNo || view.target) && (
        <Target view={view} change={change} chances={answer?.chances ?? null} />
      )}
      <Method view={view} change={change} answer={answer} />
      <div class="stage">
        <Status odds={odds} work={work} view={view} change={change} />
        <div class="answer" ref={room}>
          {notes.map((note) => (
            <p key={note} class="note">
              <Prose>{sentence(note)}</Prose>
            </p>
          ))}
          {typeof chart === "object" && <Chart spec={chart} />}
          {answer?.summary && <Sheet name="Summary" cells={answer.summary} />}
          {answer?.results && (
            <Sheet name="Figures" cells={answer.results} hasBars={answer.kind !== "table"} />
          )}
        </div>
      </div>
      {children}
      {rolls.length > 0 && (
        <dl class="words" aria-label="In words">
          {rolls.slice(0, MOST_IN_WORDS).map(({ title, words }, at) => (
            <div key={at}>
              <dt>{title}</dt>
              <dd>{words}</dd>
            </div>
          ))}
        </dl>
      )}
      <Downloads view={view} answer={status === "done" ? answer : null} />
    </section>
  );
}
