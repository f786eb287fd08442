"""The verbs of `tessera playtest`."""

from typing import Annotated, Literal

import typer

from tessera.cli.options import Config, ContentFolder, Json, settings_of

app = typer.Typer()


@app.command("greed")
def playtest_greed(
    context: typer.Context,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Seed of the world (default: 0)")] = None,
    content: ContentFolder = None,
    deploy: Annotated[
        Literal["counters", "random", "never"], typer.Option(help="Which units the bot deploys")
    ] = "counters",
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Let a bot play the whole quest tree in a throwaway world, on a simulated clock."""
    from tessera.trials.playtest import playtest_greed

    playtest_greed(settings_of(context), deploy, as_json)


@app.command("isles")
def playtest_isles(
    matches: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="Number of matches")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**62, help="Seed of them all")] = 0,
    as_json: Json = False,
) -> None:
    """Let Isles of Drought's computer players fight it out, two to a match."""
    from tessera.trials.playtest_isles import report_isles

    report_isles(matches, seed, as_json)


@app.command("duels")
def playtest_duels(
    context: typer.Context, content: ContentFolder = None, config: Config = None, as_json: Json = False
) -> None:
    """Fight GREED's units against each other, at equal level and at equal price."""
    from tessera.trials.playtest import playtest_duels

    playtest_duels(settings_of(context), as_json)
