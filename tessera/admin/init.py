"""`tessera init`: the one way to a new world in an outside Redis.

Servers never make one, since to them an empty Redis may be a world that has been lost.
"""

import contextlib
import secrets

from protocol.common.cli import CommandError
from shard.admin import admin_log
from store.client.connections import BlockingConnection
from store.errors import Refused
from store.world import identity
from tessera import connect
from tessera.settings import Settings


def init(settings: Settings) -> tuple[str, bool]:
    """Returns the world's id, and whether it is new."""
    if not settings.redis:
        raise CommandError("give --redis URL: a data folder gets its world from the first 'tessera up'")
    with contextlib.closing(connect.connect_to_durable(settings)) as connection:
        # With none of its world settings, a game is set up by its first shard, from that shard's.
        wanted = [
            each for each in settings.plugins.values() if settings.model_fields_set & {*each.world_settings}
        ]
        # First, so that a mistake in the settings makes no world.
        openers = [each.prepare(settings, lambda: None) for each in wanted]
        created = create_world(connection)
        if created:
            admin_log.record(connection, "init")
        # Also after a run that made the world and then failed, as for want of a replica.
        if not identity.peek(connection.client).games:
            for open_in in openers:
                open_in(connection)
        return connection.call(identity.open_world()).id, created


def create_world(connection: BlockingConnection) -> bool:
    """Returns False if there was one."""
    try:
        return connection.call(identity.create(secrets.token_bytes))
    except Refused:
        raise CommandError(
            "this Redis holds a world that has lost its own key: "
            "run 'tessera repair', or 'tessera restore --overwrite'"
        ) from None
