"""The verbs of `tessera admin` that act on an account."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from tessera import connect
from tessera.admin.durations import read_duration
from tessera.cli.options import Config, Data, Json, Redis, settings_of

app = typer.Typer()

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Shown to the player")]


@app.command()
def find(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A name, or a part of one")],
    most: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many to show")] = 20,
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Show the accounts whose name has NAME in it."""
    from tessera.admin import moderating

    profiles, has_more = moderating.find(connect.connect(settings_of(context)), name, most)
    if as_json:
        print(json.dumps({"accounts": list(map(asdict, profiles)), "more": has_more}))
        return
    print("\n".join(map(moderating.describe, profiles)) or f"No name has {name!r} in it.")
    if has_more:
        print("There are more: give more of the name, or raise --most.")


@app.command()
def kick(
    context: typer.Context,
    name: str,
    reason: Reason = "",
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Disconnect a player from both games. They may log in again."""
    from tessera.admin import moderating

    profile = moderating.kick(connect.connect(settings_of(context)), name, reason)
    print(f"{profile.name} is kicked" if profile.online else f"{profile.name} was not online")


@app.command()
def ban(
    context: typer.Context,
    name: str,
    duration: Annotated[
        str | None, typer.Argument(help="Such as 30m, 12h or 7d; for ever if left out")
    ] = None,
    reason: Reason = "",
    data: Data = None,
    redis: Redis = None,
    config: Config = None,
) -> None:
    """Disconnect a player, and refuse their logins."""
    from tessera.admin import moderating

    duration_s = None if duration is None else read_duration(duration)
    profile, terms = moderating.ban(connect.connect(settings_of(context)), name, duration_s, reason)
    print(f"{profile.name} is {terms.describe()}")


@app.command()
def unban(
    context: typer.Context, name: str, data: Data = None, redis: Redis = None, config: Config = None
) -> None:
    """Let a banned player log in again."""
    from tessera.admin import moderating

    profile = moderating.unban(connect.connect(settings_of(context)), name)
    print(f"{profile.name} can log in again" if profile.ban else f"{profile.name} was not banned")


@app.command()
def reset_password(
    context: typer.Context, name: str, data: Data = None, redis: Redis = None, config: Config = None
) -> None:
    """Give an account a new random password, shown this once, and revoke all its tokens."""
    from tessera.admin import moderating

    profile, password = moderating.reset_password(connect.connect(settings_of(context)), name)
    print(f"{profile.name} is logged out everywhere, and has this password: {password}")
