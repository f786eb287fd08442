"""Deleting accounts. The command only starts it and hurries it along: any shard will finish it."""

from collections.abc import Iterator, Sequence

from protocol.cli import CommandError
from shard.admin.retry import SAFE_TO_REPEAT, attempts, changing
from shard.registry import installed_games
from store import limits
from store.accounts import deletion, moderation
from store.client.connections import BlockingConnection
from store.errors import Refused

# A mech that the order to log out has missed leaves after the usual grace, and a duel's.
LEAVING_S = 20
POLICIES = [plugin.deletion_policy for plugin in installed_games().values()]


def tagged(connection: BlockingConnection, tag: str) -> list[int]:
    if not (tag.isascii() and tag.isalpha()):
        raise CommandError(f"a tag is made of the letters a to z, and {tag!r} is not")
    return connection.call(deletion.read_tagged(tag.lower()))


def exists(connection: BlockingConnection, account: int) -> bool:
    try:
        connection.call(moderation.read_profile(account, 0))
    except Refused:
        return False
    return True


def delete(connection: BlockingConnection, accounts: Sequence[int], advice: str = SAFE_TO_REPEAT) -> None:
    """Returns once nothing is left of them."""
    with changing(advice):
        for batch in _batches(accounts):
            connection.call(deletion.start(batch, POLICIES))
        if not all(_see_out(connection, batch) for batch in _batches(accounts)):
            left = sum(len(connection.call(deletion.still_deleting(batch))) for batch in _batches(accounts))
            raise CommandError(
                f"{left} of {len(accounts)} accounts are closed but not gone yet; "
                f"the shards will finish that by themselves, once one of each game runs, and {advice}"
            )


def _see_out(connection: BlockingConnection, accounts: Sequence[int]) -> bool:
    """False if deletions have stopped getting anywhere."""
    while True:
        for _ in attempts(LEAVING_S):
            if not connection.call(deletion.still_deleting(accounts)):
                return True
            if connection.call(deletion.finish(POLICIES)):
                break
        else:
            return False


def _batches(accounts: Sequence[int]) -> Iterator[Sequence[int]]:
    for start in range(0, len(accounts), limits.DELETION_BATCH):
        yield accounts[start : start + limits.DELETION_BATCH]
