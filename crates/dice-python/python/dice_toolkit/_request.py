"""Turning a function's arguments into a request for the native module."""

from __future__ import annotations

import json
import numbers
import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias, TypedDict, TypeGuard, TypeVar

from . import _native
from ._errors import DiceError
from ._values import Number, plain, ratio_of

if TYPE_CHECKING:
    from ._distribution import Distribution

_MOST_VALUES = 100_000


class Limits(TypedDict, total=False):
    """What a call may cost. Past a limit, it raises a `LimitError`. The defaults follow each name.

    text, 64 KiB: the bytes of one roll or `.dice` file.
    depth, 128: how deeply it nests. The most is 512.
    draws, 1e6: the faces that one roll draws.
    steps, 2e7: the steps of one roll.
    work, 1e10: the work of one roll's exact odds, or of a table. That is about ten seconds.
    memory, 1 GiB: the bytes that exact odds take.
    values, 1e7: the different results that a simulation keeps.
    tolerance, 1e-12: the chance that may stay unresolved.
    approximate, False: whether long weights are rounded, within that tolerance, even where exact
        odds are within the limits. Past them, they are rounded anyway.
    exact, False: whether to refuse instead.

    >>> dice.odds("100000d6").median
    350000
    """

    text: float
    depth: float
    draws: float
    steps: float
    work: float
    memory: float
    values: float
    tolerance: float
    approximate: bool
    exact: bool


class Readable(Protocol):
    """An open file, of text or of bytes."""

    def read(self) -> str | bytes: ...


File: TypeAlias = os.PathLike[str] | Readable
Text: TypeAlias = str | File
"""A roll; or a `.dice` file, whose rolls are run."""
Dialect: TypeAlias = Literal["native", "roll20", "foundry", "avrae", "crapshoot"]
Variable: TypeAlias = "Number | str | Distribution"
Sweep: TypeAlias = "Variable | Iterable[Variable]"

_T = TypeVar("_T")


class Request(NamedTuple):
    """What the native module takes. The files' bytes are kept out of the JSON."""

    json: str
    files: tuple[tuple[str, bytes], ...]


def request_for(
    task: str,
    options: Mapping[str, object],
    rolls: Iterable[Text],
    *,
    variables: Mapping[str, Sweep] | None = None,
    keywords: Mapping[str, Sweep] | None = None,
    definitions: Text | None = None,
    dialect: Dialect | None = None,
    limits: Limits | None = None,
    files: Iterable[tuple[str, bytes]] = (),
) -> Request:
    """A request for a task. Options that are `None` are left out."""
    expressions, files = [], list(files)
    if definitions is not None:
        files.append(definitions_in(definitions))
    has_file_of_rolls = False
    for roll in rolls:
        if isinstance(roll, str):
            # Half of a surrogate pair, as a chat message that was cut short may end in, is not Unicode.
            expressions.append(roll.encode(errors="replace").decode())
        else:
            files.append(read_file(roll))
            has_file_of_rolls = True
    if expressions and has_file_of_rolls:
        raise DiceError("give rolls or files of rolls, not both; a file's definitions go in `definitions=`")
    if not expressions and not has_file_of_rolls:
        raise DiceError("there is no roll")

    fields: dict[str, object] = {"task": {task: _set_in(options)}, "expressions": expressions}
    if variables or keywords:
        both = {**(variables or {}), **(keywords or {})}
        spelt = {name: spell_each(name, values) for name, values in both.items()}
        fields["variables"] = spelt
        files += _definitions_of(value for values in spelt.values() for value in values)
    if dialect is not None:
        fields["dialect"] = dialect
    if limits:
        fields["limits"] = _set_in(limits)
    request = Request(json.dumps(fields, default=_plain), tuple(files))
    check_mentioned(keywords or (), [request])
    return request


def check_mentioned(keywords: Iterable[str], requests: Iterable[Request]) -> None:
    """Refuse a keyword that no text has. Any could be a variable, so `sed=1` would pass in silence."""
    names = list(keywords)
    for request in requests:
        names = _native.unmentioned(*request, names) if names else names
    for name in names:
        raise TypeError(
            f"unexpected keyword argument {name!r}: it is no option, and the text has no {{{name}}}"
        )


def json_of(options: Mapping[str, object] | None) -> str:
    """Some limits, or a style."""
    return json.dumps(_set_in(options or {}), default=_plain)


