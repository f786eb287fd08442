"""A savepoint for what a game keeps in Python. Rules say what to keep, before they change it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from shard.containment import Savepoint

K = TypeVar("K")
V = TypeVar("V")

_CONTAINERS = frozenset((list, dict, set, deque, bytearray))


class UndoLog:
    def __init__(self, *others: Savepoint) -> None:
        """`others` open, release and roll back with it: the tick's output, and the core if there is one."""
        self._others = others
        self._reversals: list[Callable[[], object]] | None = None

    def on_rollback(self, reversal: Callable[[], object]) -> None:
        if self._reversals is not None:
            self._reversals.append(reversal)

    def keep(self, *objects: object) -> None:
        """Call it before changing their attributes, or the plain containers that those hold."""
        for each in objects if self._reversals is not None else ():
            kept = {name: v.copy() if type(v) in _CONTAINERS else v for name, v in vars(each).items()}
            self.on_rollback(partial(vars(each).update, kept))

    def open_savepoint(self) -> None:
        assert self._reversals is None, "savepoints do not nest"
        self._reversals = []
        for other in self._others:
            other.open_savepoint()

    def release_savepoint(self) -> None:
        self._reversals = None
        for other in self._others:
            other.release_savepoint()

    def roll_back(self) -> None:
        reversals, self._reversals = self._reversals or [], None
        for reversal in reversed(reversals):
            reversal()
        for other in self._others:
            other.roll_back()


class UndoDict(dict[K, V]):
    """A rollback undoes its assignments, `del` and `pop`. It is too large to be copied for each rule."""

    def __init__(self, undo: UndoLog) -> None:
        self._undo = undo

    def __setitem__(self, key: K, value: V) -> None:
        self._keep(key)
        super().__setitem__(key, value)

    def __delitem__(self, key: K) -> None:
        self._keep(key)
        super().__delitem__(key)

    def pop(self, key: K, *default: Any) -> Any:
        self._keep(key)
        return super().pop(key, *default)

    def _keep(self, key: K) -> None:
        if key in self:
            self._undo.on_rollback(partial(self.update, {key: self[key]}))
        else:
            self._undo.on_rollback(lambda: self.pop(key, None))
