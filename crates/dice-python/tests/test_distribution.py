import collections
import copy
import math
import pickle
import statistics
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

import dice_toolkit as dice
import numpy
import pandas
import pytest

d4, d6 = dice.odds("d4"), dice.odds("d6")


def test_it_is_a_mapping_from_results_to_fractions():
    odds = dice.odds("2d2")
    assert isinstance(odds, Mapping)
    assert list(odds.items()) == [(2, Fraction(1, 4)), (3, Fraction(1, 2)), (4, Fraction(1, 4))]
    assert odds == {2: 0.25, 3: 0.5, 4: 0.25}
    assert (5 in odds, odds.get(5), odds.exactly(5)) == (False, None, 0)
    assert (dict(odds.ways), odds.total_ways) == ({2: 1, 3: 2, 4: 1}, 4)
    with pytest.raises(KeyError):
        odds[5]


def test_its_figures_are_exact():
    odds = dice.odds("4d6dl")
    assert repr((odds.at_least(18), odds.mean)) == "(Fraction(7, 432), Fraction(15869, 1296))"
    assert (odds.at_most(3), odds.between(3, 18), odds.median) == (Fraction(1, 1296), 1, 12)
    assert (d6.variance, d6.quantile(0.9), d6.at_least(3.5)) == (Fraction(35, 12), 6, 0.5)
    assert d6.std_dev == pytest.approx(math.sqrt(35 / 12))
    assert d6.versus(d4) == (Fraction(7, 12), Fraction(1, 6), Fraction(1, 4))


def test_integers_have_any_size():
    # Python refuses to read or print one of over 4,300 digits, so these must not cross as text.
    odds = dice.odds("6000d6>=6")
    assert (odds.total_ways, odds[6000]) == (6**6000, Fraction(1, 6**6000))
    assert dice.table("{n}d6>=6", n=[1, 6000], at_least=6000)[6000] == Fraction(1, 6**6000)
    assert dice.Distribution({0: 1, 1: 10**5000})[0] == Fraction(1, 10**5000 + 1)


def test_a_chance_that_is_not_exact_has_its_bounds():
    odds = dice.odds("d6x - d6x")
    chance = odds.at_least(1)
    assert isinstance(chance, dice.Bounded)
    assert 0 < chance.high - chance.low <= odds.unresolved <= 1e-12
    assert (chance, copy.deepcopy(chance).high) == (chance.low, chance.high)
    assert type(1 - chance) is Fraction
    assert chance < 0.5
    assert statistics.mean([chance, chance]) == chance


def test_endless_dice_still_have_exact_tails_and_means():
    odds = dice.odds("d6x")
    assert repr((odds.at_least(19), odds.mean)) == "(Fraction(1, 216), Fraction(21, 5))"


def test_results_are_pythons_own_values():
    assert list(dice.odds("exact(d2/2)")) == [Fraction(1, 2), 1]
    assert list(dice.odds('tuple(d2, "a")')) == [(1, "a"), (2, "a")]
    symbols = dice.odds("d[{hit:2}, {miss}]")
    assert symbols[dice.Symbols({"hit": 2})] == 0.5
    assert symbols.map(lambda shown: shown["hit"]) == dice.odds("d[0,2]")


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (lambda: d6 + d6 + 1, "2d6+1"),
        (lambda: sum([d6, d6]), "2d6"),
        (lambda: 10 - d6 * d4, "10-d6*d4"),
        (lambda: d6 / 2, "exact(d6/2)"),
        (lambda: -d6 // d4, "(-d6)//d4"),
        (lambda: -d6 % d4, "(-d6)%d4"),
        (lambda: 2**d4 + d4**2, "2**d4+d4**2"),
        (lambda: abs(d6 - d4), "abs(d6-d4)"),
        (lambda: 3 @ d6, "3d6"),
        (lambda: d4 @ d6, "(d4)d6"),
        (lambda: d6 * 0.1, "d6*0.1"),
        (lambda: d6 * (1 / 3), "exact(d6/3)"),
        (lambda: d6 + Decimal("0.5"), "d6+0.5"),
        (lambda: numpy.int64(2) * d6, "2*d6"),
        (lambda: d6.map(lambda n: numpy.int64(n) > 4), "d[0,0,1]"),
        (lambda: d6.map(lambda n: "hit" if n > 3 else "miss"), 'd["hit","miss"]'),
        (lambda: d6.combine(d6, lambda a, b: d4 if a > b else 0), "if d6>d6 then d4"),
        (lambda: d6.given(lambda n: n < 5), "d4"),
        (lambda: dice.Distribution([1, 1, 2]), "d[1,1,2]"),
        (lambda: dice.Distribution({1: 0.5, 2: Fraction(1, 4), 3: 0}), "d[1,1,2]"),
    ],
)
def test_what_python_makes_is_what_the_notation_does(made, text):
    assert made() == dice.odds(text)
    assert hash(made()) == hash(dice.odds(text))


