// The whole page: the text on one side, and what it comes to on the other.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLook } from "../look.ts";
import { useOdds } from "../odds.ts";
import { type Open, session, useOpen } from "../session.ts";
import { languageOf, nameOf } from "../view.ts";
import { Header } from "./Header.tsx";
import { Notice } from "./Notice.tsx";
import { Results } from "./Results.tsx";
import { Roller } from "./Roller.tsx";
import { Variables } from "./Variables.tsx";
import { Writing } from "./Writing.tsx";

export function App() {
  const open = useOpen();
  return open && <Page open={open} />;
}

function Page({ open }: { open: Open }) {
  const [{ view, visit }, { change }] = [open, session];
  const room = useRef<HTMLDivElement>(null);
  const look = useLook(room);
  const [odds, work] = useOdds(visit, view, look);
  // Another text, or another value of a variable, is another game.
  const game = JSON.stringify([view.text, [...view.variables]]);
  const { Game, Strategy } = useChoices(odds.rolls.some((roll) => roll.hasChoices));

  // The service worker fetches every file, which must not slow the first answer. Without it, as on
  // a host that has no HTTPS, the page still works while it is online.
  const hasBegun = odds.status !== "working";
  useEffect(() => {
    if (hasBegun) navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  }, [hasBegun]);
  const name = nameOf(view);
  useLayoutEffect(() => {
    document.title = `${name} · dice`;
  }, [name]);

  return (
    <>
      <Header view={view} />
      <main>
        <Notice open={open} />
        <section class="card writing" aria-label="Your rolls">
          <Writing open={open} change={change} problems={odds.problems} />
          <Variables key={visit} view={view} change={change} controls={odds.controls} />
        </section>
        <Results view={view} change={change} odds={odds} work={work} room={room}>
          {Strategy && look && <Strategy key={game} view={view} look={look} />}
        </Results>
        {languageOf(view) !== "anydice" && (
          <Roller key={visit} id={open.id} view={view}>
            {Game && <Game key={game} view={view} />}
          </Roller>
        )}
      </main>
      <footer>
        All the work is done in your browser, and nothing is sent anywhere.{" "}
        <a href="licences.md">Licences</a>
      </footer>
    </>
  );
}

/** The parts for a text with a choice, which the first chart does not wait for. */
function useChoices(isWanted: boolean): Partial<typeof import("./choices.ts")> {
  const [parts, setParts] = useState({});
  useEffect(() => {
    // If they cannot be fetched nor can the whole module, and the odds say so.
    if (isWanted) import("./choices.ts").then(setParts, () => {});
  }, [isWanted]);
  return isWanted ? parts : {};
}
