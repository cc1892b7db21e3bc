import pickle

import dice_toolkit as dice
import pytest


def samples():
    return {
        "odds": dice.odds("4d6dl # Strength").styled(cumulative="at-least"),
        "endless": dice.odds("d6x"),
        "made": dice.Distribution([("a", 0.5), dice.Symbols({"hit": 2})]).named("Mixed"),
        "comparison": dice.compare("2d6", "d12", chart="bar"),
        "rolls": dice.roll_many("hit # Axe", 2, seed=1, definitions="def hit = 2d6x"),
        "table": dice.table("{n}d6>=5", n=[1, 2], at_least=[1, 2]),
        "simulation": dice.simulate("d4", 100, seed=1, chart="scatter"),
        "fairness": dice.fair("d2", [1, 2] * 10),
        "explanation": dice.explain("d6x"),
        "bounded": dice.odds("d6x")[1],
    }


def samples_of_play():
    keep = "let r = d6; best(keep: r, again: d6)"
    macros = dice.Macros({"sword": "{blade} + 2"})
    return {
        "strategy": dice.strategy(keep),
        "played": dice.roll(keep, faces=[2], choices=[1]),
        "search": dice.find("2d6+{skill}", skill=range(3), at_least=8, chance=0.7),
        "conditional": dice.odds("let r = d6; given r > 4; r"),
        "kept": dice.odds("d6").highest(3, keep=2),
        "by name": dice.table("{w}+1", w=["d4", "d6"]),
        "macros": macros,
        "of a roller": dice.Roller(seed=1).roll("sword", macros=macros, blade="d8"),
    }


def test_a_result_looks_the_same_after_pickling():
    before = samples()
    after = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(before))))
    assert after.pop("bounded").high == before.pop("bounded").high
    assert list(map(str, after.pop("rolls"))) == list(map(str, before.pop("rolls")))
    for name, result in before.items():
        assert after[name] == result, name
        assert after[name]._repr_mimebundle_() == result._repr_mimebundle_(), name


def test_the_stored_sample_opens_whole(root):
    stored, fresh = pickle.loads((root / "fixtures/stored/python-1.pickle").read_bytes()), samples()
    for name in ("odds", "endless", "made", "comparison", "table", "bounded"):
        assert (stored[name], str(stored[name])) == (fresh[name], str(fresh[name])), name
    assert repr(stored["endless"].mean) == "Fraction(21, 5)"
    assert [(repr(roll.dice), roll.total, str(roll)) for roll in stored["rolls"]] == [
        (repr(roll.dice), roll.total, str(roll)) for roll in fresh["rolls"]
    ]
    assert (len(stored["simulation"].rolls), "100 trials" in str(stored["simulation"])) == (100, True)
    assert (stored["fairness"].verdict, stored["explanation"].min) == ("consistent", 1)


def test_the_stored_sample_of_play_opens_whole(root):
    stored, fresh = pickle.loads((root / "fixtures/stored/play-1.pickle").read_bytes()), samples_of_play()
    assert list(map(str, stored.values())) == list(map(str, pickle.loads(pickle.dumps(fresh)).values()))
    assert (stored["strategy"].mean, stored["strategy"].choices) == (4.25, fresh["strategy"].choices)
    assert (stored["played"].total, stored["played"].choices) == (2, (1,))
    assert stored["search"].best == fresh["search"].best
    assert 3 * stored["conditional"].condition == 1
    assert stored["of a roller"].faces == fresh["of a roller"].faces


def test_a_spelling_that_is_now_refused_still_opens(root):
    with pytest.raises(dice.DiceError) as caught:
        dice.roll("3d6<={skill}", skill=10)
    assert caught.value.kind == "ambiguous"

    count, rounded, odds, table, simulation, (die,) = pickle.loads(
        (root / "fixtures/stored/spellings-1.pickle").read_bytes()
    )
    assert (count.total, "[4✓, 4✓, 2✓]" in str(count)) == (3, True)
    assert (rounded.total, str(rounded).endswith("= 6")) == (6, True)
    assert (min(odds), "8.37%" in str(odds)) == (5, True)
    assert (dict(table), "3.00" in str(table)) == ({8: 3, 9: 3, 10: 3}, True)
    assert (simulation[12], "29.00%" in str(simulation)) == (29, True)
    assert (die, die.earlier, die.adds) == (13, (4, 4, 2), None)


def test_an_error_crosses_between_processes():
    with pytest.raises(dice.LimitError) as caught:
        dice.roll("10d6", limits={"draws": 5})
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (dice.LimitError, str(caught.value), vars(caught.value))


def test_a_later_format_is_refused():
    state = {**dice.odds("d6").__getstate__(), "format": 2}
    with pytest.raises(dice.DiceError, match="later release"):
        object.__new__(dice.Distribution).__setstate__(state)
