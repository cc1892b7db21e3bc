import io
import itertools
from fractions import Fraction

import dice_toolkit as dice
import pandas
import pytest


def test_a_roll_has_its_dice():
    roll = dice.roll("2d20kh[hit] + d6r1 + {str} # Shove", str=3, faces=[4, 17, 1, 5])
    assert (roll.total, roll.natural_d20, roll.comment, roll.seed) == (25, 17, "Shove", None)
    assert [(die.sides, die.value, die.kept) for die in roll.dice] == [
        (20, 4, False),
        (20, 17, True),
        (6, 5, True),
    ]
    assert (roll.dice[2].earlier, roll.subtotals) == ((1,), {"hit": 17})
    assert "~~4~~" in roll.format("markdown")


def test_a_die_of_several_says_what_each_adds():
    assert [die.adds for die in dice.roll("d:d4d6dl + d6", faces=[5, 2, 1, 1, 3]).dice] == [
        (5, 2, 1, 0),
        None,
    ]


def test_half_a_character_does_not_spoil_a_roll():
    assert dice.roll("d:coin # \ud83c", faces=[2]).dice[0].text == "tails"


def test_an_unseeded_roll_can_be_repeated():
    roll = dice.roll("30d6x")
    for again in (dice.roll("30d6x", seed=roll.seed), dice.roll("30d6x", faces=roll.faces)):
        assert list(map(vars, again.dice)) == list(map(vars, roll.dice))
    assert dice.roll("30d6x").faces != roll.faces


def test_many_rolls_come_from_one_seed():
    rolls = dice.roll_many(["d1000", "d:coin"], 3, seed=1)
    assert [roll.notation for roll in rolls] == ["d1000"] * 3 + ["d:coin"] * 3
    assert rolls[0].total == dice.roll("d1000", seed=1).total != rolls[1].total


def test_definitions_come_from_a_text_or_a_file(tmp_path):
    path = tmp_path / "game.dice"
    path.write_text("def hit = d6 + {bonus}\nhit # One\nhit + hit # Two\n", encoding="utf-16")
    for definitions in ("def hit = d6 + {bonus}", path, io.BytesIO(path.read_bytes())):
        assert dice.odds("hit + hit", definitions=definitions, bonus=1) == dice.odds("2d6+2")
    assert [(odds.name, odds.mean) for odds in dice.compare(path, bonus=0.5).values()] == [
        ("One", 4),
        ("Two", 8),
    ]
    with pytest.raises(dice.DiceError, match="compare"):
        dice.odds(path, bonus=1)
    with pytest.raises(dice.DiceError, match="Path"):
        dice.odds("hit", definitions="game.dice")


def test_a_dialect_takes_text_for_a_reference():
    assert dice.odds("1d20 + @dmg*2", dialect="foundry", dmg="1d4") == dice.odds("d20 + d4*2")
    assert dice.explain("@{a b}", dialect="roll20", variables={"a b": 2}).max == 2


def test_an_explanation_has_a_range_and_the_open_variables():
    assert (dice.explain("d6x").min, dice.explain("d6x").max) == (1, None)
    assert dice.explain("{n}d6").variables == ("n",)


def test_a_comparison_mixes_notation_and_odds():
    both = dice.compare("d{s}", dice.odds("d2") + 1, {"Three": "3"}, s=2)
    assert {name: odds.mean for name, odds in both.items()} == {"d{s=2}": 1.5, "d2 + 1": 2.5, "Three": 3}
    assert both.to_pandas().values.tolist() == [[0.5, 0, 0], [0.5, 0.5, 0], [0, 0.5, 1]]
    assert list(dice.compare(["d6"] * 3)) == ["d6", "d6 (2)", "d6 (3)"]


def test_a_table_converts_to_pandas():
    table = dice.table("{n}d10>=8", n=range(1, 11), at_least=range(1, 5))
    frame = table.to_pandas()
    assert (frame.shape, frame.index.name, frame.columns.name) == ((10, 4), "n", "at_least")
    assert frame.loc[2, 1] == pytest.approx(0.51)
    assert table.to_pandas(exact=True).loc[2, 1] == table[2, 1] == Fraction(51, 100)


