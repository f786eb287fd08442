"""The verbs of `tessera admin` that act on the world."""

import json
import sys
from typing import Annotated

import typer

from protocol.greed import MAX_CARRIED, MAX_CREDITS
from protocol.text import has_controls
from tessera import connect
from tessera.admin import admin_log
from tessera.admin.durations import read_duration
from tessera.cli.options import Config, Data, Json, Redis, settings_of
from tessera.errors import CommandError

app = typer.Typer()

# So that a negative coordinate is reported as outside the world, not as an unknown option.
NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
Last = Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="How many to show")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation")]


@app.command(context_settings=NEGATIVE_NUMBERS)
def teleport(
    context: typer.Context,
    name: str,
    x: int,
    y: int,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Move a mech to the free tile nearest to X, Y."""
    from tessera.admin import players

    x, y = players.teleport(connect.connect(settings_of(context)), name, x, y)
    print(f"{name} is at {x}, {y}")


@app.command()
def mute(
    context: typer.Context,
    name: str,
    duration: Annotated[
        str | None, typer.Argument(help="Such as 30m, 12h or 7d; for ever if left out")
    ] = None,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Keep a player from all chat, in both games."""
    from store.accounts.admin_actions import describe_mute
    from tessera.admin import players

    duration_s = None if duration is None else read_duration(duration)
    until_s = players.mute(connect.connect(settings_of(context)), name, duration_s)
    print(f"{name} is muted {describe_mute(until_s)}")


@app.command()
def unmute(
    context: typer.Context, name: str, data: Data = None, redis: Redis = None, config: Config = None
) -> None:
    """Let a player chat again."""
    from tessera.admin import players

    players.unmute(connect.connect(settings_of(context)), name)
    print(f"{name} can chat")


@app.command()
def announce(
    context: typer.Context, text: str, data: Data = None, redis: Redis = None, config: Config = None
) -> None:
    """Show a line to everyone who is online, in both games."""
    from tessera.admin import players

    online, is_repeat = players.announce(connect.connect(settings_of(context)), text)
    print(
        f"Announced{' by an earlier run of this command' * is_repeat}, with {_count(online, 'player')} online"
    )


@app.command()
def grant(
    context: typer.Context,
    name: str,
    credits: Annotated[int | None, typer.Option(metavar="N", min=1, max=MAX_CREDITS)] = None,
    item: Annotated[list[str] | None, typer.Option(metavar="KEY", help="A key of items.toml")] = None,
    unit: Annotated[
        list[str] | None, typer.Option(metavar="BASE[/TURRET]", help="Keys of bases.toml and turrets.toml")
    ] = None,
    level: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Of the unit")] = 1,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=MAX_CARRIED, help="Of the item or unit")] = 1,
    key: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Idempotency key: for 30 days it gives only once")
    ] = None,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Give a mech credits, an item or a unit."""
    from tessera.admin import players

    if not (credits or item or unit):
        raise CommandError("say what to give: --credits N, --item KEY or --unit BASE[/TURRET]")
    if len(item or ()) > 1 or len(unit or ()) > 1:
        raise CommandError("a grant takes one --item and one --unit: run it again for another")
    if level > 1 and not unit:
        raise CommandError("--level is for a --unit")
    if count > 1 and not (item or unit):
        raise CommandError("--count is for an --item or a --unit")
    base, _, turret = (unit[0] if unit else "").partition("/")
    with players.granting(
        connect.connect(settings_of(context)),
        name,
        key,
        credits=credits or 0,
        item=_key(item[0]) if item else None,
        base=_key(base) if unit else None,
        turret=_key(turret) if turret else None,
        level=level,
        count=count,
    ) as (given, is_repeat):
        repeat = ", by an earlier run of this command; this one gave nothing more"
        print(f"{name} has been given {given}{repeat * is_repeat}", flush=True)


@app.command()
def drain(
    context: typer.Context, shard: str, data: Data = None, redis: Redis = None, config: Config = None
) -> None:
    """Hand a shard's zones to its peers. It runs on, idle, until it is stopped or undrained."""
    from tessera.admin import zones

    handed_over = _count(zones.drain(connect.connect(settings_of(context)), shard), "zone")
    print(f"{shard} has handed over {handed_over}, and stays idle until it is restarted or undrained")


@app.command()
def undrain(
    context: typer.Context, shard: str, data: Data = None, redis: Redis = None, config: Config = None
) -> None:
    """Let a drained shard take zones again."""
    from tessera.admin import zones

    zones.undrain(connect.connect(settings_of(context)), shard)
    print(f"{shard} takes zones again")


@app.command(context_settings=NEGATIVE_NUMBERS)
def move_zone(
    context: typer.Context,
    x: int,
    y: int,
    shard: str,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Give the zone that holds tile X, Y to a shard."""
    from tessera.admin import zones

    x, y = zones.move_zone(connect.connect(settings_of(context)), x, y, shard)
    print(f"{shard} has the zone at {x}, {y}")


@app.command()
def delete(
    context: typer.Context,
    name: str,
    yes: Yes = False,
    number: Annotated[
        int | None, typer.Option("--account", metavar="N", min=1, help="Only if it is this account")
    ] = None,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Delete an account, with all that it owns."""
    from tessera.admin import deleting, players

    connection = connect.connect(settings_of(context))
    if number is not None and not deleting.exists(connection, number):
        print(f"There is no account {number} any more")
        return
    account = players.find(connection, name)
    if number not in (None, account):
        raise CommandError(f"nothing was deleted: {name!r} is account {account}, not {number}")
    _confirm(f"Delete {name!r} and all that it owns, for good?", yes)
    admin_log.record(connection, "delete", name=name, account=account)
    # Once the account is gone, a newcomer may take its name.
    deleting.delete(connection, [account], f"it is safe to run the command again with --account {account}")
    print(f"{name} is deleted")


@app.command()
def purge(
    context: typer.Context,
    tag: Annotated[str, typer.Option(metavar="WORD", help="What they signed up with")] = "swarm",
    yes: Yes = False,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Delete every account that has a tag, such as those of a load test."""
    from tessera.admin import deleting

    connection = connect.connect(settings_of(context))
    if accounts := deleting.tagged(connection, tag):
        _confirm(f"Delete {_count(len(accounts), 'account')} tagged {tag}, for good?", yes)
        admin_log.record(connection, "purge", tag=tag, accounts=len(accounts))
        deleting.delete(connection, accounts)
    print(f"Deleted {_count(len(accounts), 'account')} tagged {tag}")


@app.command()
def reports(
    context: typer.Context,
    last: Last = 50,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show what players have reported of each other, oldest first."""
    from tessera.admin import reports

    found = reports.read(connect.connect(settings_of(context)), last)
    if as_json:
        print(json.dumps({"reports": found}))
    else:
        print("\n".join(map(reports.describe, found)) or "Nobody has been reported.")


@app.command()
def log(
    context: typer.Context,
    last: Last = 50,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show what operators have done, oldest first."""
    found = admin_log.read(connect.connect(settings_of(context)), last)
    if as_json:
        print(json.dumps({"actions": found}))
    else:
        print("\n".join(map(admin_log.describe, found)) or "No action has been logged.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _key(text: str) -> str:
    if has_controls(text):
        raise CommandError(f"{text!r} is no key of the content")
    return text.strip().lower()


def _confirm(question: str, is_confirmed: bool) -> None:
    if is_confirmed:
        return
    if not sys.stdin.isatty():
        raise CommandError("nothing was deleted, since there is no terminal to ask at: give --yes")
    if not typer.confirm(question, err=True):
        raise CommandError("nothing was deleted")
