import copy
import json
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from types import MappingProxyType

import dice_toolkit as dice
import numpy as np
import pytest
import tomllib


def scripted(*faces, **options):
    left = iter(faces)
    return dice.Roller(draw=lambda sides: next(left), **options)


def refusal(call, *arguments, **keywords):
    with pytest.raises(dice.DiceError) as caught:
        call(*arguments, **keywords)
    return caught.value


@pytest.mark.filterwarnings("ignore::dice_toolkit.DiceWarning")
def test_every_way_to_roll_agrees_with_a_request(root):
    files = root.glob("fixtures/cases/*.toml")
    cases = [case for path in files for case in tomllib.loads(path.read_text("utf-8"))["case"]]
    texts = [
        case["expr"] for case in cases if "total" in case and not {"dialect", "vars", "rest"} & set(case)
    ]
    assert len(texts) > 100
    for text in texts:
        try:
            wanted = dice.roll(text, seed=1, dialect="native")
        except dice.DiceError:
            refusal(dice.roll, text, seed=1)
            continue
        roller = dice.Roller(seed=1, typed_values=True)
        recorded = pickle.loads(pickle.dumps(wanted))
        for roll in (dice.roll(text, seed=1), roller.roll(text)):
            assert (repr(roll.dice), roll.total) == (repr(recorded.dice), recorded.total), text
            assert roll.format("markdown") == wanted.styled(max_chars=10**9).format("markdown"), text
            assert pickle.loads(pickle.dumps(roll)).format("compact") == wanted.format("compact"), text


def test_a_stream_is_stored_and_goes_on(root):
    roller = dice.Roller(seed=7)
    assert [roller.roll("d100").total for _ in range(3)] == [
        it.total for it in dice.roll_many("d100", 3, seed=7)
    ]
    assert dice.Roller(state=roller.state).roll("9d100").faces == roller.roll("9d100").faces
    for sample in json.loads((root / "fixtures/stored/generators-1.json").read_text()):
        resumed = dice.Roller(state=json.dumps(sample["generator"]))
        assert [resumed.roll("d100").total for _ in sample["next_d100s"]] == sample["next_d100s"]
    assert refusal(dice.Roller, state="{}").kind == refusal(dice.Roller, seed=1, secure=True).kind == "option"
    with pytest.raises(TypeError, match="state"):
        copy.copy(roller)


def test_other_generators():
    secure = dice.Roller(secure=True)
    assert (secure.state, {die.value for die in secure.roll("400d4").dice}) == (None, {1, 2, 3, 4})
    assert "gave 7" in refusal(scripted(7).roll, "d6").message
    with pytest.raises(ZeroDivisionError):
        dice.Roller(draw=lambda sides: 1 // 0).roll("d6")


def test_threads_share_one_stream():
    roller = dice.Roller(seed=1)
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda _: roller.roll("d1000").total, range(500)))
    assert sorted(totals) == sorted(it.total for it in dice.roll_many("d1000", 500, seed=1))


def test_history_and_limits():
    roller = scripted(1, 2, 3, history=2)
    for _ in range(3):
        roller.roll("d6")
    assert roller.history == (2, 3)
    roller.clear_history()
    assert roller.history == ()
    assert refusal(dice.Roller(limits={"draws": 5}).roll, "6d6").limit == "draws"


def test_a_sheet_may_hold_anything():
    sheet = {"name": "Ayla (the @bold", "gear": [1], "str": " 3", "rage": True, "axe": "d12+{str}", "x": None}
    sheet |= {"half": 0.5, "np": np.True_, "odds": dice.Distribution([40])}
    for given in (sheet, MappingProxyType(sheet)):
        roll = scripted(5, 1).roll("{axe} + {rage} + {half} + {np} + {odds}", variables=given)
        assert roll.total == Fraction(101, 2)
    assert "holds a list" in refusal(dice.Roller().roll, "{gear}", variables=sheet).message
    assert refusal(dice.Roller().roll, "{x}", variables=sheet).remedies[0].name == "x"
    assert scripted(4, dialect="roll20").roll("/r 1d20+@{STR}", variables=sheet) == 7


def test_a_parsed_roll_takes_numbers_or_dice():
    attack = dice.Roller().parse("{weapon} + {bonus}", bonus=2)
    assert (attack.variables, scripted().roll(attack, weapon=1), scripted(6).roll(attack, weapon="d8")) == (
        ("weapon",),
        3,
        8,
    )


