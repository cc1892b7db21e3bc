"""Results and chances, as Python's own types."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ._errors import DiceError

if TYPE_CHECKING:
    from typing_extensions import Self

Value: TypeAlias = Any
"""A result: an `int`, a `Fraction`, a `str`, `Symbols`, or a tuple of these. Which of them depends on the
text of the roll, so a union would only make every caller cast."""

Number: TypeAlias = int | Fraction | float | Decimal


if sys.version_info >= (3, 12):
    Exact = Fraction
else:

    class Exact(Fraction):
        """A `Fraction` that takes a format such as `.1%`, as those of a later Python do."""

        __slots__ = ()

        def __format__(self, spec: str) -> str:
            is_of_a_float = spec.endswith(tuple("eEfFgG%"))
            return format(float(self) if is_of_a_float else str(self), spec)

        def __repr__(self) -> str:
            return repr(Fraction(self))

        def __reduce__(self) -> tuple[Any, ...]:
            return Fraction, (self.numerator, self.denominator)


class Bounded(Exact):
    """A chance that is not exact, as when dice explode without end. It lies from `low` to `high`.

    It is a `Fraction` of the value `low`, and arithmetic on it gives plain fractions.

    >>> chance = dice.odds("d6x - d6x").at_least(1)
    >>> chance.high - chance.low <= 1e-12
    True
    """

    __slots__ = ("_high",)
    _high: Fraction

    def __new__(cls, low: Fraction, high: Fraction | None = None) -> Self:
        self = super().__new__(cls, low)
        # `statistics.mean` makes its answer by calling the class of its data.
        self._high = Fraction(low) if high is None else high
        return self

    @property
    def low(self) -> Fraction:
        """The least that the chance may be."""
        return Exact(self)

    @property
    def high(self) -> Fraction:
        """The most that it may be."""
        return self._high

    def __repr__(self) -> str:
        return f"<Bounded {float(self)!r}, or up to {float(self._high - self):.1e} more>"

    # Those of `Fraction` would call the class with a numerator and a denominator.
    # Comparing with a float calls the first.
    @classmethod
    def from_float(cls, f: float) -> Any:
        return Fraction.from_float(f)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bounded, (self.low, self._high)

    def __copy__(self) -> Bounded:
        return self

    def __deepcopy__(self, memo: object) -> Bounded:
        return self


class Symbols(Mapping[str, int]):
    """The result of dice with symbols on their faces: how many there are of each. One that is absent is 0.

    >>> dice.Symbols({"success": 2})["threat"]
    0
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = {name: count for name, count in sorted(counts.items()) if count}

    def __getitem__(self, name: str) -> int:
        return self._counts.get(name, 0)

    def get(self, name: str, default: Any = None) -> Any:
        """How many there are, or `default` if there are none."""
        return self._counts.get(name, default)

    def __contains__(self, name: object) -> bool:
        return name in self._counts

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __hash__(self) -> int:
        return hash(tuple(self._counts.items()))

    def __repr__(self) -> str:
        return f"Symbols({self._counts!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Symbols, (self._counts,)


def chance_of(bounds: tuple[Fraction, Fraction | None]) -> Fraction:
    """The chance that lies between two bounds, of which an exact one has only the first."""
    low, high = bounds
    return low if high is None else Bounded(low, high)


def plain(value: Any) -> Any:
    """What one of NumPy's booleans or arrays of no dimensions stands for. Anything else stays as it is."""
    is_wrapped = getattr(value, "shape", None) == () and not isinstance(value, numbers.Real)
    return value.item() if is_wrapped else value


def key_of(key: Any) -> Any:
    """A result as a mapping holds it: `0.1` is a tenth."""
    key = plain(key)
    if isinstance(key, tuple):
        return tuple(map(key_of, key))
    is_rounded = is_number(key) and not isinstance(key, numbers.Rational)
    return ratio_of(key) if is_rounded and math.isfinite(key) else key


def is_number(number: object) -> bool:
    """Whether `ratio_of` can read it."""
    return isinstance(plain(number), numbers.Real | Decimal)


def ratio_of(number: Any) -> Fraction:
    """Any of Python's or NumPy's numbers. A float is what its writer meant: `1 / 3` is a third."""
    number = plain(number)
    if isinstance(number, numbers.Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if not is_number(number):
        raise TypeError(f"expected a number, not {type(number).__name__}")
    if not math.isfinite(number):
        raise DiceError(f"{number} is not a number that dice can use")
    written = Fraction(str(number))
    simple = written.limit_denominator(10**6)
    return simple if float(simple) == number else written


def result_ratio_of(number: object) -> tuple[int, int]:
    """The two parts of a number that is to be a result. The native module calls this."""
    if not is_number(number):
        raise TypeError(f"a result is a number, a string, a tuple or Symbols, not {type(number).__name__}")
    ratio = ratio_of(number)
    return ratio.numerator, ratio.denominator


def shaped_like(start: Any, state: Value) -> Value:
    """A state, with the named tuples and the booleans that the first had, which Rust does not keep."""
    if isinstance(start, bool) and state in (0, 1):
        return bool(state)
    if isinstance(start, tuple) and isinstance(state, tuple) and len(start) == len(state):
        return getattr(start, "_make", tuple)(map(shaped_like, start, state))
    return state


def refuse_series(series: object, choices: str) -> None:
    """The values of a pandas series may be rolls, or may count those in its index."""
    if hasattr(series, "items") and not isinstance(series, Mapping):
        raise DiceError(f"a series may hold rolls or their counts; {choices}")


def read_fraction(text: str) -> Fraction:
    """The `7/2` of a record. `Fraction` itself refuses a text of over 4,300 digits."""
    above, _, below = text.partition("/")
    return Exact(int(Decimal(above)), int(Decimal(below or 1)))


def read_number(text: str) -> int | Fraction:
    """The same, as an `int` if it is whole."""
    number = read_fraction(text)
    return number.numerator if number.denominator == 1 else number


def read_value(value: Any, exact: Any = None) -> Value:
    """A result, from the `value` and `exact` of a record."""
    if isinstance(value, list):
        return tuple(map(read_value, value, exact or [None] * len(value)))
    if isinstance(value, dict):
        return Symbols(value)
    return value if exact is None else read_number(exact)


def read_entry(entry: Mapping[str, Any]) -> Value:
    """The result in a part of a record, such as one of its `outcomes`."""
    return read_value(entry["value"], entry.get("exact"))
