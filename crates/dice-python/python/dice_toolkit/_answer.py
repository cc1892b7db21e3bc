"""Results that are read from a record of the JSON: all but exact odds."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import warn_of
from ._request import Request
from ._shown import Shown

if TYPE_CHECKING:
    from typing_extensions import Self


class Answer(Shown):
    """One of the answers to a request.

    A pickle holds its record, so that its figures open as they were, and the request, which is run again
    only if it is to be shown.
    """

    _request: Request
    _index: int

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is not made directly; see help(dice_toolkit)")

    @classmethod
    def _all_for(cls, request: Request, *, has_news: Callable[[Self], bool] = lambda _: True) -> list[Self]:
        """Each answer. The notes are given as warnings if any answer `has_news`."""
        natives, caveats = _native.answer(*request)
        answers = [object.__new__(cls) for _ in natives]
        for index, (answer, native) in enumerate(zip(answers, natives, strict=True)):
            answer._request, answer._index, answer._answer = request, index, native
        warn_of(caveats, with_notes=any(map(has_news, answers)))
        return answers

    def __eq__(self, other: object) -> bool:
        return self._record == other._record if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._record["notation"])

    @cached_property
    def _answer(self) -> _native.Answer | _native.Throw:
        return run_again(self._request)[self._index]

    @cached_property
    def _record(self) -> dict[str, Any]:
        record: dict[str, Any] = json.loads(self._answer.records())[0]
        return record

    def _written(self, format: str, style: str) -> bytes:
        return self._answer.write(format, style)

    def _stored(self) -> dict[str, Any]:
        request, files = self._request
        return {"record": self._record, "request": request, "files": files, "index": self._index}

    def _restore(self, state: dict[str, Any]) -> None:
        # It may be in a spelling that is refused when it is typed.
        request = json.dumps({**json.loads(state["request"]), "stored": True})
        self._request, self._index = Request(request, state["files"]), state["index"]
        self._record = state["record"]


def field(name: str, doc: str) -> Any:
    """A property of an `Answer` that is a field of its record, as that stands."""
    return property(lambda answer: answer._record[name], doc=doc)


# A thousand rolls from one pickle share a request, which should not be run a thousand times.
@lru_cache(maxsize=1)
def run_again(request: Request) -> list[_native.Answer | _native.Throw]:
    return _native.answer(*request)[0]
