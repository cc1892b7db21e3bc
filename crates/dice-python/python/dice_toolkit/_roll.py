"""Rolls, with every die."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from . import _native
from ._answer import Answer, field, run_again
from ._records import Die
from ._request import Dialect, Limits, Request, Text, Variable, only, request_for, seed_or_fresh, several
from ._shown import Format
from ._truth import StandsForValue
from ._values import Value, read_entry, read_value


class Roll(StandsForValue, Answer):
    """A roll that has been made. It prints with its working, and `format("markdown")` suits a chat.

    Its truth, `==`, order, `hash`, `int` and `float` are those of its `total`.

    >>> bool(dice.roll("d20 >= 15", faces=[3])), dice.roll("d20", faces=[20]) == 20
    (False, True)
    """

    notation: str = field("notation", "The roll, in the native notation.")
    comment: str | None = field("comment", "The `to hit` of `d20 # to hit`.")
    natural_d20: int | None = field("natural_d20", "The first kept d20 as it fell, if there is one.")

    _throw: _native.Throw | None = None
    """It is `None` in a pickle, whose figures are those of its record."""
    _dice: tuple[Die, ...] | None = None

    @property
    def total(self) -> Value:
        """The result. A comparison gives 1 or 0."""
        if self._throw is None:
            return read_value(self._record["total"], self._record.get("exact"))
        return self._throw.total()

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die, in the order rolled."""
        if self._dice is None and self._throw is not None:
            self._dice = self._throw.dice()
        if self._dice is None:
            self._dice = tuple(map(_die_of, self._record["dice"]))
        return self._dice

    def format(self, format: Format = "text") -> str:
        """What the `dice` command would write with that `--format`."""
        if self._throw is None or self._style or format not in ("markdown", "text"):
            return super().format(format)
        return self._throw.line(format == "markdown") + "\n"

    @property
    def faces(self) -> tuple[int, ...]:
        """Every face that was drawn, which `roll(text, faces=...)` replays."""
        return tuple(map(int, self._record["faces"]))

    @property
    def choices(self) -> tuple[int, ...]:
        """The place of each option that was taken, from 1, which `roll(text, choices=...)` replays."""
        return tuple(self._record.get("choices", ()))

    @property
    def subtotals(self) -> dict[str, int | Fraction]:
        """What each label adds, as for `d8[slashing] + 2d6[fire]`."""
        return {subtotal["label"]: read_entry(subtotal) for subtotal in self._record["subtotals"]}

    @property
    def seed(self) -> int | None:
        """The seed of the whole call that made it, unless that was given `faces`."""
        seed = self._record["seed"]
        return None if seed is None else int(seed)

    def __repr__(self) -> str:
        return f"<Roll {self}>"

    @property
    def _stands_for(self) -> Value:
        return self.total

    @property
    def _answer(self) -> _native.Answer | _native.Throw:
        return self._throw or run_again(self._request)[self._index]

    @_answer.setter
    def _answer(self, throw: _native.Throw) -> None:
        self._throw = throw

    def _stored(self) -> dict[str, Any]:
        if not hasattr(self, "_request"):
            # Its notation stands alone, and its faces give it again.
            text = self.notation + (f" # {' '.join(self.comment.split())}" if self.comment else "")
            task = {"roll": {"faces": self.faces, "choices": self.choices}}
            self._request, self._index = Request(json.dumps({"task": task, "expressions": [text]}), ()), 0
        return super()._stored()


def roll_of(throw: _native.Throw) -> Roll:
    """The native module's roll, as a user's."""
    made = object.__new__(Roll)
    made._throw = throw
    return made


def roll(
    text: Text,
    /,
    *,
    seed: int | None = None,
    faces: Iterable[int] | None = None,
    choices: Iterable[int] | None = None,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> Roll:
    """Roll once. A `seed` gives the same dice everywhere, and `faces` scripts them.

    Any choices are the best, unless `choices` gives the place of each option to take, from 1.

    >>> stat = dice.roll("4d6dl", faces=[5, 3, 1, 6])
    >>> stat.total, [die.value for die in stat.dice if die.kept]
    (14, [5, 3, 6])
    """
    if faces is None and choices is None and definitions is None and not (variables or dialect or limits):
        throw = _native.roll_plainly(text, keywords, seed if seed is None else seed_or_fresh(seed))
        if throw is not None:
            return roll_of(throw)
    options = {"seed": seed_or_fresh(seed)} if faces is None else {"seed": seed, "faces": list(faces)}
    request = request_for(
        "roll",
        {**options, "choices": None if choices is None else list(choices)},
        [text],
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return only(Roll._all_for(request), "roll_many() rolls them all")


def roll_many(
    rolls: Text | Iterable[Text],
    /,
    times: int = 1,
    *,
    seed: int | None = None,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> list[Roll]:
    """Roll each of some rolls so many `times`, all from one seed. For millions, `simulate` is far faster.

    >>> len(dice.roll_many("4d6dl", 6))
    6
    """
    request = request_for(
        "roll",
        {"seed": seed_or_fresh(seed), "times": times},
        several(rolls),
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return Roll._all_for(request)


def _die_of(record: dict[str, Any]) -> Die:
    marks = ("kept", "added", "exploded", "success", "failure", "critical_success", "critical_failure")
    return Die(
        sides=int(record["sides"]),
        face=int(record["face"]),
        value=read_entry(record),
        text=record["text"],
        earlier=tuple(int(draw["face"]) for draw in record["earlier"]),
        adds=tuple(record["adds"]) if "adds" in record else None,
        **{mark: record[mark] for mark in marks},
    )
