"""What every result can do: print, save, and draw itself in a notebook."""

from __future__ import annotations

import importlib
import json
import os
import sys
from collections.abc import Container, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, get_args

from . import _native
from ._errors import DiceError
from ._request import json_of

if TYPE_CHECKING:
    import altair
    from typing_extensions import Self, Unpack

Format: TypeAlias = Literal[
    "text", "markdown", "csv", "json", "steps", "compact", "vega-lite", "svg", "anydice-csv"
]

_BY_SUFFIX = {
    ".vl.json": "vega-lite",
    ".json": "json",
    ".svg": "svg",
    ".png": "png",
    ".csv": "csv",
    ".md": "markdown",
    ".txt": "text",
}
_PICKLE_FORMAT = 1


class Style(TypedDict, total=False):
    """How a result looks: the keywords of its method `styled`, which describes them."""

    title: str
    cumulative: Literal["at-least", "at-most"]
    decimals: int
    no_notes: bool
    size: tuple[int, int]
    scale: float
    x_title: str
    y_title: str
    values: bool
    range: tuple[float | None, float | None]
    centre: float
    theme: Literal["light", "dark"]
    columns: int
    width: int
    height: int
    rows: int
    every_row: bool
    ascii: bool
    max_chars: int
    choice: int


class Shown:
    """A result that can be written. It never changes, and pickles with the version of its format."""

    _style: Mapping[str, object] = {}

    def styled(self, **style: Unpack[Style]) -> Self:
        """The same result, with another look wherever it is shown or saved.

        For any format: `title`, `cumulative` ("at-least" or "at-most"), `decimals`, `no_notes`, and the
        `range` of results to show, such as `(0, 16)` or `(None, 16)`.
        For pictures: `size` in pixels, `scale`, `x_title`, `y_title`, `values` (a figure on each bar), the
        `centre` that a heat map is shaded outward from, such as 0.5, and `theme` ("light" or "dark"). For text: `columns` in a line, the `width` of the longest bar, the
        `height` of a scatter plot, the `rows` that it may take before it bins, `every_row` and `ascii`.
        For a strategy: the one `choice` to show, from 1.

        For any format but a picture: `max_chars`, the most characters in all that is written. Text and
        Markdown leave out detail to fit, and say so; JSON and CSV that do not fit are refused.
        """
        merged = {**self._style, **style}
        _native.check_style(json_of(merged))
        return self._with(_style=merged)

    def format(self, format: Format = "text") -> str:
        """What the `dice` command would write with that `--format`."""
        if format not in get_args(Format):
            raise DiceError(f"the formats are {', '.join(get_args(Format))}; for a PNG, use save()")
        return self._write(format).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file in the format of its suffix: .svg, .png, .vl.json, .json, .csv, .md or .txt."""
        name = os.fspath(path).lower()
        format = next((format for suffix, format in _BY_SUFFIX.items() if name.endswith(suffix)), None)
        if format is None:
            raise DiceError(f"the name of the file must end in one of {', '.join(_BY_SUFFIX)}")
        Path(path).write_bytes(self._write(format))

    def __str__(self) -> str:
        text, encoding = self.format().rstrip("\n"), getattr(sys.stdout, "encoding", None) or "utf-8"
        # On Windows, output that goes to a file or a pipe is in cp1252, which has no `█`.
        if not text.isascii() and text.encode(encoding, "replace").decode(encoding) != text:
            text = self.styled(ascii=True).format().rstrip("\n")
            return text.encode(encoding, "backslashreplace").decode(encoding)
        return text

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _PICKLE_FORMAT, "style": dict(self._style), **self._stored()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > _PICKLE_FORMAT:
            raise DiceError("this was pickled by a later release of dice-toolkit")
        self._style = state["style"]
        self._restore(state)

    def _repr_mimebundle_(
        self, include: Container[str] | None = None, exclude: Container[str] | None = None
    ) -> dict[str, object]:
        bundle = {"text/plain": self.format().rstrip("\n"), **self._rich_forms()}
        return {
            kind: form
            for kind, form in bundle.items()
            if (not include or kind in include) and kind not in (exclude or ())
        }

    def _rich_forms(self) -> dict[str, object]:
        return {}

    def _with(self, **changes: object) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), **changes)
        return other

    def _write(self, format: str) -> bytes:
        return self._written(json.dumps(format), json_of(self._style))

    def _written(self, format: str, style: str) -> bytes:
        """The bytes for a format and a style, which are both JSON."""
        raise NotImplementedError

    def _stored(self) -> dict[str, Any]:
        """Its part of a pickle, which every later release must open."""
        raise NotImplementedError

    def _restore(self, state: dict[str, Any]) -> None:
        raise NotImplementedError


class Charted(Shown):
    """A result that has a chart."""

    def to_vega_lite(self) -> dict[str, Any]:
        """Its chart, as a Vega-Lite 5 specification."""
        written = self._write("vega-lite")
        if not written:
            raise DiceError("there is nothing to chart")
        specification: dict[str, Any] = json.loads(written)
        return specification

    def to_altair(self) -> altair.Chart | altair.LayerChart | altair.ConcatChart:
        """Its chart, for Altair to restyle or combine. This needs Altair."""
        specification = self.to_vega_lite()
        del specification["$schema"]
        # Altair cannot combine a chart that has these, but the dark theme is nothing without them.
        if self._style.get("theme") != "dark":
            for setting in ("autosize", "config", "padding"):
                specification.pop(setting, None)
        chart: altair.Chart = optional("altair").Chart.from_dict(specification)
        return chart

    def _rich_forms(self) -> dict[str, object]:
        try:
            return {
                "application/vnd.vegalite.v5+json": self.to_vega_lite(),
                "image/svg+xml": self.format("svg"),
            }
        except DiceError:
            # Its labels may not fit the size that it was given, where text has room for any.
            return {}


def optional(package: str) -> Any:
    """pandas or Altair, which only the conversions need."""
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(f"this needs {package}: pip install {package}", name=package) from None


def index_of(results: list[Any], name: str | None) -> Any:
    """A pandas index of results, in which a tuple is one result and not several levels."""
    return optional("pandas").Index(results, name=name, tupleize_cols=False)
