"""Work beside the main thread that may hang on a server, and so must not keep the program from ending."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


def start(work: Callable[_Arguments, _Value], *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Future[_Value]:
    """An executor's threads are waited for at exit; this one is not."""
    future: Future[_Value] = Future()
    threading.Thread(target=_settle, args=(future, lambda: work(*args, **kwargs)), daemon=True).start()
    return future


def _settle(future: Future[_Value], work: Callable[[], _Value]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


class Once(Generic[_Key, _Value]):
    """A function that runs once for each key, however many threads ask. They all get its answer or its error."""

    def __init__(self, function: Callable[[_Key], _Value]) -> None:
        self._function = function
        self._answers: dict[_Key, Future[_Value]] = {}

    def __call__(self, key: _Key) -> _Value:
        mine: Future[_Value] = Future()
        if (answer := self._answers.setdefault(key, mine)) is mine:
            _settle(mine, lambda: self._function(key))
        return answer.result()
