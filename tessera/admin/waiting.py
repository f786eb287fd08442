"""Commands leave their wishes in Redis, and wait for a shard to carry them out."""

import time
from collections.abc import Iterator

ANSWER_LIMIT_S = 20.0
POLL_S = 0.05


def pause() -> None:
    time.sleep(POLL_S)


def attempts(longer_s: float = 0) -> Iterator[None]:
    """Paces a loop, and ends it when no answer can be expected any more."""
    for _ in range(round((ANSWER_LIMIT_S + longer_s) / POLL_S)):
        yield
        pause()
