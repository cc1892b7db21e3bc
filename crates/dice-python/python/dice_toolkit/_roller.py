"""A roller with state, for a bot or a game."""

from __future__ import annotations

import json
import secrets
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, NoReturn

from . import _native
from ._errors import DiceError, error_of, warn_of
from ._request import Dialect, Limits, Text, Variable, definitions_in, json_of, seed_or_fresh
from ._roll import Roll, roll_of

_DEEPEST = 128


class Macros(Mapping[str, str]):
    """Saved rolls by name, such as `{"sword": "d8+{str}", "attack(ac)": "if d20>=ac then sword"}`.

    Only those that a roll uses are read, so one that is broken breaks only those rolls. A plain dict will do
    wherever this does, but is copied at each call.
    """

    def __init__(self, macros: Mapping[str, str], /) -> None:
        self._texts = dict(macros)
        self._macros = _native.Macros(list(self._texts.items()))

    def __getitem__(self, name: str) -> str:
        return self._texts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __repr__(self) -> str:
        return f"Macros({self._texts!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Macros, (self._texts,)


class Expression:
    """A roll that has been parsed, which any `Roller` can roll. `Roller.parse` makes one."""

    _expression: _native.Expression

    def __init__(self) -> None:
        raise TypeError("an Expression is made by Roller.parse()")

    @property
    def variables(self) -> tuple[str, ...]:
        """Those that still lack a value."""
        return tuple(self._expression.variables())

    def __str__(self) -> str:
        return self._expression.notation()

    def __repr__(self) -> str:
        return f"<Expression {self}>"


class InlineRoll(NamedTuple):
    """One `[[2d6]]` of a sentence: its `span` there, with the brackets, and its `roll` or else its `error`."""

    span: tuple[int, int]
    roll: Roll | None
    error: DiceError | None


class Roller:
    """One stream of dice, with its own macros and limits. Threads may share it.

    >>> roller = dice.Roller(seed=1, macros={"sword": "d8+{str}"})
    >>> roller.roll("2 * sword", str=3).total
    16

    The dice come from one of these, and by default from a fresh seed:

    seed: the same dice as everywhere else.
    state: that of another roller, to go on from there.
    secure: the operating system's cryptographic generator.
    draw: your own, as a function from the sides of a die to a face, from 1.

    `history` is how many of the last rolls to keep. `strict` refuses a roll that has a warning. A text or a
    macro may give a variable its value, as `{luck=30}` does, only if `typed_values` allows it.

    The `variables` of a roll may be a whole character sheet. Only those that the roll uses are looked at,
    and each may be a number, a boolean, a `Distribution`, or a string with a number, dice or a text.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        state: str | None = None,
        secure: bool = False,
        draw: Callable[[int], int] | None = None,
        history: int = 0,
        macros: Mapping[str, str] | None = None,
        definitions: Text | None = None,
        dialect: Dialect | None = None,
        limits: Limits | None = None,
        strict: bool = False,
        typed_values: bool = False,
    ) -> None:
        if sum(source is not None for source in (seed, state, draw)) + bool(secure) > 1:
            raise DiceError("give only one of `seed`, `state`, `secure` and `draw`")
        if (limits or {}).get("depth", 0) > _DEEPEST:
            raise DiceError(f"a Roller works on its caller's stack, and so its `depth` is at most {_DEEPEST}")
        if not isinstance(state, str | None) or not (draw is None or callable(draw)):
            raise TypeError("a `state` is a string, and `draw` is a function")
        if dialect not in (None, "native") and macros:
            raise DiceError("macros are in the native notation, and cannot have a `dialect`")
        source = _draw_securely if secure else draw or (seed_or_fresh(seed) if state is None else state)
        reading = {"dialect": dialect or "native", "strict": bool(strict), "typed_values": bool(typed_values)}
        files = [] if definitions is None else [definitions_in(definitions)]
        self._roller = _native.Roller(
            json.dumps({**reading, "limits": json.loads(json_of(limits))}), files, source
        )
        self._macros = _native_macros(macros or {})
        self._history: deque[Roll] = deque(maxlen=history)

    @property
    def state(self) -> str | None:
        """Where its dice have come to, as JSON to store. It is `None` for `secure` and `draw`."""
        return self._roller.state()

    @property
    def history(self) -> tuple[Roll, ...]:
        """Its last rolls, oldest first."""
        return tuple(self._history)

    def clear_history(self) -> None:
        """Forget them."""
        self._history.clear()

    def parse(
        self,
        text: str,
        /,
        *,
        variables: Mapping[str, object] | None = None,
        macros: Mapping[str, str] | None = None,
        **keywords: Variable,
    ) -> Expression:
        """Read a roll once, to be rolled often. Its variables may be given now or at each roll.

        >>> roller = dice.Roller(seed=3)
        >>> attack = roller.parse("d20 + {bonus}")
        >>> attack.variables, roller.roll(attack, bonus=5).total
        (('bonus',), 6)
        """
        saved = self._macros if macros is None else _native_macros(macros)
        made = object.__new__(Expression)
        made._expression = self._roller.parse(text, {**(variables or {}), **keywords}, saved)
        return made

    def roll(
        self,
        roll: str | Expression,
        /,
        *,
        variables: Mapping[str, object] | None = None,
        macros: Mapping[str, str] | None = None,
        **keywords: Variable,
    ) -> Roll:
        """Roll once. Any `macros` stand in for the roller's own."""
        saved = self._macros if macros is None else _native_macros(macros)
        native = roll._expression if isinstance(roll, Expression) else roll
        return self._made(self._roller.roll(native, keywords, variables, saved, False))

    def roll_front(
        self,
        message: str,
        /,
        *,
        variables: Mapping[str, object] | None = None,
        macros: Mapping[str, str] | None = None,
        **keywords: Variable,
    ) -> Roll:
        """Roll what a chat message starts with. The rest is its `comment`.

        >>> dice.Roller().roll_front("d20+5 stealth").comment
        'stealth'
        """
        saved = self._macros if macros is None else _native_macros(macros)
        return self._made(self._roller.roll(message, keywords, variables, saved, True))

    def roll_inline(
        self,
        sentence: str,
        /,
        *,
        variables: Mapping[str, object] | None = None,
        macros: Mapping[str, str] | None = None,
        **keywords: Variable,
    ) -> list[InlineRoll]:
        """Roll each `[[2d6]]` of a sentence. They share the limits, and a faulty one does not lose the others.

        >>> [found.span for found in dice.Roller().roll_inline("I hit for [[2d6]] and [[d4]].")]
        [(10, 17), (22, 28)]
        """
        saved = self._macros if macros is None else _native_macros(macros)
        # Half of a surrogate pair becomes one other character, so that the spans hold.
        found = self._roller.roll_inline(
            sentence.encode(errors="replace").decode(), keywords, variables, saved
        )
        return [
            InlineRoll((start, end), None, error_of(made))
            if isinstance(made, str)
            else InlineRoll((start, end), self._made(made), None)
            for start, end, made in found
        ]

    # A copy that went on with the same dice would be a trap.
    def __reduce__(self) -> NoReturn:
        raise TypeError("a Roller cannot be pickled or copied; store its `state`")

    def _made(self, throw: _native.Throw) -> Roll:
        caveats = throw.caveats()
        if caveats is not None:
            warn_of(caveats)
        made = roll_of(throw)
        self._history.append(made)
        return made


def _native_macros(macros: Mapping[str, str]) -> _native.Macros:
    return (macros if isinstance(macros, Macros) else Macros(macros))._macros


def _draw_securely(sides: int) -> int:
    return secrets.randbelow(sides) + 1