def test_arithmetic_names_its_result():
    assert (2 * (d6 + 1)).name == "2 * (d6 + 1)"
    assert sum([d6] * 40).name.count("d6") < 10


@pytest.mark.parametrize(
    ("made", "error", "says"),
    [
        (lambda: d6 >= 3, TypeError, "at_least"),
        (lambda: d6 + "d4", TypeError, "unsupported"),
        (lambda: d6 / 0, dice.DiceError, "zero"),
        (lambda: d6 % 0, dice.DiceError, "zero"),
        (lambda: d6**0.5, dice.DiceError, "whole number"),
        (lambda: (d6 - 1) ** -1, dice.DiceError, "zero"),
        (lambda: d6 == 3, dice.DiceWarning, "exactly"),
        (lambda: dice.odds("d6x").quantile(1), dice.DiceWarning, "unresolved"),
        (lambda: dice.Distribution(pandas.Series([1, 2])), dice.DiceError, "series"),
        (lambda: d6**10**18, dice.DiceError, "64-bit"),
        (lambda: d6 + 2**70, dice.DiceError, "64-bit"),
        (lambda: d6 + math.nan, dice.DiceError, "not a number"),
        (lambda: -1 @ d6, dice.DiceError, "whole number"),
        (lambda: d6.map(lambda n: None), TypeError, "NoneType"),
        (lambda: dice.odds('d["a","b"]').mean, dice.DiceError, "number"),
        (lambda: dice.Distribution("3d6"), TypeError, "odds"),
        (lambda: dice.Distribution({1: -1}), dice.DiceError, "negative"),
        (lambda: dice.Distribution([]), dice.DiceError, "weight"),
    ],
)
def test_what_makes_no_sense_is_refused(made, error, says):
    with pytest.raises(error, match=says):
        made()


def test_a_fold_sees_each_value_from_the_highest():
    assert dice.fold("3d6", (), lambda seen, value, count: (*seen, *[value] * count)) == dice.odds(
        "sorted(3d6)"
    )
    left = dice.fold(["{n}d6", "3d6"], 0, lambda left, _, ours, theirs: left + max(ours - theirs, 0), n=4)
    assert left == dice.odds("count(4d6.cancel(3d6)>0)")


def test_a_process_is_exact_and_asks_about_each_state_once():
    asked = []

    def save(state):
        asked.append(state)
        if isinstance(state, str):
            return state
        if 3 in state:
            return "stable" if state[0] == 3 else "dead"
        return d6.map(lambda n: state if n == 1 else (state[0] + (n > 3), state[1] + (n <= 3)))

    assert dice.process((0, 0), save)["stable"] == Fraction(2133, 3125)
    assert len(asked) == len(set(asked))


def test_a_state_keeps_its_names_and_booleans():
    Fight = collections.namedtuple("Fight", "hp won")

    def step(fight):
        return None if fight.won is True else d6.map(lambda n: fight._replace(won=n == 6))

    assert dice.process(Fight(3, False), step) == {(3, 1): 1}
    assert dice.fold("5d6", False, lambda seen, _, count: seen is True or count >= 3)[True] == Fraction(
        23, 108
    )


def test_a_process_that_cannot_end_is_refused():
    with pytest.raises(dice.DiceError) as caught:
        dice.process(0, lambda n: 1 - n)
    assert caught.value.kind == "endless"
    with pytest.raises(dice.LimitError):
        dice.process(0, lambda n: n + 1, limits={"work": 1e6})


@pytest.mark.parametrize(
    "call",
    [
        lambda f: d6.map(f),
        lambda f: d6.given(f),
        lambda f: d6.combine(d6, f),
        lambda f: dice.fold("20d10", 0, f),
        lambda f: dice.process(0, f),
    ],
)
def test_what_a_callback_raises_comes_out_as_it_is(call):
    calls = []

    def fail(*arguments):
        calls.append(arguments)
        raise LookupError("mine")

    with pytest.raises(LookupError, match="mine"):
        call(fail)
    assert len(calls) == 1
    assert dice.odds("d2").mean == 1.5


def test_a_mean_that_does_not_exist_is_none():
    text = "def p = if d2=1 then 2 else 2*p; p"
    both = dice.odds(text), dice.table([text], show="mean")
    for odds, table in (both, pickle.loads(pickle.dumps(both))):
        assert (odds.mean, odds.variance, odds.std_dev, list(table.values())) == (None, None, None, [None])
        assert table.to_pandas().isna().all(axis=None)


def test_the_chance_of_a_condition_is_kept():
    odds = dice.odds("let r = d6; given r>4; r")
    assert odds.condition == pickle.loads(pickle.dumps(odds)).condition == Fraction(1, 3)
    assert dice.odds("d6").condition is None
