"""Mutes and announcements, which every installed game is sent."""

import time
from collections.abc import Callable

from protocol.common.cli import CommandError
from protocol.text import text_problem
from shard.admin import admin_log
from shard.admin.actions import close_action, find_account, idempotency_key, new_action
from shard.admin.retry import changing
from shard.plugins.base import GamePlugin
from shard.plugins.registry import installed_games
from store.accounts import admin_actions
from store.client.connections import BlockingConnection
from store.errors import Refused
from tessera.connect import check_release, stored_games
from tessera.limits import MAX_ANNOUNCEMENT_CHARACTERS
from tessera.logs import warn_once


def mute(connection: BlockingConnection, name: str, duration_s: int | None) -> int:
    """Returns the Unix time at which it ends."""
    until_s = admin_actions.FOR_EVER_S if duration_s is None else int(time.time()) + duration_s
    _set_mute(connection, name, until_s)
    admin_log.record(connection, "mute", name=name, seconds=duration_s)
    return until_s


def unmute(connection: BlockingConnection, name: str) -> None:
    _set_mute(connection, name, 0)
    admin_log.record(connection, "unmute", name=name)


def announce(connection: BlockingConnection, text: str) -> tuple[int, bool]:
    """Returns how many players were online, and whether an earlier run had announced it."""
    text = text.strip()
    if problem := text_problem(text, MAX_ANNOUNCEMENT_CHARACTERS):
        raise CommandError(f"the announcement {problem}")
    stored_games(connection)
    bodies = _bodies(lambda plugin: plugin.announcement(f"Announcement: {text}"))
    action = new_action(idempotency_key("announce", text))
    with changing("run the same command again, which within 10 minutes never shows it twice"):
        receipt, players = connection.call(admin_actions.broadcast(action, bodies))
    close_action(connection, action._replace(receipt=receipt))
    admin_log.record(connection, "announce", text=text)
    return players, receipt != action.receipt


def mute_bodies(number: int, until_s: int) -> dict[str, bytes]:
    return _bodies(lambda plugin: plugin.mute(number, until_s))


def warn_of_missed_mutes(connection: BlockingConnection) -> None:
    for game in sorted(check_release(connection).games.keys() - installed_games().keys()):
        warn_once(
            f"the game {game} is not installed, so it misses this change of mutes: repeat that once it is"
        )


def _bodies(body_for: Callable[[GamePlugin], bytes | None]) -> dict[str, bytes]:
    return {game: body for game, plugin in installed_games().items() if (body := body_for(plugin))}


def _set_mute(connection: BlockingConnection, name: str, until_s: int) -> None:
    account = find_account(connection, name)
    with changing():
        bodies = mute_bodies(connection.call(admin_actions.next_number()), until_s)
        try:
            connection.call(admin_actions.mute(account, until_s, bodies))
        except Refused:
            raise CommandError(f"{name!r} is being deleted") from None
        warn_of_missed_mutes(connection)
