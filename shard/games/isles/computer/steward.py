"""What the computer does with its castles."""

from protocol.isles import Region
from shard.games.isles.computer.council import Council, might

# It stops investing when a match is this near its turn limit, and strips its land.
LAST_TURNS = 3
# It leaves the land alone while it has this much gold that it could not spend.
RICH = 400


def harvest(council: Council) -> None:
    """Height is worth nothing until it runs out, so it takes all but the last, and waits for summer."""
    board = council.outlook.board
    is_ending = council.outlook.settings.turn_limit - board.turn < LAST_TURNS
    for castle in council.outlook.castles:
        if not castle.tiles:
            continue
        is_lost = any(foe.to == castle.id for foe in council.threats.get(castle.id, ()))
        is_lost = is_lost and castle.id not in council.outlook.standing
        is_safe = all(tile.height > 1 for tile in castle.tiles)
        if is_ending or is_lost or (is_safe and not board.is_winter and board.purse["gold"] < RICH):
            council.order("harvest", castle=castle.id)


def recruit(council: Council) -> None:
    """It favours the races that it has most of, as only those can merge."""
    strength: dict[str | None, int] = {}
    for army in council.outlook.own:
        strength[army.race] = strength.get(army.race, 0) + might(army)

    def priority(castle: Region) -> tuple[bool, int]:
        return castle.id in council.threats, strength.get(castle.race, 0)

    for castle in sorted(council.outlook.castles, key=priority, reverse=True):
        if (
            not castle.recruit_in
            and council.draft.left["gold"] >= council.content.races[castle.race or ""].gold
        ):
            council.order("recruit", castle=castle.id)


def upgrade(council: Council) -> None:
    outlook = council.outlook
    if len(outlook.own) < 2 and len(outlook.castles) < 3:
        return
    for castle in sorted(outlook.castles, key=lambda castle: (castle.level, -len(castle.tiles))):
        if castle.tiles and not castle.upgrade_in and castle.id not in council.threats:
            reserve = 40 * castle.level + (40 if council.threats else 0)
            if council.draft.left["gold"] >= reserve:
                council.order("upgrade", castle=castle.id)
