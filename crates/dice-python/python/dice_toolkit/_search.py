"""Finding the settings that come nearest to a goal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ._answer import Answer, field
from ._errors import DiceError
from ._request import Dialect, Limits, Sweep, Text, request_for, several
from ._shown import Charted
from ._table import value_of
from ._values import Number, Value, ratio_of


class Setting(NamedTuple):
    """One setting of the `variables`, and its `distance` from the goal. A figure that the goal lacks is `None`."""

    notation: str
    variables: dict[str, Value]
    distance: float
    mean: float | None
    std_dev: float | None
    chance: float | None


class Search(Answer, Charted):
    """The settings that come nearest to a goal."""

    settings: int = field("settings", "How many were tried.")

    @property
    def best(self) -> tuple[Setting, ...]:
        """The nearest first."""
        return tuple(
            Setting(
                variables={name: value_of(spelt) for name, spelt in found["variables"].items()},
                **{name: found[name] for name in Setting._fields if name != "variables"},
            )
            for found in self._record["best"]
        )

    def __hash__(self) -> int:
        return hash(self._record["goal"]["name"])

    def __repr__(self) -> str:
        return f"<Search for {self._record['goal']['name']!r}>"


def find(
    rolls: Text | Iterable[Text],
    /,
    *,
    like: str | None = None,
    mean: Number | None = None,
    std_dev: Number | None = None,
    chance: Number | None = None,
    at_least: Number | None = None,
    at_most: Number | None = None,
    best: int = 5,
    variables: Mapping[str, Sweep] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Sweep,
) -> Search:
    """Try every setting of the variables, and keep the `best` for a goal.

    That is a roll to be `like`; a `mean`, a `std_dev` or both; or the `chance` of `at_least` or `at_most` a
    number, or else that the roll is true.

    >>> dice.find("2d6+{skill}", skill=range(6), at_least=8, chance=0.7).best[0].variables
    {'skill': 2}
    """
    if at_least is not None and at_most is not None:
        raise DiceError("give `at_least` or `at_most`, not both")

    def spelt(**numbers: Number | None) -> dict[str, str]:
        return {name: str(ratio_of(number)) for name, number in numbers.items() if number is not None}

    goal = spelt(mean=mean, std_dev=std_dev, chance=chance)
    request = request_for(
        "find",
        {**goal, "like": like, "target": spelt(at_least=at_least, at_most=at_most) or None, "best": best},
        several(rolls),
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return Search._all_for(request)[0]
