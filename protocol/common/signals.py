"""A signal that a command was started ignoring, as under nohup, stays ignored."""

import contextlib
import signal
from collections.abc import Callable, Iterator
from types import FrameType


def not_ignored(*numbers: signal.Signals) -> list[signal.Signals]:
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


@contextlib.contextmanager
def handling(
    handler: Callable[[int, FrameType | None], object] | signal.Handlers, *numbers: signal.Signals
) -> Iterator[None]:
    with contextlib.ExitStack() as restore:
        for number in not_ignored(*numbers):
            restore.callback(signal.signal, number, signal.signal(number, handler))
        yield
