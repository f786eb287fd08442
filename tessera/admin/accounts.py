"""Finding accounts, and disconnecting players: kicks, bans and new passwords."""

import contextlib
import secrets
import time
from typing import TypeVar

from gateway.auth import passwords
from protocol.common.cli import CommandError
from protocol.limits import MAX_NAME_BYTES
from protocol.names import key_of_name
from protocol.session import ErrorCode
from protocol.text import text_problem
from shard.admin import admin_log
from shard.admin.actions import find_account
from shard.admin.retry import SAFE_TO_REPEAT, changing
from store.accounts import logins, moderation
from store.accounts.admin_actions import describe_mute
from store.accounts.moderation import Ban, Profile
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.errors import Refused
from tessera.limits import MAX_BAN_REASON_CHARACTERS

T = TypeVar("T")

# No two of these look alike, since the password will be read out or copied by hand. It has 79 bits.
PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
PASSWORD_GROUPS = GROUP_LETTERS = 4


def find(connection: BlockingConnection, part: str, most: int) -> tuple[list[Profile], bool]:
    """Accounts with `part` in their name, the one of that very name first; and whether there are more."""
    if text_problem(part, MAX_NAME_BYTES) or not key_of_name(part).strip():
        raise CommandError(f"{part[:40]!r} can be no part of a name")
    numbers = moderation.search(connection.client, part, most + 1)
    with contextlib.suppress(Refused):
        numbers = list(dict.fromkeys([connection.call(logins.find(part)), *numbers]))
    profiles = []
    for account in numbers[:most]:
        with contextlib.suppress(Refused):  # Deleted this moment.
            profiles.append(connection.call(moderation.read_profile(account, int(time.time()))))
    admin_log.record(connection, "find", name=part)
    return profiles, len(numbers) > most


def describe(profile: Profile) -> str:
    places = (
        f"{game}: {'online' if place.online else 'offline'} in zone {place.zone}"
        for game, place in profile.games.items()
    )
    facts = (
        f"account {profile.account}",
        "has a password" if profile.has_password else "guest",
        *places,
        profile.tag and f"tagged {profile.tag}",
        profile.muted_until_s and f"muted {describe_mute(profile.muted_until_s)}",
        profile.closed and "being deleted",
        profile.ban and profile.ban.describe(),
    )
    return f"{profile.name}  ({'; '.join(fact for fact in facts if fact)})"


def kick(connection: BlockingConnection, name: str, reason: str) -> Profile:
    """Returns the account as it was before. So do the verbs below."""
    reason, profile = _check_reason(reason), look_up(connection, name)
    message = "an operator has disconnected you" + (f": {reason}" if reason else "")
    change(connection, name, logins.evict(profile.account, ErrorCode.KICKED, message))
    admin_log.record(connection, "kick", name=profile.name, reason=reason or None)
    return profile


def ban(
    connection: BlockingConnection, name: str, duration_s: int | None, reason: str
) -> tuple[Profile, Ban]:
    terms = Ban(None if duration_s is None else int(time.time()) + duration_s, _check_reason(reason))
    profile = look_up(connection, name)
    change(connection, name, moderation.ban(profile.account, terms))
    admin_log.record(connection, "ban", name=profile.name, seconds=duration_s, reason=terms.reason or None)
    return profile, terms


def unban(connection: BlockingConnection, name: str) -> Profile:
    profile = look_up(connection, name)
    change(connection, name, moderation.unban(profile.account))
    admin_log.record(connection, "unban", name=profile.name)
    return profile


def reset_password(connection: BlockingConnection, name: str) -> tuple[Profile, str]:
    profile = look_up(connection, name)
    password, password_hash = make_password()
    # Logged first, since an interruption after the reset would lose the password.
    admin_log.record(connection, "reset-password", name=profile.name)
    advice = "the old password may be gone, so run the same command again for another new one"
    change(connection, name, moderation.reset_password(profile.account, password_hash), advice)
    return profile, password


def make_password() -> tuple[str, str]:
    """A random one, and its hash."""
    password = "-".join(
        "".join(secrets.choice(PASSWORD_LETTERS) for _ in range(GROUP_LETTERS))
        for _ in range(PASSWORD_GROUPS)
    )
    return password, passwords.make_hash(password, secrets.token_bytes(passwords.SALT_BYTES))


def _check_reason(reason: str) -> str:
    if (reason := reason.strip()) and (problem := text_problem(reason, MAX_BAN_REASON_CHARACTERS)):
        raise CommandError(f"the reason {problem}")
    return reason


def look_up(connection: BlockingConnection, name: str) -> Profile:
    return _act(connection, name, moderation.read_profile(find_account(connection, name), int(time.time())))


def change(
    connection: BlockingConnection, name: str, request: Request[None], advice: str = SAFE_TO_REPEAT
) -> None:
    with changing(advice):
        _act(connection, name, request)


def _act(connection: BlockingConnection, name: str, request: Request[T]) -> T:
    try:
        return connection.call(request)
    except Refused:
        raise CommandError(f"{name!r} has just been deleted") from None
