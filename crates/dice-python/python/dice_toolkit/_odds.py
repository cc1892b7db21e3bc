"""The exact odds of a roll, or of a rule that is written in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from . import _native
from ._distribution import Distribution, native_of, wrap
from ._errors import DiceWarning, warn, warn_of
from ._explanation import Explanation
from ._request import Dialect, Limits, Request, Text, Variable, json_of, only, request_for, several
from ._values import Value, shaped_like


def odds(
    text: Text,
    /,
    *,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> Distribution:
    """The exact odds of a roll.

    >>> dice.odds("d20 + {bonus}", bonus=5).at_least(15)
    Fraction(11, 20)
    """
    if definitions is None and not (variables or dialect or limits):
        solved = _native.solve_plainly(text, keywords)
        if solved is not None:
            return wrap(solved)
    request = request_for(
        "odds",
        {},
        [text],
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return only(solve(request), "compare() gives the odds of them all")


def fold(
    pools: str | Iterable[str],
    start: Value,
    step: Callable[..., Value],
    *,
    every_face: bool = False,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> Distribution:
    """The odds of any rule for reading a pool of dice, or several pools together.

    `step(state, value, count)` is called for each value that the dice show, highest first, with how many
    show it, and gives the next state. With several pools it gets a count for each. The result is the last
    state. No hands are listed, so the less a state holds, the larger the pools can be. With
    `every_face` it is also called for the values that the pools could show and do not, with counts of 0.

    >>> pairs = dice.fold("20d10", 0, lambda found, value, count: found + count // 2)
    >>> round(float(pairs.at_least(9)), 4)
    0.0962
    """
    request = request_for(
        "explain",
        {},
        several(pools),
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        limits=limits,
    )
    notations = [pool.notation for pool in Explanation._all_for(request)]

    def next_state(state: Value, *shown: Value) -> Value:
        return step(shaped_like(start, state), *shown)

    def run(first: Value, step: Callable[..., Value]) -> Distribution:
        return wrap(_native.fold(notations, first, step, json_of(limits)))

    if not every_face:
        return run(start, next_state)

    seen: set[Value] = set()

    def note(state: Value, value: Value, *counts: int) -> Value:
        seen.add(value)
        return state

    run(0, note)
    faces = list(Distribution(seen))[::-1] if seen else []
    places, none = {face: at for at, face in enumerate(faces)}, (0,) * len(notations)

    def catch_up(held: Value, end: int) -> Value:
        place, state = held
        for face in faces[place:end]:
            state = next_state(state, face, *none)
        return state

    def after_the_unrolled(held: Value, value: Value, *counts: int) -> Value:
        return places[value] + 1, next_state(catch_up(held, places[value]), value, *counts)

    return run((0, start), after_the_unrolled).map(lambda held: catch_up(held, len(faces)))


def process(
    start: Value | Distribution,
    step: Callable[[Value], Value | Distribution | None],
    *,
    limits: Limits | None = None,
) -> Distribution:
    """The odds of the state in which a game ends. They are exact even if states come round again.

    `step(state)` gives the odds of the next state, or a certain one. At an end it gives `None`, or the state
    itself. A state is any result, such as a tuple or a named tuple, and `step` is asked about each only once.

    >>> bet = dice.Distribution([-1, 1])
    >>> dice.process(3, lambda purse: purse + bet if 0 < purse < 10 else None)[10]
    Fraction(3, 10)
    """

    def next_odds(state: Value) -> _native.Odds | None:
        after = step(shaped_like(start, state))
        is_end = after is None or (not isinstance(after, Distribution) and after == state)
        return None if is_end else native_of(after)

    first = native_of(start)
    return wrap((first.within(json_of(limits)) if limits else first).run_to_end(next_odds))


def solve(request: Request) -> list[Distribution]:
    """The odds of each roll, or of each output of a program."""
    solved, caveats = _native.solve(*request)
    warn_of(caveats)
    found = []
    for answer in solved:
        if isinstance(answer, str):
            warn(DiceWarning(f"the output {answer!r} is the empty die, which has no odds, and is left out"))
        else:
            found.append(wrap(answer))
    return found
