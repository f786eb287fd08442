"""Deleting accounts. The command only starts it and speeds it up: any shard will finish it."""

from collections.abc import Sequence

from protocol.common.cli import CommandError
from shard.admin.retry import SAFE_TO_REPEAT, attempts, changing
from shard.plugins.registry import installed_games
from store import limits
from store.accounts import deletion, moderation
from store.batches import batches
from store.client.connections import BlockingConnection
from store.errors import DamagedRecord, Refused
from store.world.census import take_census

# A player whom the message to log out has missed leaves after the usual grace, and any that a game adds.
LOGOUT_WAIT_S = 20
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
    in_batches = list(batches(accounts, limits.DELETION_BATCH))
    with changing(advice):
        for batch in in_batches:
            connection.call(deletion.start(batch, POLICIES))
        running = {game for game in installed_games() if connection.call(take_census(game, 0)).incarnations}
        for batch in in_batches:
            if not _finish(connection, batch, running):
                break
        left = [each for batch in in_batches for each in connection.call(deletion.still_deleting(batch))]
        if left:
            games = set().union(*(_games_of(connection, each) for each in left[: limits.DELETION_BATCH]))
            awaited = " and of ".join(sorted(games)) or "each game"
            raise CommandError(
                f"{len(left)} of {len(accounts)} accounts are closed but not gone yet; "
                f"the shards will finish that by themselves, once one of {awaited} runs, and {advice}"
            )


def _finish(connection: BlockingConnection, accounts: Sequence[int], running: set[str]) -> bool:
    """Until each is gone, or waits only for games that are not running. False if deletions have stalled."""
    while True:
        for _ in attempts(LOGOUT_WAIT_S):
            if not (left := connection.call(deletion.still_deleting(accounts))):
                return True
            if connection.call(deletion.finish(POLICIES)):
                break
            if all((games := _games_of(connection, each)) and not games & running for each in left):
                return True
        else:
            return False


def _games_of(connection: BlockingConnection, account: int) -> set[str]:
    try:
        return {*connection.call(moderation.read_profile(account, 0)).games}
    except (Refused, DamagedRecord):
        return set()
