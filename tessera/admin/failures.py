"""A command that fails after it may have changed something says how to repeat it safely."""

import contextlib
from collections.abc import Iterator

from store.errors import Unavailable
from tessera.errors import CommandError
from tessera.logs import print_failure

SAFE_TO_REPEAT = "it is safe to run the same command again"


@contextlib.contextmanager
def changing(advice: str = SAFE_TO_REPEAT) -> Iterator[None]:
    """Around a command's writes, and its waiting for them."""
    try:
        yield
    except Unavailable as error:
        raise CommandError(f"{error}; this may or may not have taken effect: {advice}") from error
    except KeyboardInterrupt:
        print_failure(f"interrupted; this may or may not have taken effect: {advice}")
        raise
