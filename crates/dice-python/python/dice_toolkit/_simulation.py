"""Rolling many times, and counting."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._answer import Answer, field
from ._errors import DiceError
from ._request import Dialect, Limits, Request, Text, Variable, json_of, only, request_for, seed_or_fresh
from ._shown import Charted, index_of, optional
from ._truth import truth_of
from ._values import Value, key_of, read_entry

if TYPE_CHECKING:
    import pandas


class Simulation(Mapping[Value, int], Answer, Charted):
    """A mapping from each result that came up, in ascending order, to how often it did.

    The estimates are `None` where the results are not numbers, or are too few.
    """

    trials: int = field("trials", "How many times it rolled.")
    mean: float | None = field("mean", "The mean of the trials.")
    std_dev: float | None = field("std_dev", "The standard deviation of the trials.")
    median: float | None = field("median", "The median of the trials.")

    @property
    def seed(self) -> int:
        """The seed that repeats it, in this release."""
        return int(self._record["seed"])

    @property
    def mean_interval(self) -> tuple[float, float] | None:
        """Where the true mean lies, at the confidence that was asked for."""
        interval = self._record["mean_interval"]
        return None if interval is None else (interval[0], interval[1])

    @cached_property
    def rolls(self) -> tuple[Value, ...] | None:
        """Each trial's result in order, if `rolls=True` kept them."""
        rolls = self._record.get("rolls")
        return None if rolls is None else tuple(map(read_entry, rolls))

    def to_pandas(self) -> pandas.DataFrame:
        """Each result's `count` and `frequency`, and the `low` and `high` of its chance. This needs pandas."""
        rows = [
            [outcome["count"], outcome["frequency"], *outcome["interval"]]
            for outcome in self._record["outcomes"]
        ]
        columns = ["count", "frequency", "low", "high"]
        frame: pandas.DataFrame = optional("pandas").DataFrame(rows, index_of(list(self), "result"), columns)
        return frame

    def __getitem__(self, value: Value) -> int:
        return self._counts[key_of(value)]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __bool__(self) -> bool:
        return truth_of(self, "look up how often one came, or use roll() to make a check")

    def __repr__(self) -> str:
        return f"<Simulation {self._record['notation']!r}: {self.trials:,} trials>"

    @cached_property
    def _counts(self) -> dict[Value, int]:
        return {read_entry(outcome): int(outcome["count"]) for outcome in self._record["outcomes"]}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        # A later release may give the seed other trials, so it is shown from its tally and not rolled again.
        request = json.loads(self._request.json)
        chart = next(iter(request["task"].values())).get("chart")
        request = {"task": {"merge": {"chart": chart}}, "limits": request.get("limits", {})}
        self._request = Request(json.dumps(request), (("pickle", json.dumps(self._record).encode()),))


def simulate(
    text: Text,
    /,
    trials: float | None = None,
    *,
    seed: int | None = None,
    precision: float | None = None,
    confidence: float = 0.95,
    rolls: bool = False,
    threads: int | None = None,
    shard: tuple[int, int] | None = None,
    chart: Literal["bar", "line", "scatter", "compare"] | None = None,
    variables: Mapping[str, Variable] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    **keywords: Variable,
) -> Simulation:
    """Roll every die of many `trials`, 100,000 by default, on every core.

    With a `precision` it stops once the mean is known to within that, and `trials` is the most that it may
    take. `rolls` keeps each result in order. The chart "compare" draws the exact odds over the trials.
    `shard=(2, 4)` rolls the second of four shares of the trials, which `merge` joins.

    >>> low, high = dice.simulate("4d6dl", 1e6, seed=1, confidence=0.999).mean_interval
    >>> low < dice.odds("4d6dl").mean < high
    True
    """
    if shard is not None and seed is None:
        raise DiceError("the shards of one run need one `seed`")
    options = {
        "shard": None if shard is None else "{}/{}".format(*shard),
        "trials": trials,
        "seed": seed_or_fresh(seed),
        "precision": None if precision is None else {"mean": precision},
        "confidence": confidence,
        "rolls": rolls or chart == "scatter",
        "threads": threads,
        "chart": chart,
    }
    request = request_for(
        "simulate",
        options,
        [text],
        variables=variables,
        keywords=keywords,
        definitions=definitions,
        dialect=dialect,
        limits=limits,
    )
    return only(Simulation._all_for(request), "simulate them one at a time")


def merge(
    simulations: Iterable[Simulation], /, *, confidence: float | None = None, limits: Limits | None = None
) -> Simulation:
    """Join some simulations of one roll. All the shards of a run give just what the whole run would.

    >>> shards = [dice.simulate("4d6dl", 10_000, seed=1, shard=(i, 3)) for i in (1, 2, 3)]
    >>> dice.merge(shards) == dice.simulate("4d6dl", 10_000, seed=1)
    True
    """
    files = tuple(
        (f"simulation {at}", json.dumps(it._record).encode()) for at, it in enumerate(simulations, 1)
    )
    if not files:
        raise DiceError("there is no simulation to merge")
    request = {"task": {"merge": {"confidence": confidence}}, "limits": json.loads(json_of(limits))}
    return Simulation._all_for(Request(json.dumps(request), files))[0]
