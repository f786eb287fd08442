"""Defeat, resignation and the end of a match."""

from protocol.isles import Ending, Happening, Standing
from shard.games.isles.content import Content
from shard.games.isles.rules.sight import remember
from shard.games.isles.rules.state import NEUTRAL, World


def resign(content: Content, world: World, seat: int) -> None:
    """Its castles become neutral, and unguarded."""
    if world.ending or world.is_out(seat):
        return
    castles = world.castles_of(seat)
    for castle in castles:
        castle.side, castle.upgrade_in = NEUTRAL, 0
    _put_out(world, seat, "resigned")
    remember(content, world, seat, [castle.id for castle in castles])
    _end_if_decided(world, "Every rival has resigned or fallen.")


def check_end(world: World) -> None:
    for seat, player in enumerate(world.players):
        if not player.is_out and not world.castles_of(seat):
            _put_out(world, seat, "has no castle left, and is out")
    _end_if_decided(world, "No rival has a castle left.")
    if not world.ending and world.turn >= world.settings.turn_limit:
        end_on_points(world, "The turn limit was reached")


def end_on_points(world: World, cause: str) -> None:
    standings = _standings(world)
    best, second = _score(standings[0]), _score(standings[1])
    measures = zip(("castles", "castle levels", "army health"), best, second, strict=True)
    lead = next((name for name, most, fewer in measures if most > fewer), None)
    reason = f"{cause}, and {f'the most {lead} won' if lead else 'nobody was ahead'}."
    world.ending = Ending(winner=standings[0].seat if lead else None, reason=reason, standings=standings)


def _put_out(world: World, seat: int, cause: str) -> None:
    world.players[seat].is_out = True
    for army in [army for army in world.armies.values() if army.side == seat]:
        world.regions[army.at].artifacts += army.artifacts
        del world.armies[army.id]
    for player in world.players:
        player.report.append(Happening(kind="defeat", text=f"{{{seat}}} {cause}."))


def _end_if_decided(world: World, reason: str) -> None:
    left = [seat for seat, player in enumerate(world.players) if not player.is_out]
    if len(left) <= 1:
        winner, reason = (left[0], reason) if left else (None, "The last castles fell together.")
        world.ending = Ending(winner=winner, reason=reason, standings=_standings(world))


def _standings(world: World) -> list[Standing]:
    standings = [
        Standing(
            seat=seat,
            castles=len(world.castles_of(seat)),
            levels=sum(castle.level for castle in world.castles_of(seat)),
            health=sum(army.health for army in world.armies.values() if army.side == seat),
        )
        for seat in range(len(world.players))
    ]
    return sorted(standings, key=_score, reverse=True)


def _score(standing: Standing) -> tuple[int, int, int]:
    return standing.castles, standing.levels, standing.health
