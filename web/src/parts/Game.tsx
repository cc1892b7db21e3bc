// Playing the text by hand: the dice are rolled, the visitor chooses, and each choice is priced.

import type { Played } from "dice-toolkit";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { sentence } from "../spell.ts";
import type { View } from "../view.ts";
import { referee, whyNot } from "../work/engine.ts";
import { Prose } from "./Prose.tsx";

const MOST_TURNS = 12;
/** `best n in 1..10000` would make the page slow with a button for each. */
const MOST_BUTTONS = 40;

/** All that there is to a game: the same seed and choices give it again. */
interface Moves {
  seed: number;
  choices: number[];
}

export function Game({ view }: { view: View }) {
  const [moves, setMoves] = useState<Moves | null>(null);
  const [shown, setShown] = useState<{ of: Moves; game: Played | string } | null>(null);
  useEffect(() => {
    if (!moves) return;
    void referee.run("play", [view, moves.seed, moves.choices]).then((outcome) => {
      setShown({ of: moves, game: "done" in outcome ? outcome.done : whyNot(outcome) });
    });
    return () => referee.stop();
  }, [moves]);

  // The button that was pressed may be gone, and the keyboard must not lose its place.
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!shown || document.activeElement !== document.body) return;
    const buttons = section.current?.querySelectorAll("button") ?? [];
    (buttons[1] ?? buttons[0])?.focus();
  }, [shown]);

  const isWaiting = !!moves && shown?.of !== moves;
  const begin = () => setMoves({ seed: Math.floor(Math.random() * 2 ** 32), choices: [] });
  const take = (place: number) => {
    if (moves && !isWaiting) setMoves({ ...moves, choices: [...moves.choices, place] });
  };
  return (
    <section class="game" aria-label="Playing" aria-busy={isWaiting} ref={section}>
      <div class="bar">
        <h2>Play it {isWaiting && <span class="note working">Thinking…</span>}</h2>
        <button type="button" class="primary" onClick={begin}>
          {moves ? "New game" : "Play"}
        </button>
      </div>
      {!shown && <p class="note">Make the choices yourself, and see what each one costs.</p>}
      {typeof shown?.game === "string" && (
        <p class="problem error" role="alert">
          <span>
            <Prose>{sentence(shown.game)}</Prose>
          </span>
        </p>
      )}
      {typeof shown?.game === "object" && <Table game={shown.game} take={take} />}
    </section>
  );
}

function Table({ game, take }: { game: Played; take: (place: number) => void }) {
  const waiting = game.turns.find(({ taken }) => taken === null);
  const made = game.turns.filter(({ taken }) => taken !== null).reverse();
  const options = waiting?.options ?? [];
  return (
    <>
      <div class="turn" role="status">
        <ul class="dice" aria-label="Just rolled">
          {(waiting ?? game).dice.map((die, place) => (
            <li key={place}>{die}</li>
          ))}
        </ul>
        {waiting?.names && <p>Now {waiting.names}.</p>}
        {game.result !== null && (
          <p>
            The result is <strong>{game.result}</strong>. {game.verdict}
          </p>
        )}
        <p class="unseen">{made[0]?.verdict}</p>
      </div>
      <div class="options">
        {options.length > MOST_BUTTONS ? (
          <select
            aria-label="Your option"
            value=""
            onChange={({ currentTarget }) => take(currentTarget.selectedIndex)}
          >
            <option value="">Choose…</option>
            {options.map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        ) : (
          options.map((option, place) => (
            <button key={option} type="button" onClick={() => take(place + 1)}>
              {option}
            </button>
          ))
        )}
      </div>
      <ol class="history" aria-label="Choices so far">
        {made.slice(0, MOST_TURNS).map(({ names, verdict, cost }, back) => (
          <li key={made.length - back} class={cost === 0 ? "" : "costly"}>
            {names && `With ${names}: `}
            {verdict}
          </li>
        ))}
      </ol>
    </>
  );
}
