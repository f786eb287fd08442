"""When the world was last backed up, so that an alert can tell when backups have stopped."""

from store.client.requests import Request, ignore, request


def record_backup(taken_at_s: int) -> Request[None]:
    """For a backup that is written and sound."""
    return request("record_backup", ignore, taken_at_s=taken_at_s)


def read_last_backup() -> Request[int | None]:
    """The Unix time of the moment that the last good backup holds, or None if there has been none."""
    return request("read_last_backup", lambda stored: int(stored) if stored and stored.isdigit() else None)
