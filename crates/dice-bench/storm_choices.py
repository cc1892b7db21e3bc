"""The games of the `play` suite in PRISM's language, as a user of Storm would write them.

Each gives its model and its question. The chances of whole pools are worked out here, and are not timed.
"""

from collections.abc import Iterable
from itertools import combinations, combinations_with_replacement, product

from storm_games import Outcomes, command, model, tally

Game = tuple[str, str]
FACES = range(1, 7)


def game(
    question: str,
    variables: dict[str, tuple[int, int]],
    commands: Iterable[str],
    won: str,
    rewards: Iterable[str] = (),
) -> Game:
    """Where several commands hold, the player chooses."""
    text = model(variables, commands, won).replace("dtmc", "mdp", 1)
    paid = " ".join(rewards)
    return text + (f"\nrewards {paid} endrewards" if paid else ""), f'{question}=? [F "won"]'


def action(name: str, guard: str, outcomes: Outcomes) -> str:
    """A command that a reward can name."""
    return command(guard, outcomes).replace("[]", f"[{name}]", 1)


def pig(goal: int) -> Game:
    """The fewest turns to the goal. Each begins with a roll."""
    rolls = [("1/6", "(t'=0)"), *(("1/6", f"(t'=t+{face})") for face in FACES[1:])]
    commands = [
        action("roll", f"a+t<{goal}", rolls),
        command(f"a+t<{goal} & t>0", [("1", "(a'=a+t)&(t'=0)")]),
    ]
    variables = {"a": (goal, 0), "t": (goal + 6, 0)}
    return game("Rmin", variables, commands, f"a+t>={goal}", ["[roll] t=0: 1;"])


def shut(tiles: int) -> Game:
    """Whether the box is shut."""
    numbers = range(1, tiles + 1)
    is_shut = " & ".join(f"t{tile}=0" for tile in numbers)
    sums = tally((a + b,) for a, b in product(FACES, repeat=2))
    commands = [command(f"r=0 & !({is_shut})", [(p, f"(r'={r})") for p, (r,) in sums])] + [
        command(
            f"r={sum(part)}" + "".join(f" & t{tile}=1" for tile in part),
            [("1", "(r'=0)" + "".join(f"&(t{tile}'=0)" for tile in part))],
        )
        for size in range(1, 5)
        for part in combinations(numbers, size)
        if 2 <= sum(part) <= 12
    ]
    return game("Pmax", {f"t{tile}": (1, 1) for tile in numbers} | {"r": (12, 0)}, commands, is_shut)


def roulette(start: int, goal: int) -> Game:
    """Whether bets on red reach the goal."""
    commands = [
        command(f"m>={s} & m<{goal}", [("18/38", f"(m'=m+{s})"), ("20/38", f"(m'=m-{s})")])
        for s in range(1, goal)
    ]
    return game("Pmax", {"m": (2 * goal, start)}, commands, f"m>={goal}")


def cards(each: int) -> Game:
    """What is won by stopping in time, if a red card gains 1 and a black one loses 1."""
    commands = [
        command("end=0 & r>0 & b>0", [("r/(r+b)", "(r'=r-1)"), ("b/(r+b)", "(b'=b-1)")]),
        action("stop", "end=0 & (b>=r | b=0)", [("1", "(end'=1)&(r'=0)&(b'=0)")]),
    ]
    variables = {"r": (each, each), "b": (each, each), "end": (1, 0)}
    return game("Rmax", variables, commands, "end=1", ["[stop] b>r: b-r;"])


def luck(attacks: int, points: int) -> Game:
    """The hits, if a point of luck rerolls a miss."""
    commands = [
        action("roll", "n>0 & miss=0", [("9/20", "(n'=n-1)"), ("11/20", "(miss'=1)")]),
        command("miss=1", [("1", "(n'=n-1)&(miss'=0)")]),
        action("roll", "miss=1 & l>0", [("1", "(n'=n-1)&(l'=l-1)&(miss'=0)")]),
    ]
    variables = {"n": (attacks, attacks), "l": (points, points), "miss": (1, 0)}
    return game("Rmax", variables, commands, "n=0", ["[roll] true: 9/20;"])


def throws(guard: str) -> tuple[dict[str, tuple[int, int]], list[str]]:
    """Three throws of five dice, of which `c1` show 1, and so on. They are over when `step` is 5."""

    def counts(dice: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(list(dice).count, FACES))

    def throw(dice: int) -> str:
        ends = [
            (p, "(step'=step+1)" + "".join(f"&(c{f}'=c{f}+{n})" for f, n in enumerate(new, 1) if n))
            for p, new in tally(map(counts, product(FACES, repeat=dice)))
        ]
        return command(f"{guard} & mod(step,2)=0 & c1+c2+c3+c4+c5+c6={5 - dice}", ends)

    def keep(kept: tuple[int, ...]) -> str:
        has = "".join(f" & c{f}>={n}" for f, n in enumerate(kept, 1) if n)
        left = "".join(f"&(c{f}'={n})" for f, n in enumerate(kept, 1))
        return command(f"(step=1 | step=3){has}", [("1", f"(step'=step+1){left}")])

    parts = (counts(it) for size in range(6) for it in combinations_with_replacement(FACES, size))
    variables = {f"c{face}": (5, 0) for face in FACES} | {"step": (5, 0)}
    return variables, [*map(throw, range(6)), *map(keep, parts)]


def straight() -> Game:
    """Whether three throws make a large straight."""
    return game("Pmax", *throws("true"), "step=5 & c2*c3*c4*c5*(c1+c6)=1")


def yahtzee() -> Game:
    """The score of the upper six boxes."""
    boxes = "+".join(f"o{box}" for box in FACES)
    variables, commands = throws(f"{boxes}>0")
    clear = "(step'=0)" + "".join(f"&(c{face}'=0)" for face in FACES)
    commands += [
        action(f"box{box}", f"step=5 & o{box}=1", [("1", f"{clear}&(o{box}'=0)")]) for box in FACES
    ]
    rewards = (f"[box{box}] true: {box}*c{box};" for box in FACES)
    variables |= {f"o{box}": (1, 1) for box in FACES}
    return game("Rmax", variables, commands, f"{boxes}=0", rewards)
