"""What is made from a distribution, and the values that stand for others."""

import io
import pickle
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import dice_toolkit as dice
import numpy as np
import pytest

d4, d6 = dice.odds("d4"), dice.odds("d6")


def test_sampling_follows_the_weights():
    loaded = dice.Distribution({"a": 1, "b": 3})
    assert loaded.sample(50, seed=1) == loaded.sample(50, seed=1) != loaded.sample(50, seed=2)
    assert 2900 < Counter(loaded.sample(4000, seed=1))["b"] < 3100
    assert 300 < dice.odds("100d6").sample(seed=1) < 400


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (lambda: (d4 + d4).lowest(3, keep=2), "repeat(3, 2d4)kl2"),
        (lambda: dice.odds("40d6").highest(2), "repeat(2, 40d6)kh1"),
        (lambda: dice.Distribution([5]).highest(3, keep=2), "10"),
        (lambda: d6.explode([5, 6], limit=2), "d6.compounds.at_least(5).limit(2)"),
        (lambda: (d4 / 3).explode(limit=1), "exact(d4.compounds.limit(1)/3)"),
        (lambda: d6.reroll(lambda face: face < 3, limit=None), "d6rr2"),
        (lambda: d6.reroll(1, limit=2), "d6.reroll_always.equal(1).limit(2)"),
        (lambda: dice.odds("{w} - {w}", w=2 @ d4), "2d4-2d4"),
        (lambda: dice.odds("{w}>=5", w=dice.odds("2d4")), "sum(2d4)>=5"),
    ],
)
def test_it_has_the_odds_of_its_notation(made, text):
    assert made() == dice.odds(text)


def test_what_cannot_be_a_die_is_refused():
    with pytest.raises(dice.DiceError, match="too fine"):
        (40 @ d6).highest(2)
    with pytest.raises(dice.DiceError, match="named"):
        dice.odds("{a}+{b}", a=dice.Distribution([1]), b=dice.Distribution([2]))


def test_distributions_are_swept_by_name():
    table = dice.table("{weapon}+1", weapon=[d6.named("axe"), 2 @ d4, d6.explode()], show="mean")
    assert dict(table) == {"axe": Fraction(9, 2), "2 @ d4": 6, "d6 exploding": Fraction(26, 5)}


def test_tuples_add():
    hit = dice.Distribution([(1, 0), (0, 1)])
    assert dict(2 @ hit) == dict(hit + hit) == {(0, 2): 0.25, (1, 1): 0.5, (2, 0): 0.25}
    assert ((2 @ hit).mode, (hit - hit).marginals[0].mean) == ((1, 1), 0)
    with pytest.raises(dice.DiceError):
        _ = hit + dice.Distribution([(1, "a")])


def test_a_fold_can_visit_the_faces_that_were_not_rolled():
    def run(state, face, count):
        now = state[1] + 1 if count else 0
        return max(state[0], now), now

    assert dice.fold("5d6", (0, 0), run, every_face=True).marginals[0] == dice.odds("straight(5d6)")
    both = dice.fold(["d3", "d2"], 0, lambda seen, face, a, b: seen * 10 + a + 2 * b, every_face=True)
    wanted = [10 ** (a - 1) + 2 * 10 ** (b - 1) for a, b in product((1, 2, 3), (1, 2))]
    assert both == dice.Distribution(wanted)


def test_a_chance_takes_a_format():
    chances = [d6.at_least(5), dice.odds("d3")[1], dice.table("d6", at_least=[5])[5]]
    assert {f"{chance:.1%}" for chance in chances} == {"33.3%"}
    assert (f"{dice.odds('d6x')[1]:.2f}", f"{d6.mean}") == ("0.17", "7/2")
    assert type(pickle.loads(pickle.dumps(d6.mean))) is Fraction


def test_a_float_finds_what_its_writer_meant():
    tenths = d4 / 10
    assert tenths.get(0.1) == tenths.exactly(0.1) == Fraction(1, 4)
    assert [value in tenths for value in (0.3, np.nan)] == [True, False]
    assert dice.table("chance({p})", p=[0.1, 0.2])[0.1] == Fraction(1, 10)
    assert dice.simulate("exact(d1/10)", 10)[0.1] == 10


def test_numpy_booleans_and_arrays_of_no_dimensions():
    three = np.array(3)
    assert dice.odds("{n}d4+{b}", n=three, b=np.True_) == three @ d4 + np.True_ == dice.odds("3d4+1")
    assert dice.roll("d1000", seed=three) == dice.roll("d1000", seed=3)
    assert "1/2" in str(dice.table("d4", at_least=three, fractions=np.True_))
    assert d4[three] == d4.exactly(three) == Fraction(1, 4)


def test_printing_on_a_cp1252_stream(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", stream)
    print(
        dice.odds("d6x"),
        dice.roll("d6r1>=3 # 🎲", faces=[1, 4]),
        dice.table("d6x-d6x", at_least=[1]),
        flush=True,
    )
    assert b"16.67% ###" in stream.buffer.getvalue()


def test_shards_need_a_seed_and_merge_once():
    with pytest.raises(dice.DiceError, match="seed"):
        dice.simulate("d6", shard=(1, 2))
    half = dice.simulate("d6", 4096, seed=1, shard=(1, 2))
    with pytest.raises(dice.DiceError):
        dice.merge([half, half])
