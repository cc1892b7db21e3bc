"""A roll in words."""

from __future__ import annotations

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from . import _native
from ._answer import Answer, field
from ._request import Dialect, Limits, Text, Variable, only, request_for
from ._values import read_number


class Explanation(Answer):
    """What a roll means."""

    notation: str = field("notation", "The roll, in the native notation.")
    description: str = field("description", "The roll in words, which may change between releases.")

    @property
    def min(self) -> int | Fraction | None:
        """A number that no result is below, if there is one."""
        return self._bound("min_exact")

    @property
    def max(self) -> int | Fraction | None:
        """A number that no result is above, if there is one."""
        return self._bound("max_exact")

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables that still lack a value."""
        return tuple(self._record["variables"])

    def __repr__(self) -> str:
        return f"<Explanation {self.notation!r}: {self.description}>"

    def _bound(self, field: str) -> int | Fraction | None:
        text = self._record[field]
        return None if text is None else read_number(text)


def explain(
    text: Text,
    /,
    *,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> Explanation:
    """A roll in the native notation and in words, with its range. Nothing is rolled.

    >>> dice.explain("/r 2d6r<2", dialect="roll20").notation
    '2d6rr2'
    """
    request = request_for(
        "explain",
        {},
        [text],
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return only(Explanation._all_for(request), "explain them one at a time")


class ReadyDie(NamedTuple):
    """A ready-made die, which a roll names as `d:coin`."""

    name: str
    notation: str
    description: str
    sides: int
    numeric: bool


def ready_dice() -> dict[str, ReadyDie]:
    """The ready-made dice, by name.

    >>> dice.ready_dice()["coin"].sides
    2
    """
    answers, _ = _native.answer('{"task": {"list": {}}}', ())
    records = [record for answer in answers for record in json.loads(answer.records())]
    return {
        it["name"]: ReadyDie(it["name"], it["notation"], it["description"], int(it["sides"]), it["numeric"])
        for it in records
    }
