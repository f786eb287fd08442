"""Closing a world, for maintenance or a closed beta; who may pass; and the message of the day."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from protocol.common.cli import CommandError
from protocol.name_rule import NAME_RULE, accept_name
from protocol.text import text_problem
from shard.admin import admin_log
from shard.admin.retry import changing
from store.accounts import door
from store.accounts.door import Door
from store.client.connections import BlockingConnection
from store.errors import Refused
from tessera.admin import accounts
from tessera.limits import MAX_ANNOUNCEMENT_CHARACTERS, MAX_BAN_REASON_CHARACTERS


class Invitation(NamedTuple):
    account: int
    name: str
    password: str


def close(connection: BlockingConnection, delay_s: int, message: str | None) -> Door:
    if message is not None:
        message = _checked(message, MAX_BAN_REASON_CHARACTERS)
    with changing():
        _, after = connection.call(door.close(int(time.time()), delay_s, message))
    admin_log.record(connection, "door close", seconds=delay_s or None, message=after.message or None)
    return after


def reopen(connection: BlockingConnection) -> tuple[Door, Door]:
    """Returns the door before and after."""
    with changing():
        change = connection.call(door.reopen())
    admin_log.record(connection, "door open")
    return change


def set_motd(connection: BlockingConnection, text: str) -> Door:
    text = _checked(text, MAX_ANNOUNCEMENT_CHARACTERS)
    with changing():
        _, after = connection.call(door.set_motd(text))
    admin_log.record(connection, "motd", text=text)
    return after


def set_passes(connection: BlockingConnection, names: Sequence[str], may_pass: bool) -> dict[int, str]:
    """If one name is unknown, nothing changes."""
    found = {each.account: each.name for each in (accounts.look_up(connection, name) for name in names)}
    for account, name in found.items():
        accounts.change(connection, name, door.set_pass(account, may_pass))
        admin_log.record(
            connection, "door allow" if may_pass else "door disallow", name=name, account=account
        )
    return found


def invite(connection: BlockingConnection, typed: str) -> Invitation:
    if (name := accept_name(typed.strip())) is None:
        raise CommandError(f"{typed[:40]!r} cannot be a name: {NAME_RULE}")
    password, password_hash = accounts.make_password()
    try:
        with changing("run it again, and if the name is then taken, use 'tessera admin reset-password'"):
            account = connection.call(door.invite(name, password_hash))
    except Refused:
        raise CommandError(
            f"{name!r}, or a name that looks like it, is taken: "
            "choose another, or let that account in with 'tessera admin door allow'"
        ) from None
    admin_log.record(connection, "door invite", name=name, account=account)
    return Invitation(account, name, password)


def read_passes(connection: BlockingConnection) -> dict[int, str]:
    """Names, by account."""

    def pages() -> Iterator[tuple[int, str]]:
        cursor = None
        while cursor != 0:
            cursor, page = connection.call(door.read_passes(cursor or 0))
            yield from page.items()

    return dict(sorted(pages()))


def _checked(text: str, longest: int) -> str:
    if (text := text.strip()) and (problem := text_problem(text, longest)):
        raise CommandError(f"the message {problem}")
    return text
