"""What an operator can do about a clan. It is found by a member, as a report names players."""

from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.admin import admin_log
from shard.games.greed.rules.clans import CHANGED, NAMING_RULE, accept_names
from store.accounts import groups
from store.client.connections import BlockingConnection
from store.errors import Refused

REFUSALS = {
    "unknown_player": "there is no player called {!r}",
    "not_member": "{!r} is in no clan",
    "name_taken": "another clan has a name or a tag that looks like that name",
    "tag_taken": "another clan has a name or a tag that looks like that tag",
}


def rename_clan(connection: BlockingConnection, member: str, name: str, tag: str) -> str:
    """Returns its old name."""
    if (names := accept_names(name, tag)) is None:
        raise CommandError(NAMING_RULE)
    try:
        old_name = connection.call(groups.rename_clan(NAME, member, *names, CHANGED.encode()))
    except Refused as refusal:
        if refusal.reason not in REFUSALS:
            raise
        raise CommandError(REFUSALS[refusal.reason].format(member)) from None
    admin_log.record(connection, "rename-clan", old_name=old_name, name=name, tag=tag)
    return old_name
