"""Exact dice odds, rolls that explain themselves, simulations, charts and tables.

>>> import dice_toolkit as dice
>>> dice.odds("4d6dl").at_least(18)
Fraction(7, 432)
>>> print(dice.roll("2d20kh + {str} # to hit", str=5, seed=3))
2d20kh+{str=5}: [(1), 12] + 5 = 17 # to hit

The functions that read notation share these arguments:

`name=value`, or `variables={"name": value}`
    The value of each `{name}` in the text. Only the second form takes a name that an option has.
`definitions`
    The text of a `.dice` file, or its `Path`, whose definitions the rolls may call.
`dialect`
    Whose notation the text is in: "roll20", "foundry", "avrae" or "crapshoot".
`limits`
    What the work may cost. See `Limits`.

Bad text raises a `DiceError`, and doubtful text gives a `DiceWarning`.
"""

from . import _magics
from ._comparison import Comparison, anydice, compare
from ._distribution import Distribution
from ._errors import DiceError, DiceWarning, Fix, LimitError, Remedy
from ._explanation import Explanation, ReadyDie, explain, ready_dice
from ._fairness import Fairness, fair
from ._magics import load_ipython_extension as load_ipython_extension
from ._native import VERSION as _VERSION
from ._odds import fold, odds, process
from ._records import Die, Versus
from ._request import Dialect, Limits
from ._roll import Roll, roll, roll_many
from ._roller import Expression, InlineRoll, Macros, Roller
from ._search import Search, Setting, find
from ._shown import Style
from ._simulation import Simulation, merge, simulate
from ._strategy import Advice, Situation, Strategy, strategy
from ._table import Table, table
from ._values import Bounded, Symbols

__version__ = _VERSION

__all__ = [
    "Advice",
    "Bounded",
    "Comparison",
    "Dialect",
    "DiceError",
    "DiceWarning",
    "Die",
    "Distribution",
    "Explanation",
    "Expression",
    "Fairness",
    "Fix",
    "InlineRoll",
    "LimitError",
    "Limits",
    "Macros",
    "ReadyDie",
    "Remedy",
    "Roll",
    "Roller",
    "Search",
    "Setting",
    "Simulation",
    "Situation",
    "Strategy",
    "Style",
    "Symbols",
    "Table",
    "Versus",
    "anydice",
    "compare",
    "explain",
    "fair",
    "find",
    "fold",
    "merge",
    "odds",
    "process",
    "ready_dice",
    "roll",
    "roll_many",
    "simulate",
    "strategy",
    "table",
]

# A pickle names its classes. With the public names in it, the private modules are free to move.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__

_magics.register_if_in_ipython()
