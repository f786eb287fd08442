"""The verbs of `tessera admin` that serve every game."""

import json
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from protocol.common.cli import WORLD, CommandError, Json, Last, subcommand
from tessera.admin.durations import read_duration
from tessera.cli.context import Context

Duration = Annotated[str | None, typer.Argument(help="Such as 30m, 12h or 7d; for ever if left out")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Shown to the player")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation")]


@subcommand("admin")
def group() -> None:
    """Act on a running world."""


@subcommand("admin find", *WORLD)
def find(
    context: Context,
    name: Annotated[str, typer.Argument(help="A name, or a part of one")],
    most: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many to show")] = 20,
    as_json: Json = False,
) -> None:
    """Show the accounts whose name has NAME in it."""
    from tessera.admin import accounts

    profiles, has_more = accounts.find(context.connect(), name, most)
    if as_json:
        print(json.dumps({"accounts": list(map(asdict, profiles)), "more": has_more}))
        return
    print("\n".join(map(accounts.describe, profiles)) or f"No name has {name!r} in it.")
    if has_more:
        print("There are more: give more of the name, or raise --most.")


@subcommand("admin kick", *WORLD)
def kick(context: Context, name: str, reason: Reason = "") -> None:
    """Disconnect a player from every game. They may log in again."""
    from tessera.admin import accounts

    profile = accounts.kick(context.connect(), name, reason)
    print(f"{profile.name} is kicked" if profile.online else f"{profile.name} was not online")


@subcommand("admin ban", *WORLD)
def ban(context: Context, name: str, duration: Duration = None, reason: Reason = "") -> None:
    """Disconnect a player, and refuse their logins."""
    from tessera.admin import accounts

    duration_s = None if duration is None else read_duration(duration)
    profile, terms = accounts.ban(context.connect(), name, duration_s, reason)
    print(f"{profile.name} is {terms.describe()}")


@subcommand("admin unban", *WORLD)
def unban(context: Context, name: str) -> None:
    """Let a banned player log in again."""
    from tessera.admin import accounts

    profile = accounts.unban(context.connect(), name)
    print(f"{profile.name} can log in again" if profile.ban else f"{profile.name} was not banned")


@subcommand("admin reset-password", *WORLD)
def reset_password(context: Context, name: str) -> None:
    """Give an account a new random password, shown this once, and revoke all its tokens."""
    from tessera.admin import accounts

    profile, password = accounts.reset_password(context.connect(), name)
    print(f"{profile.name} is logged out everywhere, and has this password: {password}")


@subcommand("admin mute", *WORLD)
def mute(context: Context, name: str, duration: Duration = None) -> None:
    """Keep a player from all chat, in every game."""
    from store.accounts.admin_actions import describe_mute
    from tessera.admin import chat

    duration_s = None if duration is None else read_duration(duration)
    print(f"{name} is muted {describe_mute(chat.mute(context.connect(), name, duration_s))}")


@subcommand("admin unmute", *WORLD)
def unmute(context: Context, name: str) -> None:
    """Let a player chat again."""
    from tessera.admin import chat

    chat.unmute(context.connect(), name)
    print(f"{name} can chat")


@subcommand("admin announce", *WORLD)
def announce(context: Context, text: str) -> None:
    """Show a line to everyone who is online, in every game."""
    from tessera.admin import chat

    online, is_repeat = chat.announce(context.connect(), text)
    print(
        f"Announced{' by an earlier run of this command' * is_repeat}, with {_count(online, 'player')} online"
    )


@subcommand("admin drain", *WORLD)
def drain(context: Context, shard: str) -> None:
    """Transfer a shard's zones to its peers. It runs on, idle, until it is stopped or undrained."""
    from shard.admin import zones
    from tessera.connect import stored_games

    connection = context.connect()
    moved = _count(zones.drain(connection, stored_games(connection), shard), "zone")
    print(f"{shard} has transferred {moved}, and stays idle until it is restarted or undrained")


@subcommand("admin undrain", *WORLD)
def undrain(context: Context, shard: str) -> None:
    """Let a drained shard take zones again."""
    from shard.admin import zones
    from tessera.connect import stored_games

    connection = context.connect()
    zones.undrain(connection, stored_games(connection), shard)
    print(f"{shard} takes zones again")


@subcommand("admin delete", *WORLD)
def delete(
    context: Context,
    name: str,
    yes: Yes = False,
    number: Annotated[
        int | None, typer.Option("--account", metavar="N", min=1, help="Only if it is this account")
    ] = None,
) -> None:
    """Delete an account, with all that it owns."""
    from shard.admin import admin_log
    from shard.admin.actions import find_account
    from tessera.admin import deletions

    connection = context.connect()
    if number is not None and not deletions.exists(connection, number):
        print(f"There is no account {number} any more")
        return
    account = find_account(connection, name)
    if number not in (None, account):
        raise CommandError(f"nothing was deleted: {name!r} is account {account}, not {number}")
    _confirm(f"Delete {name!r} and all that it owns, for good?", yes)
    admin_log.record(connection, "delete", name=name, account=account)
    # Once the account is gone, a newcomer may take its name.
    deletions.delete(connection, [account], f"it is safe to run the command again with --account {account}")
    print(f"{name} is deleted")


@subcommand("admin purge", *WORLD)
def purge(
    context: Context,
    tag: Annotated[str, typer.Option(metavar="WORD", help="What they signed up with")] = "swarm",
    yes: Yes = False,
) -> None:
    """Delete every account that has a tag, such as those of a load test."""
    from shard.admin import admin_log
    from tessera.admin import deletions

    connection = context.connect()
    if accounts := deletions.tagged(connection, tag):
        _confirm(f"Delete {_count(len(accounts), 'account')} tagged {tag}, for good?", yes)
        admin_log.record(connection, "purge", tag=tag, accounts=len(accounts))
        deletions.delete(connection, accounts)
    print(f"Deleted {_count(len(accounts), 'account')} tagged {tag}")


@subcommand("admin log", *WORLD)
def log(context: Context, last: Last = 50, as_json: Json = False) -> None:
    """Show what operators have done, oldest first."""
    from shard.admin import admin_log

    found = admin_log.read(context.connect(), last)
    if as_json:
        print(json.dumps({"actions": found}))
    else:
        print("\n".join(map(admin_log.describe, found)) or "No action has been logged.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _confirm(question: str, is_confirmed: bool) -> None:
    if is_confirmed:
        return
    if not sys.stdin.isatty():
        raise CommandError("nothing was deleted, since there is no terminal to ask at: give --yes")
    if not typer.confirm(question, err=True):
        raise CommandError("nothing was deleted")