def test_a_table_has_a_key_for_each_thing_that_varies():
    assert dict(dice.table("d{s}", s=[2, 4])) == {2: 1.5, 4: 2.5}
    assert dice.table("d{s}", s="2..4", show="std-dev")[2] == 0.5
    assert dice.table("d{s}", s=[10, 20], quantile=0.9)[20] == 18
    table = dice.table(["{n}d{s} # Sum", "{n}d{s}kh # Best"], n=[1, 2], s=[2, 4])
    assert (table.names, table[2, 2, "Best"]) == (("n", "s", "roll"), 1.75)
    assert table.to_pandas().loc[(2, 4), "Sum"] == 5


@pytest.mark.parametrize(
    ("rolls", "options", "cells"),
    [
        ("{n}d{s}", {"n": [1, 2], "s": [2]}, {(1, 2): 1.5, (2, 2): 3}),
        ("{n}d{s}", {"n": [2], "s": 2}, {2: 3}),
        ("{n}d2", {"n": range(1, 3), "at_least": 2}, {1: 0.5, 2: 1}),
        ("{n}d2", {"n": [1], "exactly": [2]}, {(1, 2): 0.5}),
        (["d2", "d4"], {"at_most": [1, 2]}, {("d2", 1): 0.5, ("d2", 2): 1, ("d4", 1): 0.25, ("d4", 2): 0.5}),
        ({"Axe": "d2+{b} # Old"}, {"b": iter([1, 2])}, {(1, "Axe"): 2.5, (2, "Axe"): 3.5}),
        ({"A": "d2", "B": "d4"}, {}, {"A": 1.5, "B": 2.5}),
        ("d2", {"show": "outcomes"}, {1: 0.5, 2: 0.5}),
        ("d2", {}, {(): 1.5}),
    ],
)
def test_the_keys_of_a_table_follow_the_call_and_not_the_lengths(rolls, options, cells):
    table = dice.table(rolls, **options)
    assert dict(table) == cells
    assert table.to_pandas().values.flatten().tolist() == list(cells.values())


def test_a_simulation_counts_each_result():
    run = dice.simulate("2d4", 1e4, seed=42, rolls=True)
    assert (list(run), sum(run.values()), run.trials, run.seed) == (list(range(2, 9)), 10_000, 10_000, 42)
    assert run.mean == pytest.approx(sum(run.rolls) / 10_000)
    assert run == dice.simulate("2d4", 10_000, seed=42, threads=1)
    assert run.to_pandas().loc[5, "count"] == run[5]
    assert dice.simulate('d["a","b"]', 10).mean is None


def test_a_precision_that_is_not_reached_is_a_warning():
    low, high = dice.simulate("d6", precision=0.05, seed=1).mean_interval
    assert high - low <= 0.1
    with pytest.warns(dice.DiceWarning, match="precision"):
        dice.simulate("d6", 2000, precision=1e-6)


def test_recorded_rolls_are_read_in_any_form(root):
    path = root / "fixtures/recorded/loaded-d6.csv"
    frame = pandas.read_csv(path, comment="#")
    counts = dict(zip(frame["face"], frame["count"], strict=True))
    rolls = [face for face, count in counts.items() for _ in range(count)]
    for recorded in (path, str(path), frame, counts, rolls, pandas.Series(rolls, dtype=float)):
        test = dice.fair("d6", recorded)
        assert (test.verdict, test.trials) == ("inconsistent", 300)
        assert test.p_value == pytest.approx(6.24126e-12)
    assert test.to_pandas()["observed"].tolist() == list(counts.values())
    assert dice.fair("d:coin", ["heads", "tails"] * 10).verdict == "consistent"
    with pytest.warns(dice.DiceWarning, match="2 "):
        assert dice.fair("d6", [*rolls, None, float("nan")]).trials == 300
    with pytest.raises(dice.DiceError, match="rolls or their counts"):
        dice.fair("d6", pandas.Series(rolls).value_counts())
    sizes = pandas.DataFrame({"roll": rolls}).groupby("roll").size()
    with pytest.raises(dice.DiceError, match="rolls or their counts"):
        dice.fair("d6", sizes)
    assert dice.fair("d6", sizes, layout="counts").trials == 300
    assert dice.fair("d6", pandas.DataFrame({1: rolls})).trials == 300
    assert dice.fair("d6", pandas.DataFrame([counts]), layout="counts").trials == 300
    with pytest.raises(dice.DiceError, match="7"):
        dice.fair("d6", [1, 2, 7])
    assert (
        dice.fair("d6", io.StringIO("1;2;3\n4;5;6\n" * 9), layout="rolls", separator="semicolon").trials == 54
    )
    with pytest.raises(dice.DiceError, match="separator"):
        dice.fair("d6", rolls, separator="tab")


