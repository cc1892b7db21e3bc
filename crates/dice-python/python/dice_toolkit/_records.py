"""The small records that results hand out."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ._truth import StandsForValue
from ._values import Value


@dataclass(frozen=True, kw_only=True, eq=False)
class Die(StandsForValue):
    """One die of a `Roll`, as it fell. It is tested, compared and converted as its `value`.

    sides: how many faces it has.
    face: the position of its face among them, from 1.
    value: what it is worth.
    text: what its face is called, such as "heads", if that is not its value.
    earlier: the faces that it drew before its last: those rerolled or exploded, and the rest of a handful.
    adds: what each of those and the last adds, if that is not just its number: `(5, 2, 1, 0)` for `d:d4d6dl`.
    kept: whether it counts.
    added, exploded: whether an explosion added it; whether it exploded.
    success, failure: whether it was counted as one.
    critical_success, critical_failure: whether it is marked as one.
    """

    sides: int
    face: int
    value: Value
    text: str | None
    earlier: tuple[int, ...]
    adds: tuple[float, ...] | None = None
    kept: bool
    added: bool
    exploded: bool
    success: bool
    failure: bool
    critical_success: bool
    critical_failure: bool

    @property
    def _stands_for(self) -> Value:
        return self.value


PLAIN_DIE = vars(
    Die(
        sides=1,
        face=1,
        value=1,
        text=None,
        earlier=(),
        kept=True,
        added=False,
        exploded=False,
        success=False,
        failure=False,
        critical_success=False,
        critical_failure=False,
    )
)
"""The fields from which the native module makes a die."""


class Versus(NamedTuple):
    """The chances that one roll is higher than another, equal to it, and lower."""

    wins: Fraction
    ties: Fraction
    losses: Fraction
