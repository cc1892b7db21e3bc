"""Exact odds, as a mapping with arithmetic."""

from __future__ import annotations

import math
import operator
import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, overload

from . import _native
from ._errors import DiceError, DiceWarning, warn
from ._records import Versus
from ._request import request_for, seed_or_fresh
from ._shown import Charted, index_of, optional
from ._truth import truth_of
from ._values import Bounded, Exact, Number, Value, chance_of, is_number, key_of, ratio_of, refuse_series

if TYPE_CHECKING:
    import pandas

_LONGEST_NAME = 60
# A die has at most so many sides, and its text must fit beside a roll.
_MOST_SIDES, _MOST_FACES = 2**63 - 1, 1000
_Test: TypeAlias = "Callable[[Value], object] | Iterable[Value] | Number"
_PART_BY_PART = {"+": operator.add, "-": operator.sub}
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
    doubled. `3 @ d6` is the sum of three. Tuples add part by part. A chance that is not exact is a `Bounded`.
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
        return Exact(self._odds.unresolved_ways(), self.total_ways)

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

    @property
    def mode(self) -> Value:
        """The likeliest result. Of several, it is the lowest."""
        return self._odds.modes()[0]

    @cached_property
    def marginals(self) -> tuple[Distribution, ...]:
        """The odds of each part, if every result is a tuple of one length.

        >>> dice.odds("let p = 2d6; tuple(min(p), max(p))").marginals[1] == dice.odds("2d6kh")
        True
        """
        if _length_of(self) is None:
            raise DiceError("only odds whose results are all tuples of one length have marginals")
        return tuple(self.map(operator.itemgetter(at)) for at in range(len(next(iter(self)))))

    @overload
    def sample(self, size: None = None, *, seed: int | None = None) -> Value: ...
    @overload
    def sample(self, size: int, *, seed: int | None = None) -> list[Value]: ...
    def sample(self, size: int | None = None, *, seed: int | None = None) -> Any:
        """A random result, or a list of them, each with its exact chance. What is unresolved never comes."""
        results, ends = self._running_ways
        draw = random.Random(seed_or_fresh(seed)).randrange
        drawn = [results[bisect_right(ends, draw(ends[-1]))] for _ in range(1 if size is None else size)]
        return drawn[0] if size is None else drawn

    def highest(self, rolls: int, keep: int = 1) -> Distribution:
        """The sum of the highest `keep` of so many rolls.

        >>> dice.odds("d6").highest(4, keep=3) == dice.odds("4d6dl")
        True
        """
        return self._kept(rolls, keep, "highest")

    def lowest(self, rolls: int, keep: int = 1) -> Distribution:
        """The sum of the lowest `keep` of so many rolls."""
        return self._kept(rolls, keep, "lowest")

    def explode(self, on: _Test | None = None, *, limit: int | None = None) -> Distribution:
        """Roll again and add, for as long as the result is the highest, or is `on` a list or passes a test.

        >>> dice.odds("d6").explode().mean
        Fraction(21, 5)
        """
        if on is None and self.unresolved:
            raise DiceError("these odds have no highest result; say what they explode `on`")
        again = [max(self)] if on is None else self._those(on)
        if not again:
            return self
        faces = ",".join(f"exact({ratio_of(value)})" for value in again)
        rule = f".compounds.one_of({faces})" + ("" if limit is None else f".limit({operator.index(limit)})")
        text = f"{self._die}{rule}" if self._die else f"def one = {self._as_variable()}; d:one{rule}"
        return _solved(text, f"{_as_operand(self)} exploding")

    def reroll(self, on: _Test, *, limit: int | None = 1) -> Distribution:
        """Roll again if the result is `on` a list or passes a test: once, or with no `limit` until it is not.

        >>> dice.odds("d6").reroll([1, 2]) == dice.odds("d6r2")
        True
        """
        again, odds = set(self._those(on)), self
        if limit is None:
            odds = self.given(lambda value: value not in again)
        for _ in range(limit or 0):
            odds = self._or_else(again, odds)
        return _named(odds._odds, f"{_as_operand(self)} rerolled")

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
        low = Exact(self._ways[key_of(value)], self.total_ways)
        return Bounded(low, low + self.unresolved) if self.unresolved else low

    def __contains__(self, value: object) -> bool:
        return key_of(value) in self._ways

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
    def _running_ways(self) -> tuple[list[Value], list[int]]:
        return list(self._ways), list(accumulate(self._ways.values()))

    @cached_property
    def _die(self) -> str | None:
        """One die with these odds, if there can be one."""
        if self.unresolved or len(self) > _MOST_FACES:
            return None
        unit = math.gcd(*self._ways.values())
        faces = [(value, ways // unit) for value, ways in self._ways.items()]
        return _native.die_of(faces) if self.total_ways // unit <= _MOST_SIDES else None

    def _as_variable(self) -> str:
        """A roll with these odds, which is a total and no pool."""
        roll = self._die or self._odds.notation()
        if roll is None:
            raise DiceError(f"{self.name!r} is too fine to be one die; write it in the notation")
        return f"sum({roll})" if self._odds.is_numeric() else f"({roll})"

    def _kept(self, rolls: int, keep: int, end: str) -> Distribution:
        rolls, keep = operator.index(rolls), operator.index(keep)
        pool = (
            f"{rolls}{self._die}"
            if self._die and self._die[0] == "d"
            else f"repeat({rolls}, {self._as_variable()})"
        )
        return _solved(f"{pool}.keep_{end}({keep})", f"{end} {keep} of {rolls} @ {_as_operand(self)}")

    def _those(self, on: _Test) -> list[Value]:
        if callable(on):
            return [value for value in self if on(value)]
        listed = [on] if is_number(on) or isinstance(on, str) else on
        return [key_of(value) for value in listed if value in self]  # type: ignore[union-attr]

    def _or_else(self, again: set[Value], other: Distribution) -> Distribution:
        return self.map(lambda value: other if value in again else value)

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
    name = f"{_as_operand(left)} {sign} {_as_operand(right)}"
    if isinstance(right, Distribution) and (length := _length_of(right)):
        if sign == "@":
            counts = wrap(native_of(left))
            return _named(counts.map(lambda count: _sum_of_tuples(count, right, length))._odds, name)
        if sign in _PART_BY_PART and isinstance(left, Distribution) and _length_of(left) == length:
            return _named(left.combine(right, lambda a, b: tuple(map(_by_part(sign), a, b)))._odds, name)
    return _named(native_of(left).operate(sign, native_of(right)), name)


def _length_of(odds: Distribution) -> int | None:
    """That of every result, if they are all tuples of one length."""
    if odds._odds.is_numeric():
        return None
    lengths = {len(value) if isinstance(value, tuple) else None for value in odds}
    return lengths.pop() if len(lengths) == 1 else None


def _by_part(sign: str) -> Callable[[Value, Value], Value]:
    def operate(ours: Value, theirs: Value) -> Value:
        if not (is_number(ours) and is_number(theirs)):
            raise DiceError(f"only tuples of numbers take `{sign}`")
        return _PART_BY_PART[sign](ours, theirs)

    return operate


def _sum_of_tuples(count: Value, each: Distribution, length: int) -> Distribution:
    if not isinstance(count, int) or count < 0:
        raise DiceError(f"the count before `@` must be a whole number from 0, not {count}")
    total = Distribution([(0,) * length])
    for _ in range(count):
        total += each
    return total


def _solved(text: str, name: str) -> Distribution:
    (odds,), _ = _native.solve(*request_for("odds", {}, [text]))
    assert not isinstance(odds, str)
    return _named(odds, name)


def _named(odds: _native.Odds, name: str) -> Distribution:
    return wrap(odds.named(name if len(name) <= _LONGEST_NAME else "Odds"))


def _as_operand(side: Distribution | Number) -> str:
    name = side.name if isinstance(side, Distribution) else str(side)
    return name if name.isalnum() else f"({name})"


def _bytes_of(weight: int) -> bytes:
    return weight.to_bytes(weight.bit_length() // 8 + 1, "little")
