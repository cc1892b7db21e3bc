import pickle
from fractions import Fraction

import dice_toolkit as dice
import pytest

KEEP = "let p = 3d6; best k from p; sum(k) + (3-count(k))d6"


def test_a_list_fixes_a_pool():
    (situation,) = dice.strategy(KEEP, at={"p": [6, 1, 4]}).choices[0].situations
    assert (sorted(situation.take), len(situation.options)) == ([4, 6], 8)
    assert dict(situation.options)[situation.take] == 13.5
    with pytest.raises(dice.DiceError, match="no choice reads"):
        dice.strategy(KEEP, at={"q": 1})


def test_two_names_make_a_map():
    duel = dice.strategy("let a = d6; let b = d6; best(stay: a>b, again: d6>b)")
    assert duel.mean == Fraction(125, 216)
    assert "stay" in duel.format("svg")


def test_a_strategy_pickles():
    strategy = dice.strategy(KEEP)
    again = pickle.loads(pickle.dumps(strategy))
    assert (again.mean, again.choices, str(again)) == (Fraction(51, 4), strategy.choices, str(strategy))


def test_choices_are_the_best_unless_they_are_scripted():
    text = "let r = d6; best(keep: r, again: d6)"
    assert dice.roll(text, faces=[2, 5]).choices == (2,)
    assert dice.roll(text, faces=[2], choices=[1]) == 2