def test_a_typed_value_is_refused_unless_it_is_asked_for():
    assert refusal(dice.Roller().roll, "d20+{luck=30}", luck=1).fixes[0].text == "{luck}"
    assert refusal(dice.Roller(macros={"cheat": "{luck=30}"}).roll, "cheat").file == "cheat"
    assert dice.Roller(typed_values=True).roll("{luck=30}") == 30
    assert dice.Roller(definitions="def lucky = {luck=30}").roll("lucky") == 30


def test_a_broken_macro_breaks_only_the_rolls_that_use_it():
    macros = {
        "bad": "2d6 + )",
        "worse": "bad + 1",
        "no name!": "1",
        "Good": "hit(2)",
        "hit(n)": "n+{w}",
        "w": "4",
    }
    roller = dice.Roller(macros=macros)
    assert roller.roll("good # not bad, no worse", w="w") == roller.roll_front("GOOD bad luck", w=4) == 6
    error = refusal(roller.roll, "1 + worse")
    assert (error.file, error.text[slice(*error.span)]) == ("bad", ")")
    assert roller.roll("bad", macros=dice.Macros({"bad": "7"})) == 7


def test_rolls_within_a_sentence():
    sentence = "🎲\ud83c [[2d6[fire]]] or [[4d6d1]], then [[d4]] [[d4]]"
    found = scripted(3, 4, 2, limits={"draws": 3}).roll_inline(sentence)
    assert [sentence[slice(*it.span)] for it in found] == ["[[2d6[fire]]]", "[[4d6d1]]", "[[d4]]", "[[d4]]"]
    assert [it.error.kind if it.error else it.roll.total for it in found] == [7, "ambiguous", 2, "limit"]
    assert sentence[slice(*found[1].error.span)] == "4d6d1"
    assert refusal(dice.Roller().roll_inline, "[[1]]" * 101).kind == "limit"
    assert scripted(1, 5, dialect="roll20").roll_inline("so [[1d6r<2]]")[0].roll == 5


def test_warnings_are_given_or_refused():
    with pytest.warns(dice.DiceWarning):
        dice.Roller().roll("(3d6+2)>=3")
    assert refusal(dice.Roller(strict=True).roll, "(3d6+2)>=3").span == (0, 10)


def test_an_error_is_fit_to_post():
    texts = ['{"@everyone ``` http://x.co"}', "d20+{str}", "9999999d6", "4d6d1", "x" * 5000]
    posts = [refusal(dice.Roller().roll, text).postable for text in texts]
    for post in posts:
        assert not any(word in post for word in ("@everyone", "`", "://", "str=", "limits"))
        assert len(post) <= 1000
    assert "4d6dl1" in posts[3]


def test_the_bot(root):
    path = root / "crates/dice-python/examples/bot.py"
    bot = runpy.run_path(str(path))["Bot"](seed=1)
    talk = ["!set str 3", "!save sword d8+{str}", "!save oops 2d", "!roll sword to slash @here", "hello"]
    replies = [bot.reply("ayla", line) for line in talk]
    assert replies[3:] == ["sword: sword{[5] + 3 → 8} = **8** \\# to slash @\u200bhere", None]
    assert bot.reply("ayla", "I hit for [[sword]] and [[d4]]").count("**") == 4
    assert "nothing is named" in bot.reply("brin", "!roll sword")
    assert bot.reply("ayla", "!roll oops").startswith("In oops")
    assert len(bot.reply("ayla", "!roll 999d100")) <= 2000
    assert len(path.read_text().splitlines()) < 80


def test_wide_characters_still_find_macros_and_values():
    wide = "".join(it if it == "w" else chr(ord(it) + 0xFEE0) for it in "2*hit+{w}")
    assert dice.Roller(macros={"hit": "3"}).roll(wide, w="d1") == 7


def test_what_a_message_uses_is_bounded():
    roller = dice.Roller(macros={"long": "1" + " " * 60_000})
    assert [it.error is None for it in roller.roll_inline("[[long]]" * 6)] == [True] * 4 + [False] * 2
    assert "must be a number" in refusal(roller.roll, "{a}", a="{b}+1", b="d4").message
