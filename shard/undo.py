"""A savepoint for what a game keeps in Python: the tick's output, and whatever its rules ask to have kept."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from shard.containment import Savepoint
from shard.game import TickOutput

K = TypeVar("K")
V = TypeVar("V")

_CONTAINERS = frozenset((list, dict, set, deque, bytearray))


class UndoLog:
    def __init__(self, core: Savepoint | None = None) -> None:
        self.step = TickOutput()
        """What has happened since the last tick. Inside a savepoint, only what has happened since that."""
        self._core = core
        self._other_step = TickOutput()
        self._reversals: list[Callable[[], object]] | None = None

    def take_step(self) -> TickOutput:
        step, self.step = self.step, TickOutput()
        return step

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
        self.step, self._other_step = self._other_step, self.step
        if self._core is not None:
            self._core.open_savepoint()

    def release_savepoint(self) -> None:
        self._reversals = None
        self.step, self._other_step = self._other_step, self.step
        self._other_step.move_into(self.step)
        if self._core is not None:
            self._core.release_savepoint()

    def roll_back(self) -> None:
        reversals, self._reversals = self._reversals or [], None
        for reversal in reversed(reversals):
            reversal()
        self.step, self._other_step = self._other_step, TickOutput()
        if self._core is not None:
            self._core.roll_back()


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
