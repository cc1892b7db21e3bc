"""The odds of a roll as its variables change."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from ._answer import Answer
from ._errors import DiceError
from ._explanation import explain
from ._request import Dialect, Limits, Sweep, Text, is_many, request_for, several, spell_each
from ._shown import Charted, index_of, optional
from ._values import Number, Value, key_of, ratio_of, read_entry, read_fraction, read_number

if TYPE_CHECKING:
    import pandas

Show: TypeAlias = Literal["chance", "outcomes", "mean", "median", "std-dev"]
Figure: TypeAlias = Fraction | float | None
_Axis: TypeAlias = tuple[str, str]
"""Its kind in the JSON, and its name: `("variable", "n")` or `("at-least", "at_least")`."""

_ROLL: _Axis = ("roll", "roll")
_TARGETS = {"at_least": "at-least", "at_most": "at-most", "exactly": "result"}


class Table(Mapping[Any, Figure], Answer, Charted):
    """A mapping from what varies, such as `(n, target)`, to a `Fraction`, or a float if it is not exact.

    A mean or a deviation that is infinite or unknown is `None`, or NaN among the floats of `to_pandas`.
    """

    _asked: dict[_Axis, Value]
    """Each thing that was given as a list, with its first value. A list of one is no axis of the record."""

    @property
    def names(self) -> tuple[str, ...]:
        """What each part of a key stands for: the variables, the rolls and the targets that were given as
        lists, however short. Where there is only one, a key is not a tuple."""
        return tuple(name for _, name in self._axes)

    def to_pandas(self, *, exact: bool = False) -> pandas.DataFrame:
        """The cells, as floats or `exact` fractions. Of several `names`, the last runs across. This needs pandas."""
        pd, down = optional("pandas"), self.names[: max(1, len(self.names) - 1)]
        rows: dict[tuple[Value, ...], dict[Value, Figure]] = {}
        for key, cell in self._cells.items():
            column = key[-1] if len(key) > 1 else self._record["measure"].replace("-", "_")
            near = math.nan if cell["value"] is None else float(cell["value"])
            rows.setdefault(key[: len(down)], {})[column] = _figure_of(cell) if exact else near
        if len(down) > 1:
            index = pd.MultiIndex.from_tuples(list(rows), names=down)
        else:
            index = index_of([key for (key,) in rows], down[0]) if down else None
        columns = index_of(list(next(iter(rows.values()))), self.names[-1] if len(self.names) > 1 else None)
        frame: pandas.DataFrame = pd.DataFrame([list(row.values()) for row in rows.values()], index, columns)
        return frame

    def __getitem__(self, key: Any) -> Figure:
        return _figure_of(self._cells[key_of((key,) if len(self._axes) == 1 else key)])

    def __iter__(self) -> Iterator[Any]:
        return (key[0] if len(key) == 1 else key for key in self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __repr__(self) -> str:
        return f"<Table {self._record['title']!r}>"

    @cached_property
    def _places(self) -> list[tuple[dict[_Axis, Value], dict[str, Any]]]:
        """Each cell, with its place on every axis of the record."""
        record = self._record
        axes = [_axis_of(axis["kind"], axis.get("name")) for axis in (*record["keys"], record["across"])]
        return [
            (dict(zip(axes, map(read_entry, (*row["keys"], column)), strict=True)), cell)
            for row in record["rows"]
            for column, cell in zip(record["columns"], row["cells"], strict=True)
        ]

    @cached_property
    def _axes(self) -> list[_Axis]:
        # The record may also vary in what no list was given for: the rolls of a file, or `n="1..3"`.
        first = self._places[0][0]
        varied = [axis for axis in first if any(place[axis] != first[axis] for place, _ in self._places)]
        # Among several measures, a target is part of a heading.
        is_several = self._record["measure"] == "several"
        asked = [axis for axis in self._asked if not (is_several and axis[0] in _TARGETS.values())]
        return sorted(
            dict.fromkeys([*asked, *varied]), key=lambda axis: (axis[0] != "variable", axis != _ROLL)
        )

    @cached_property
    def _cells(self) -> dict[tuple[Value, ...], dict[str, Any]]:
        return {
            tuple(_name_of(place[axis]) if axis in place else self._asked[axis] for axis in self._axes): cell
            for place, cell in self._places
        }

    def _stored(self) -> dict[str, Any]:
        return {**super()._stored(), "asked": self._asked}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._asked = state["asked"]


def table(
    rolls: Text | Iterable[Text] | Mapping[str, str],
    /,
    *,
    at_least: Sweep | None = None,
    at_most: Sweep | None = None,
    exactly: Sweep | None = None,
    quantile: Number | Iterable[Number] | None = None,
    show: Show | Iterable[Show] | None = None,
    fractions: bool = False,
    chart: Literal["heat-map", "line", "stacked"] | None = None,
    variables: Mapping[str, Sweep] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Sweep,
) -> Table:
    """The odds of some rolls as their variables run through their values. A dict names the rolls.

    A value is a number, a `Distribution`, or a string with a roll, a definition's name or a text. `show`, `quantile`,
    `at_least`, `at_most` and `exactly` say what a cell holds; if they ask several things, the last part of
    a key is a heading such as "Mean". With none, it is the chance of a comparison, the mean of any other
    number, or the chance of each text. `fractions` prints exact figures.

    >>> hits = dice.table("{n}d6>=5", n=range(1, 4), at_least=[1, 2])
    >>> hits.names, hits[2, 1]
    (('n', 'at_least'), Fraction(5, 9))
    >>> dice.table("{weapon}+1", weapon=["d12", "2d6"], show="mean", at_most=3)["2d6", "At most 3"]
    Fraction(1, 36)
    """
    asked: dict[_Axis, Value] = {}

    def listed(kind: str, name: str, values: Sweep) -> list[str]:
        spelt = spell_each(name, values)
        if is_many(values):
            asked[_axis_of(kind, name)] = value_of(spelt[0])
        return spelt

    given = {name: listed("variable", name, values) for name, values in (variables or {}).items()}
    keywords = {name: listed("variable", name, values) for name, values in keywords.items()}
    texts = (
        _named(rolls, definitions, dialect, limits) if isinstance(rolls, Mapping) else list(several(rolls))
    )
    if is_many(rolls) and texts:
        asked[_ROLL] = str(next(iter(rolls if isinstance(rolls, Mapping) else texts)))

    questions: list[object] = []
    for measure in _each(show):
        if measure not in get_args(Show):
            raise DiceError(f"`show` is one of {', '.join(get_args(Show))}, not {measure!r}")
        questions.append(measure.replace("-", "_"))
    questions += [{"quantile": str(ratio_of(share))} for share in _each(quantile)]
    targets = {"at_least": at_least, "at_most": at_most, "exactly": exactly}
    questions += [
        {name: listed(_TARGETS[name], name, values)} for name, values in targets.items() if values is not None
    ]
    options = {"questions": questions, "fractions": fractions, "chart": chart}
    request = request_for(
        "table",
        options,
        texts,
        variables=given,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return Table._all_for(request)[0]._with(_asked=asked)


def _each(given: Any) -> list[Any]:
    return list(given) if is_many(given) else [] if given is None else [given]


def _named(
    rolls: Mapping[str, str], definitions: Text | None, dialect: Dialect | None, limits: Limits | None
) -> list[Text]:
    """Each roll, with its name as its comment."""
    if dialect not in (None, "native"):
        raise DiceError("a dict can only name rolls in the native notation, which explain() gives")
    return [
        f"{explain(text, definitions=definitions, limits=limits).notation} # {' '.join(str(name).split())}"
        for name, text in rolls.items()
    ]


def _axis_of(kind: str, name: str) -> _Axis:
    return kind, name if kind == "variable" else kind.replace("-", "_")


def _name_of(key: Value) -> Value:
    """A distribution is passed as the quoted name of a definition."""
    is_quoted = isinstance(key, str) and re.fullmatch(r'\$"(?:[^"\\]|\\["\\])*"', key)
    return json.loads(key[1:], strict=False) if is_quoted else key


def value_of(spelt: str) -> Value:
    """What a variable was given, from how it was passed."""
    try:
        return read_number(spelt)
    except (ArithmeticError, ValueError):
        return _name_of(str(spelt))


def _figure_of(cell: dict[str, Any]) -> Figure:
    if cell["exact"] is not None:
        return read_fraction(cell["exact"])
    return None if cell["value"] is None else float(cell["value"])
