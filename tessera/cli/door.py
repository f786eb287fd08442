"""`tessera admin door` and `tessera admin motd`."""

import json
import time
from typing import TYPE_CHECKING, Annotated

import typer

from protocol.common.cli import WORLD, CommandError, Json, subcommand
from store.dates import describe_time, describe_wait
from tessera.admin.durations import read_duration
from tessera.cli.context import Context

if TYPE_CHECKING:
    from store.accounts.door import Door

Names = Annotated[list[str], typer.Argument(metavar="NAME...")]


@subcommand("admin door")
def group() -> None:
    """Close the world for maintenance or a closed beta, and say who may pass."""


@subcommand("admin door close", *WORLD)
def close(
    context: Context,
    delay: Annotated[
        str | None, typer.Option("--in", metavar="DURATION", help="Count down first, for 90s or 15min, say")
    ] = None,
    message: Annotated[str | None, typer.Option(metavar="TEXT", help="Shown to the players")] = None,
    as_json: Json = False,
) -> None:
    """Log out and refuse everyone who may not pass, now or after a countdown."""
    from tessera.admin import door

    delay_s = 0 if delay is None else read_duration(delay, without="none to close at once")
    after = door.close(context.connect(), delay_s, message)
    print(json.dumps(_facts(after)) if as_json else _describe(after))


@subcommand("admin door open", *WORLD)
def reopen(context: Context, as_json: Json = False) -> None:
    """Let everyone in again, or call off a countdown."""
    from tessera.admin import door

    before, after = door.reopen(context.connect())
    called_off = "The countdown is called off. " * (before.closes_in_s(int(time.time())) is not None)
    print(json.dumps(_facts(after)) if as_json else called_off + _describe(after))


@subcommand("admin door status", *WORLD)
def status(context: Context, as_json: Json = False) -> None:
    """Show whether the door is closed, and who may pass."""
    from store.accounts.door import read_door
    from tessera.admin import door

    connection = context.connect()
    found, passes = connection.call(read_door()), door.read_passes(connection)
    if as_json:
        print(json.dumps(_facts(found) | {"passes": _listed(passes)}))
        return
    print(_describe(found))
    print("These may pass when it is closed:" if passes else "Nobody may pass when it is closed.")
    for account, name in passes.items():
        print(f"  {name}  (account {account})")


@subcommand("admin door allow", *WORLD)
def allow(context: Context, names: Names, as_json: Json = False) -> None:
    """Let accounts pass the closed door."""
    _set_passes(context, names, as_json, may_pass=True)


@subcommand("admin door disallow", *WORLD)
def disallow(context: Context, names: Names, as_json: Json = False) -> None:
    """Take accounts off the list. If the door is closed, they are logged out."""
    _set_passes(context, names, as_json, may_pass=False)


@subcommand("admin door invite", *WORLD)
def invite(context: Context, name: str, as_json: Json = False) -> None:
    """Make an account that may pass, with a random password that is shown this once."""
    from tessera.admin import door

    made = door.invite(context.connect(), name)
    if as_json:
        print(json.dumps(made._asdict()))
    else:
        print(
            f"{made.name} (account {made.account}) may pass, and logs in with this password: {made.password}"
        )


@subcommand("admin motd", *WORLD)
def motd(
    context: Context,
    text: Annotated[str | None, typer.Argument(help="Left out, the current one is shown")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove it")] = False,
    as_json: Json = False,
) -> None:
    """Set the message of the day, which players are shown as they log in."""
    from store.accounts.door import read_door
    from tessera.admin import door

    if clear and text is not None:
        raise CommandError("give a text or --clear, and not both")
    connection = context.connect()
    found = (
        door.set_motd(connection, text or "") if clear or text is not None else connection.call(read_door())
    )
    if as_json:
        print(json.dumps({"motd": found.motd}))
    else:
        print(f"The message of the day is: {found.motd}" if found.motd else "There is no message of the day.")


def _set_passes(context: Context, names: list[str], as_json: bool, *, may_pass: bool) -> None:
    from tessera.admin import door

    changed = door.set_passes(context.connect(), names, may_pass)
    if as_json:
        print(json.dumps({"accounts": _listed(changed)}))
        return
    for account, name in changed.items():
        print(f"{name} (account {account}) {'may' if may_pass else 'may not'} pass")


def _listed(names: dict[int, str]) -> list[dict[str, object]]:
    return [{"account": account, "name": name} for account, name in names.items()]


def _facts(door: "Door") -> dict[str, object]:
    now_s = int(time.time())
    return {"closed": door.is_closed(now_s), "closes_in_s": door.closes_in_s(now_s), "message": door.message}


def _describe(door: "Door") -> str:
    if door.closes_s is None:
        return "The door is open."
    left_s = door.closes_in_s(int(time.time()))
    state = f"closes in {describe_wait(left_s)}, at {describe_time(door.closes_s)}" if left_s else "is closed"
    return f"The door {state}." + (f" Players are told: {door.message}" if door.message else "")
