"""Time rolling from Python beside `d20`, taking turns. Prints each workload, our seconds and theirs."""

import gc
import importlib
import timeit
from collections.abc import Callable

dice, d20 = map(importlib.import_module, ("dice_toolkit", "d20"))

Call = Callable[[], object]
ROLLS = {"1d20+5": "1d20", "4d6kh3+5": "4d6kh3", "2d20kl1+5": "2d20kl1", "8d6+5": "8d6"}


def race(ours: Call, theirs: Call) -> tuple[float, float]:
    """The time of one call of each, in the fastest of nine samples."""
    samples = [
        [
            timeit.timeit(call, "gc.enable()", number=500, globals={"gc": gc}) / 500
            for call in (ours, theirs)
        ]
        for _ in range(9)
    ]
    return min(sample[0] for sample in samples), min(sample[1] for sample in samples)


def ways(text: str, pool: str) -> dict[str, tuple[Call, Call]]:
    """`d20` has no variables or macros, so its user puts the number in the text."""
    roller, bonus, open_text = dice.Roller(), 5, pool + "+{bonus}"
    saved = dice.Roller(macros={f"attack_{n}": f"d20+{n}" for n in range(50)})
    return {
        "from text": (lambda: roller.roll(text).total, lambda: d20.roll(text).total),
        "with no roller": (lambda: dice.roll(text).total, lambda: d20.roll(text).total),
        "beside 50 macros": (
            lambda: saved.roll(text).total,
            lambda: d20.roll(text).total,
        ),
        "with a variable": (
            lambda: roller.roll(open_text, bonus=bonus).total,
            lambda: d20.roll(f"{pool}+{bonus}").total,
        ),
        "each die read": (
            lambda: [(die.value, die.kept) for die in roller.roll(text).dice],
            lambda: [
                (die.number, die.kept) for die in d20.roll(text).expr.roll.left.values
            ],
        ),
        "as Markdown": (
            lambda: roller.roll(text).format("markdown"),
            lambda: str(d20.roll(text)),
        ),
    }


if __name__ == "__main__":
    for roll in ROLLS.items():
        for way, calls in ways(*roll).items():
            print(way, roll[0], *race(*calls), sep="\t")
