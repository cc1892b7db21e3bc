"""Exact odds, as a mapping with arithmetic."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from . import _native
from ._errors import DiceError, DiceWarning, warn
from ._records import Versus
from ._shown import Charted, index_of, optional
from ._truth import truth_of
from ._values import Bounded, Number, Value, chance_of, is_number, ratio_of, refuse_series

if TYPE_CHECKING:
    import pandas

_LONGEST_NAME = 60
_Method: TypeAlias = "Callable[[Distribution, Distribution | Number], Distribution]"


def _operator(sign: str) -> tuple[_Method, _Method]:
    """The methods for `odds + other` and `other + odds`, or for another sign."""
    return lambda odds, other: _operate(odds, sign, other), lambda odds, other: _operate(other, sign, odds)


class Distribution(Charted, Mapping[Value, Fraction]):
    """The exact odds of a roll: a mapping from each result, in ascending order, to its chance.

    `odds` makes one from notation. This class makes one from weights, or from a list of faces:

    >>> loaded = dice.Distribution({1: 1, 6: 3})
    >>> loaded[6], (loaded + loaded).at_least(7)
    (Fraction(3, 4), Fraction(15, 16))

    In `+ - * / // % **` each side is rolled on its own, so `d6 + d6` is `2d6`, and `2 * d6` is one die
    doubled. `3 @ d6` is the sum of three. A chance that is not exact is a `Bounded`.
    """

    # Otherwise NumPy would take it for a sequence in `numpy.int64(2) * odds`.
    __array_ufunc__ = None
    _odds: _native.Odds

    def __init__(self, weights: Mapping[Value, Number] | Iterable[Value], /) -> None:
        if isinstance(weights, Distribution):
            self._odds = weights._odds
            return
        if isinstance(weights, str):
            raise TypeError(f"for the odds of a roll, use odds({weights!r})")
        refuse_series(weights, "pass list(series) or dict(series)")
        pairs = (weights if isinstance(weights, Mapping) else Counter(weights)).items()
        ratios = [(value, ratio_of(weight)) for value, weight in pairs]
        if any(ratio < 0 for _, ratio in ratios):
            raise DiceError("a weight cannot be negative")
        scale = math.lcm(*(ratio.denominator for _, ratio in ratios))
        self._odds = _native.Odds.from_weights(
            [(value, _bytes_of(int(ratio * scale))) for value, ratio in ratios]
        )

    @property
    def name(self) -> str:
        """What a chart calls it."""
        return self._odds.name()

    def named(self, name: str) -> Distribution:
        """The same odds, by another name."""
        return self._with(_odds=self._odds.named(name))

    @property
    def ways(self) -> Mapping[Value, int]:
        """The weight of each result, out of `total_ways`."""
        return MappingProxyType(self._ways)

    @cached_property
    def total_ways(self) -> int:
        """The weight of all the results, and of what is unresolved."""
        return self._odds.total_ways()

    @cached_property
    def unresolved(self) -> Fraction:
        """The chance that no listed result holds. It is 0 unless the roll has no end, or is approximated."""
        return Fraction(self._odds.unresolved_ways(), self.total_ways)

    @property
    def condition(self) -> Fraction | None:
        """How likely the condition was, if these are the odds of a roll that has a `given`."""
        bounds = self._odds.condition()
        return None if bounds is None else chance_of(bounds)

    def exactly(self, value: Value) -> Fraction:
        """The chance of a result, which is 0 if it cannot come up."""
        return chance_of(self._odds.exactly(value))

    def at_least(self, least: Number) -> Fraction:
        """The chance of this number or more."""
        return self.between(least, math.inf)

    def at_most(self, most: Number) -> Fraction:
        """The chance of this number or less."""
        return self.between(-math.inf, most)

    def between(self, least: Number, most: Number) -> Fraction:
        """The chance of a number from `least` to `most`, both included."""
        low, high = (
            None if least == -math.inf else ratio_of(least),
            None if most == math.inf else ratio_of(most),
        )
        return chance_of(self._odds.between(low, high))

    def versus(self, other: Distribution | Number) -> Versus:
        """The chances that this roll beats another, ties with it, and loses to it."""
        return Versus(*map(chance_of, self._odds.versus(native_of(other))))

    @property
    def mean(self) -> Fraction | float | None:
        """The mean: a `Fraction` if it is exact, as it is even for most dice that explode, or else a float.

        It is `None` if it is infinite or unknown.

        >>> dice.odds("def p = if d2=1 then 2 else 2*p; p").mean is None
        True
        """
        return self._moments[0]

    @property
    def variance(self) -> Fraction | float | None:
        """The variance, of the same kinds as the mean."""
        return self._moments[1]

    @property
    def std_dev(self) -> float | None:
        """The standard deviation, or `None` if it is infinite or unknown."""
        return None if self.variance is None else math.sqrt(self.variance)

    @property
    def median(self) -> int | Fraction:
        """The lowest result that half of the rolls do not pass."""
        return self.quantile(0.5)

    def quantile(self, share: Number) -> int | Fraction:
        """The lowest result that this share of the rolls, from 0 to 1, does not pass."""
        found = self._odds.quantile(float(share))
        if share > 1 - self.unresolved:
            warn(DiceWarning(f"the quantile lies among the unresolved results, and may be above {found}"))
        return found

    def map(self, function: Callable[[Value], Value | Distribution]) -> Distribution:
        """The odds of a function of the result. Where it gives a `Distribution`, that is rolled.

        >>> damage = dice.odds("2d6")
        >>> dice.odds("d20").map(lambda roll: damage if roll >= 11 else 0).mean
        Fraction(7, 2)
        """
        results = {value: function(value) for value in self}
        if any(isinstance(result, Distribution) for result in results.values()):
            return wrap(self._odds.then(lambda value: native_of(results[value])))
        return wrap(self._odds.map(results.__getitem__))

    def combine(
        self, other: Distribution | Value, function: Callable[[Value, Value], Value | Distribution]
    ) -> Distribution:
        """The odds of a function of this roll and another. Where it gives a `Distribution`, that is rolled.

        >>> dice.odds("d20").combine(dice.odds("d20"), max) == dice.odds("2d20kh")
        True
        """
        pairs = wrap(self._odds.combine(native_of(other), lambda ours, theirs: (ours, theirs)))
        return pairs.map(lambda pair: function(*pair))

    def given(self, test: Callable[[Value], object]) -> Distribution:
        """The odds if the result is known to pass a test."""
        return wrap(self._odds.given(test))

    def to_pandas(self, *, exact: bool = False) -> pandas.Series[Any]:
        """The chance of each result, as floats or as `exact` fractions. This needs pandas."""
        chances = list(self.values()) if exact else self._odds.probabilities()
        series: pandas.Series[Any] = optional("pandas").Series(
            chances, index_of(list(self), "result"), name=self.name
        )
        return series

    def __getitem__(self, value: Value) -> Fraction:
        low = Fraction(self._ways[value], self.total_ways)
        return Bounded(low, low + self.unresolved) if self.unresolved else low

    def __contains__(self, value: object) -> bool:
        return value in self._ways

    def __iter__(self) -> Iterator[Value]:
        return iter(self._odds.outcomes())

    def __len__(self) -> int:
        return self._odds.count()

    def __bool__(self) -> bool:
        return truth_of(self, "ask for a chance with exactly() or at_least(), or use roll() to make a check")

    def __eq__(self, other: object) -> bool:
        if is_number(other) or isinstance(other, str):
            warn(DiceWarning("odds never equal a result; for its chance, use exactly()"))
        return self._odds.equals(other._odds) if isinstance(other, Distribution) else super().__eq__(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<Distribution {self.name!r}: {len(self):,} result{'' if len(self) == 1 else 's'}>"

    __add__, __radd__ = _operator("+")
    __sub__, __rsub__ = _operator("-")
    __mul__, __rmul__ = _operator("*")
    __truediv__, __rtruediv__ = _operator("/")
    __floordiv__, __rfloordiv__ = _operator("//")
    __mod__, __rmod__ = _operator("%")
    __pow__, __rpow__ = _operator("**")
    __matmul__, __rmatmul__ = _operator("@")

    def __neg__(self) -> Distribution:
        return _named(native_of(0).operate("-", self._odds), f"-{_as_operand(self)}")

    def __abs__(self) -> Distribution:
        return _named(self._odds.abs(), f"abs({self.name})")

    # `==` compares whole distributions, so `>=` giving the odds of a comparison would be a trap.
    def __ge__(self, other: NoReturn) -> NoReturn:
        raise TypeError("odds have no order; use at_least(), at_most() or versus()")

    __gt__ = __le__ = __lt__ = __ge__

    @cached_property
    def _ways(self) -> dict[Value, int]:
        return dict(zip(self._odds.outcomes(), self._odds.ways(), strict=True))

    @cached_property
    def _moments(self) -> list[Fraction | float | None]:
        return [near if exact is None else exact for exact, near in self._odds.moments()]

    def _written(self, format: str, style: str) -> bytes:
        return _native.write_odds([self._odds], "null", format, style)

    def _stored(self) -> dict[str, Any]:
        odds, notation = self._odds.stored()
        return {"odds": odds, "notation": notation, "name": self.name}

    def _restore(self, state: dict[str, Any]) -> None:
        self._odds = _native.Odds.from_stored(state["odds"], state["notation"]).named(state["name"])


def wrap(odds: _native.Odds) -> Distribution:
    """The native module's odds, as a user's."""
    distribution = object.__new__(Distribution)
    distribution._odds = odds
    return distribution


def native_of(odds: Distribution | Value) -> _native.Odds:
    """A user's odds, or a result that is certain."""
    return odds._odds if isinstance(odds, Distribution) else _native.Odds.from_weights([(odds, b"\1")])


def _operate(left: Distribution | Number, sign: str, right: Distribution | Number) -> Distribution:
    if not all(isinstance(side, Distribution) or is_number(side) for side in (left, right)):
        return NotImplemented  # type: ignore[no-any-return]
    odds = native_of(left).operate(sign, native_of(right))
    return _named(odds, f"{_as_operand(left)} {sign} {_as_operand(right)}")


def _named(odds: _native.Odds, name: str) -> Distribution:
    return wrap(odds.named(name if len(name) <= _LONGEST_NAME else "Odds"))


def _as_operand(side: Distribution | Number) -> str:
    name = side.name if isinstance(side, Distribution) else str(side)
    return name if name.isalnum() else f"({name})"


def _bytes_of(weight: int) -> bytes:
    return weight.to_bytes(weight.bit_length() // 8 + 1, "little")
