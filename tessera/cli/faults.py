"""The commands that break a throwaway world."""

from pathlib import Path
from typing import Annotated

import typer

from tessera.cli.options import Json, path_value

app = typer.Typer()


@app.command()
def simulate(
    seeds: Annotated[int, typer.Option(metavar="N", min=1, max=10_000_000, help="Number of seeds")] = 100,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**62, help="The first seed")] = 0,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Seeds to run at once")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run the real servers through seeded faults, on a simulated clock and network."""
    from tessera.trials import simulate

    simulate.simulate(seed, seeds, jobs, as_json)


@app.command()
def chaos(
    seconds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=86_400, help="Stop after this long (default: 60)")
    ] = None,
    faults: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100_000, help="Run until this many have struck")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Seed of the world and the faults")
    ] = None,
    as_json: Json = False,
) -> None:
    """Break a throwaway world again and again, and check that nothing is lost or copied."""
    from tessera.trials.chaos import report_chaos

    report_chaos(seconds, faults, seed, as_json)


@app.command()
def fuzz(
    seconds: Annotated[int, typer.Option(metavar="N", min=0, max=86_400, help="Stop after this long")] = 60,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=2**62, help="Seed of the corpus and the mutations")
    ] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this parser; may be repeated")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=path_value, help="Run a saved finding again")
    ] = None,
    findings: Annotated[
        Path, typer.Option(metavar="DIR", parser=path_value, help="Where to save findings")
    ] = Path("fuzz-findings"),
    as_json: Json = False,
) -> None:
    """Feed the project's own parsers mutations of real traffic and records."""
    from tessera.trials import fuzz

    fuzz.fuzz(seconds, seed, target or (), replay, findings, as_json)