def several(rolls: Text | Iterable[Text]) -> Iterable[Text]:
    """One roll or many, as many."""
    if isinstance(rolls, Mapping):
        raise TypeError(f"expected notation, or a list of rolls, not a {type(rolls).__name__}")
    return rolls if is_many(rolls) else [rolls]  # type: ignore[list-item]


def only(answers: Sequence[_T], instead: str) -> _T:
    """The one answer to a text, which would have more if it were a file or a macro."""
    if len(answers) != 1:
        raise DiceError(f"that holds {len(answers)} rolls, where one is needed; {instead}")
    return answers[0]


def seed_or_fresh(seed: int | None) -> int:
    """The caller's seed, or one from the operating system."""
    if seed is None:
        return secrets.randbits(64)
    seed = plain(seed)
    if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) < 2**64:
        raise DiceError(f"a `seed` is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)


def spell_each(name: str, values: Sweep) -> list[str]:
    """`range(1, 3)` as `["1", "2"]`, and a lone value as a list of one."""
    if isinstance(values, Mapping) and is_many(values):
        raise TypeError(f"`{name}` takes numbers or strings, not a {type(values).__name__}")
    listed = list(islice(values, _MOST_VALUES + 1)) if is_many(values) else [values]
    if not 0 < len(listed) <= _MOST_VALUES:
        raise DiceError(f"`{name}` needs from 1 to {_MOST_VALUES:,} values")
    try:
        return [_spell(plain(value)) for value in listed]
    except TypeError:
        raise TypeError(f"`{name}` takes numbers or strings") from None


def is_many(values: object) -> TypeGuard[Iterable[Any]]:
    """Whether it is a list or the like, and not one number, text, distribution or file."""
    is_one = isinstance(values, str | bytes) or hasattr(values, "_as_variable") or is_file(values)
    return isinstance(values, Iterable) and not is_one and getattr(values, "shape", None) != ()


def is_file(file: object) -> bool:
    """Whether `read_file` can read it."""
    return isinstance(file, os.PathLike) or hasattr(file, "read")


def read_file(file: File) -> tuple[str, bytes]:
    """What errors should call a file, and its bytes, whose encoding Rust works out."""
    if not is_file(file):
        raise TypeError(f"expected a string, a path or an open file, not {type(file).__name__}")
    if isinstance(file, os.PathLike):
        name, contents = os.fspath(file), Path(file).read_bytes()
    else:
        name, read = str(getattr(file, "name", "file")), file.read()
        contents = read.encode() if isinstance(read, str) else read
    # A path need not be Unicode, as a message must.
    return name.encode(errors="replace").decode(), contents


class Defined(str):
    """The name of a definition that stands for a distribution, so that a table is headed by that name."""

    name: str
    body: str


def _spell(value: Any) -> str:
    if not hasattr(value, "_as_variable"):
        return value if isinstance(value, str) else str(ratio_of(value))
    defined = Defined("$" + json.dumps(" ".join(value.name.split()), ensure_ascii=False))
    defined.name, defined.body = value.name, value._as_variable()
    return defined


def _definitions_of(values: Iterable[str]) -> list[tuple[str, bytes]]:
    bodies: dict[str, str] = {}
    for value in values:
        if isinstance(value, Defined) and bodies.setdefault(value, value.body) != value.body:
            raise DiceError(f"two distributions are called {value.name!r}; tell them apart with named()")
    return [("distributions", f"def {name} = {body}".encode()) for name, body in bodies.items()]


def definitions_in(definitions: Text) -> tuple[str, bytes]:
    if not isinstance(definitions, str):
        return read_file(definitions)
    if definitions.endswith(".dice") and "def " not in definitions:
        raise DiceError(f"`definitions` takes a string as the text itself; pass Path({definitions!r})")
    return "definitions", definitions.encode()


def _set_in(options: Mapping[str, object]) -> dict[str, object]:
    """The options that are not `None`, with `1e6` as the whole number that it stands for."""
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in options.items()
        if value is not None
    }


def _plain(option: Any) -> object:
    """What JSON lacks, such as NumPy's numbers."""
    if isinstance(plain(option), bool | str):
        return plain(option)
    number = ratio_of(option)
    return number.numerator if number.denominator == 1 else float(number)
