"""Errors and warnings, which show their place in the text."""

from __future__ import annotations

import json
import sys
import warnings
from typing import Any, NamedTuple, TypeVar


class Fix(NamedTuple):
    """A change that gets past an error: `text` in the place of a `span` of the error's text.

    Its `effect`, such as "to drop the lowest", may be empty.
    """

    span: tuple[int, int]
    text: str
    effect: str


class Remedy(NamedTuple):
    """Another way to ask, which leaves the text as it is. A later release may add kinds.

    kind: "approximate", "simulate" or "anydice"; "raise", with a `limit` and perhaps an amount `to` try;
        or "dialect" or "variable", with the `name` of one to choose or to give a value.
    """

    kind: str
    name: str | None = None
    limit: str | None = None
    to: int | None = None


class _Fault(Exception):
    message: str
    hint: str | None = None
    text: str | None = None
    span: tuple[int, int] | None = None
    fixes: tuple[Fix, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    file: str | None = None
    line: int | None = None
    # A fault in the arguments is none of the player's business.
    _postable = "the roll could not be made"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    @property
    def postable(self) -> str:
        """It as Markdown for whoever typed the roll: with no mention, link or fence, and no advice for you."""
        return self._postable


class DiceError(_Fault, ValueError):
    """Bad input. It prints with the fault underlined.

    kind: "syntax", "ambiguous", "invalid", "unknown-name", "endless", "arithmetic" or "limit"; or "option"
        for a fault in the other arguments.
    message, hint: what is wrong, in one line; and what to try.
    text, span: the roll, or the lines of a file; and the start and the end of the fault in that.
    fixes, remedies: what the hint offers, as each `Fix`, likeliest first, and each `Remedy`.
    file, line: the name of the file, if the fault is in one; and its line, from 1.

    >>> try:
    ...     dice.odds("2 + 4d6d1")
    ... except dice.DiceError as error:
    ...     error.kind, error.text[slice(*error.span)]
    ('ambiguous', '4d6d1')
    """

    kind: str = "option"


class LimitError(DiceError):
    """Work that was refused, since it would pass one of the `Limits`. `limit` says which, such as "work"."""

    limit: str | None = None


class DiceWarning(_Fault, UserWarning):
    """Text that may not mean what its writer meant, or an answer that was cut short.

    It has the attributes of a `DiceError`, but for `kind`.
    """


_F = TypeVar("_F", bound=_Fault)


def error_of(fault: str) -> DiceError:
    """The exception for a fault's JSON. The native module calls this."""
    fields = json.loads(fault)
    error = _filled(LimitError if fields["kind"] == "limit" else DiceError, fields)
    error.kind = fields["kind"]
    if isinstance(error, LimitError):
        error.limit = fields["limit"]
    return error


def warn_of(caveats: str | None, *, with_notes: bool = True) -> None:
    """Give a warning for each note and each warning in the JSON of some caveats."""
    if caveats is None:
        return
    notes, faults = json.loads(caveats)
    for fields in faults:
        warn(_filled(DiceWarning, fields))
    for note in notes if with_notes else ():
        warn(DiceWarning(note))


def warn(warning: DiceWarning) -> None:
    """Give a warning, at the line that called the package."""
    frame, level = sys._getframe(), 1
    # IPython stands between a cell and its magic.
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith((f"{__package__}.", "IPython.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


def _filled(kind: type[_F], fields: dict[str, Any]) -> _F:
    def in_characters(span: list[int]) -> tuple[int, int]:
        start, end = (len(fields["text"].encode()[:at].decode(errors="ignore")) for at in span)
        return start, end

    fault = kind(fields["rendered"].rstrip())
    for name in ("message", "hint", "text", "file", "line"):
        setattr(fault, name, fields[name])
    fault._postable = fields["postable"]
    fault.span = fields["span"] and in_characters(fields["span"])
    fault.fixes = tuple(
        Fix(in_characters(fix["span"]), fix["text"], fix["effect"]) for fix in fields["fixes"]
    )
    fault.remedies = tuple(Remedy(**remedy) for remedy in fields["remedies"])
    return fault