def test_anydice_warns_where_it_cuts_off(root):
    with pytest.warns(dice.DiceWarning, match="explo"):
        assert max(dice.anydice("output [explode d6]")["output 1"]) == 18
    with pytest.warns(dice.DiceWarning, match="empty die"):
        assert len(dice.anydice("output d{} output 1")) == 1
    assert dice.anydice("output d6").format("anydice-csv").startswith('"output 1",3.5,')


def test_an_error_shows_its_place_in_characters():
    with pytest.raises(ValueError, match=r"(?m)2d4\[🔥\] \+ 4d6d1\n.* \^{5}$") as caught:
        dice.odds("2d4[🔥] + 4d6d1")
    error = caught.value
    assert (error.kind, error.text[slice(*error.span)]) == ("ambiguous", "4d6d1")
    assert error.fixes[0] == dice.Fix(error.span, "4d6dl1", "to drop the lowest")
    assert str(error).startswith(error.message)


def test_an_error_in_a_file_has_its_line():
    with pytest.raises(dice.DiceError) as caught:
        dice.roll("hit", definitions="def miss = 0\ndef hit = 2 +* 3")
    assert (caught.value.file, caught.value.line) == ("definitions", 2)


def test_a_limit_says_how_to_raise_it_from_python():
    with pytest.raises(dice.LimitError, match=r'limits=\{"work"') as caught:
        dice.odds("100d20kh50", limits={"work": 1000})
    assert caught.value.limit == "work"
    assert caught.value.remedies == (dice.Remedy("raise", limit="work", to=10**7), dice.Remedy("simulate"))


def test_a_warning_points_at_the_caller():
    with pytest.warns(dice.DiceWarning) as caught:
        dice.compare("(3d6+2)>=3")
    assert caught[0].filename == __file__
    assert dice.Fix((0, 10), "count(3d6>=3)", "to count the dice alone") in caught[0].message.fixes


def test_a_keyword_is_a_variable_if_any_text_has_it():
    sheet = io.BytesIO("def smite = { level }d8".encode("utf-16"))
    assert dice.odds("d6", definitions=sheet, level=2) == dice.odds("d6")
    assert dice.odds('{"n"}d6', n=2) == dice.odds("2d6")
    assert len(dice.compare("d6", "{n}d6", n=2)) == 2
    assert dice.odds("/r 1d6+@{Str}", dialect="roll20", str=2) == dice.odds("d6+2")
    with pytest.raises(TypeError, match="'str'"):
        dice.odds("/r 1d6+@{strength}", dialect="roll20", str=2)


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        (lambda: dice.roll("d6", sed=1), TypeError, "sed"),
        (lambda: dice.compare("d6", "d8", chrt="bar"), TypeError, "chrt"),
        (lambda: dice.odds("d20>={ac=15}", AC=20), TypeError, "AC"),
        (lambda: dice.odds("def f(n) = n; f(2)", n=5), TypeError, "{n}"),
        (lambda: dice.table("d6", show="variance"), dice.DiceError, "std-dev"),
        (lambda: dice.fair("d6", [1, 2], layout="counts"), dice.DiceError, "faces"),
        (lambda: dice.roll("d6", seed=-1), dice.DiceError, "seed"),
        (lambda: dice.roll(6), TypeError, "int"),
        (lambda: dice.roll(""), dice.DiceError, "roll"),
        (lambda: dice.odds("{n}d6"), dice.DiceError, "n=3"),
        (lambda: dice.odds("{n}d6", n=None), TypeError, "`n`"),
        (lambda: dice.odds("d6", dialect="gurps"), dice.DiceError, "foundry"),
        (lambda: dice.odds("d6", limits={"wrok": 1}), dice.DiceError, "work"),
        (lambda: dice.table("{n}d6", n=itertools.count()), dice.DiceError, "100,000"),
        (lambda: dice.table("{n}d6", n=[]), dice.DiceError, "`n`"),
        (lambda: dice.compare(), dice.DiceError, "no roll"),
        (lambda: dice.Roll(), TypeError, "directly"),
    ],
)
def test_bad_arguments_are_named(call, error, says):
    with pytest.raises(error, match=says):
        call()
