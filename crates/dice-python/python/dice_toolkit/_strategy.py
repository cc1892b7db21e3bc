"""Best play."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ._answer import Answer, field
from ._request import Dialect, Limits, Text, Variable, is_many, only, request_for, spell_each
from ._shown import Charted
from ._values import read_fraction, read_value


@dataclass(frozen=True, kw_only=True)
class Situation:
    """One place in a game where a choice is made. A pool or a tuple is a tuple, and a fraction is a float.

    names: what each name that the options read stands for.
    take: the best option: its name, its place from 1, or the value or the dice that are chosen.
    options: the mean of each option, if all later choices are the best; `None` if the game may then never end.
    """

    names: dict[str, Any]
    take: Any
    options: tuple[tuple[Any, float | None], ...]


@dataclass(frozen=True, kw_only=True)
class Advice:
    """How to play one choice of a roll.

    text: the choice, as it was typed.
    rule: such as "roll while t is 0 to 19; hold from 20", if a sentence can say it.
    extent: whether the situations are "all", all but the furthest of an "open" game, or only the "likeliest".
    situations: each, with what to take there.
    """

    text: str
    rule: str | None
    extent: str
    situations: tuple[Situation, ...]


class Strategy(Answer, Charted):
    """What best play is worth, and how to play. The chart of a choice is a map of its options."""

    notation: str = field("notation", "The roll, in the native notation.")

    @property
    def mean(self) -> Fraction | float | None:
        """That of the roll, or of the first part of its tuple. It is a float if it is not exact."""
        exact, approximate = self._record["mean"], self._record["approximate_mean"]
        return approximate if exact is None else read_fraction(exact)

    @cached_property
    def choices(self) -> tuple[Advice, ...]:
        """How to play each choice, in the order of the text."""
        return tuple(map(_advice_of, self._record["choices"]))

    def __repr__(self) -> str:
        return f"<Strategy of {self.notation!r}>"

    def _rich_forms(self) -> dict[str, object]:
        # What it is worth is in the words, which a chart would hide.
        return {"text/markdown": self.format("markdown")}


def strategy(
    text: Text,
    /,
    *,
    at: Mapping[str, Variable | Iterable[Variable]] | None = None,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> Strategy:
    """Find the best way to play a roll that has a `best`, a `worst` or a `cheapest`.

    `at` fixes some of the names that the choices read. A list is a pool.

    >>> reroll = dice.strategy("let r = d6; best(keep: r, again: d6)")
    >>> reroll.mean, reroll.choices[0].rule
    (Fraction(17, 4), 'again while r is 1 to 3; keep while r is 4 to 6')
    """
    request = request_for(
        "strategy",
        {"at": {name: _spell(name, value) for name, value in (at or {}).items()}},
        [text],
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return only(Strategy._all_for(request), "solve them one at a time")


def _spell(name: str, value: Variable | Iterable[Variable]) -> str:
    if not is_many(value):
        return spell_each(name, value)[0]
    members = ",".join(spell_each(name, member)[0] for member in value)
    return f"({members})" if isinstance(value, tuple) else f"[{members}]"


def _advice_of(record: dict[str, Any]) -> Advice:
    def situation(it: dict[str, Any]) -> Situation:
        return Situation(
            names=dict(zip(record["names"], map(read_value, it["names"]), strict=True)),
            take=read_value(it["take"]),
            options=tuple((read_value(option["option"]), option["mean"]) for option in it["options"]),
        )

    situations = tuple(map(situation, record["situations"]))
    return Advice(text=record["text"], rule=record["rule"], extent=record["extent"], situations=situations)
