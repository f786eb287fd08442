"""A verb writes to Redis and polls for a shard's reply. If it fails, it says how to retry safely."""

import contextlib
import sys
import time
from collections.abc import Iterator

from protocol.common.cli import ERROR_PREFIX, CommandError
from store.errors import Unavailable

REPLY_TIMEOUT_S = 20.0
POLL_S = 0.05
SAFE_TO_REPEAT = "it is safe to run the same command again"


def pause() -> None:
    time.sleep(POLL_S)


def attempts(longer_s: float = 0) -> Iterator[None]:
    """Paces a loop, and ends it when no reply can be expected any more."""
    for _ in range(round((REPLY_TIMEOUT_S + longer_s) / POLL_S)):
        yield
        pause()


def print_interrupted(consequence: str) -> None:
    print(f"{ERROR_PREFIX}interrupted; {consequence}", file=sys.stderr)


@contextlib.contextmanager
def changing(advice: str = SAFE_TO_REPEAT) -> Iterator[None]:
    """Around a verb's writes, and its waiting for them."""
    try:
        yield
    except Unavailable as error:
        raise CommandError(f"{error}; this may or may not have taken effect: {advice}") from error
    except KeyboardInterrupt:
        print_interrupted(f"this may or may not have taken effect: {advice}")
        raise
