"""A copy of a world at one moment, whether it is running or stopped."""

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from protocol.common.cli import CommandError
from store.backup import snapshot
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis
from store.local.saved_world import SavedWorld
from tessera import connect
from tessera.settings import Settings


def open_copy(settings: Settings, held: contextlib.ExitStack) -> BlockingConnection:
    """In the format that it is stored in. Raises DamagedLog."""
    try:
        live = connect.connect(settings, accept_old=True)
    except CommandError:
        saved = SavedWorld(settings.data)
        if settings.redis or not saved.has_had_world():
            raise
        program = find_redis()
        with _kept_stopped(settings.data):
            return held.enter_context(snapshot.open_saved(saved, program))
    with contextlib.closing(live):
        return held.enter_context(snapshot.open_snapshot(live.client, find_redis()))


@contextlib.contextmanager
def _kept_stopped(data: Path) -> Iterator[None]:
    """Shares the lock that `tessera up` takes for itself, and writes nothing."""
    with contextlib.ExitStack() as held:
        try:
            fcntl.flock(held.enter_context((data / "lock").open("rb")), fcntl.LOCK_SH | fcntl.LOCK_NB)
        except FileNotFoundError:
            pass
        except BlockingIOError:
            raise CommandError(
                f"the world in {data} is running, but its Redis does not answer: try again in a moment"
            ) from None
        except OSError as error:
            raise CommandError(f"cannot tell whether the world in {data} runs: {error.strerror}") from error
        yield
