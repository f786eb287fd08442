"""What the computer does with its castles."""

from protocol.isles import Region
from shard.games.isles.computer.context import ComputerContext, might

# It stops investing when a match is this near its turn limit, and strips its land.
LAST_TURNS = 3
# It leaves the land alone while it has this much gold that it could not spend.
RICH = 400


def harvest(context: ComputerContext) -> None:
    """Height is worth nothing until it runs out, so it takes all but the last, and waits for summer."""
    board = context.known.board
    is_ending = context.known.settings.turn_limit - board.turn < LAST_TURNS
    for castle in context.known.castles:
        if not castle.tiles:
            continue
        is_lost = any(foe.to == castle.id for foe in context.threats.get(castle.id, ()))
        is_lost = is_lost and castle.id not in context.known.standing
        is_safe = all(tile.height > 1 for tile in castle.tiles)
        if is_ending or is_lost or (is_safe and not board.is_winter and board.purse["gold"] < RICH):
            context.order("harvest", castle=castle.id)


def recruit(context: ComputerContext) -> None:
    """It favours the races that it has most of, as only those can merge."""
    strength: dict[str | None, int] = {}
    for army in context.known.own:
        strength[army.race] = strength.get(army.race, 0) + might(army)

    def priority(castle: Region) -> tuple[bool, int]:
        return castle.id in context.threats, strength.get(castle.race, 0)

    for castle in sorted(context.known.castles, key=priority, reverse=True):
        if (
            not castle.recruit_in
            and context.draft.left["gold"] >= context.content.races[castle.race or ""].gold
        ):
            context.order("recruit", castle=castle.id)


def upgrade(context: ComputerContext) -> None:
    known = context.known
    if len(known.own) < 2 and len(known.castles) < 3:
        return
    for castle in sorted(known.castles, key=lambda castle: (castle.level, -len(castle.tiles))):
        if castle.tiles and not castle.upgrade_in and castle.id not in context.threats:
            reserve = 40 * castle.level + (40 if context.threats else 0)
            if context.draft.left["gold"] >= reserve:
                context.order("upgrade", castle=castle.id)
