"""`tessera check`, and the loading of content for every command that needs it."""

from pathlib import Path

from protocol.limits import MAX_SERVER_FRAME_BYTES
from shard.games.greed.catalog import encode_catalog
from shard.games.greed.content import Content, ContentError
from shard.games.greed.content.loader import FILE_NAMES, load_files, own_files
from shard.games.greed.editions import content_of
from shard.games.greed.land import Land, make_land
from shard.games.greed.world import NAME, WorldPlan
from store import content as stored_content
from store.connections import BlockingConnection
from store.content import Edition
from tessera.errors import CommandError
from tessera.settings import Settings

MAX_TICK_MS = 1000
COUNTED = ("tiles", "bases", "turrets", "items", "enemies", "loot", "triggers", "shops", "quests", "sites")


def read_content(folder: Path | None) -> Content:
    return read_edition(folder)[1]


def read_edition(folder: Path | None) -> tuple[Edition, Content]:
    try:
        files, content = load_files(folder)
    except ContentError as error:
        raise CommandError(str(error)) from error
    return Edition(files), content


def read_stored_content(connection: BlockingConnection) -> Content:
    """The shipped content stands in until a world's first shard has stored some."""
    edition = connection.call(stored_content.read_content(NAME))
    return read_content(None) if edition is None else content_of(edition)


def lay_out(plan: WorldPlan, content: Content) -> Land:
    """Refuses content that does not fit this world, or the frame that tells clients of it."""
    if (size := len(encode_catalog(content, plan.size, MAX_TICK_MS))) >= MAX_SERVER_FRAME_BYTES:
        raise CommandError(f"the catalog takes {size} bytes, and must stay under {MAX_SERVER_FRAME_BYTES}")
    try:
        return make_land(plan.terrain, plan.seed, plan.size, content)
    except ValueError as error:
        raise CommandError(f"with seed {plan.seed} and world_size {plan.size}, {error}") from error


def propose_plan(settings: Settings) -> WorldPlan:
    try:
        return WorldPlan.propose(settings.seed, settings.terrain, settings.world_size)
    except ValueError as error:
        raise CommandError(str(error)) from error


def check_stored_plan(plan: WorldPlan, settings: Settings) -> None:
    for key, stored in (("seed", plan.seed), ("terrain", plan.terrain), ("world_size", plan.size)):
        if (given := getattr(settings, key)) not in (None, stored):
            raise CommandError(
                f"{key} is {given}, but this world was made with {stored}: "
                "leave that setting out, or start a new world in another folder or Redis"
            )


def check_content(settings: Settings) -> None:
    content = read_content(settings.content)
    lay_out(propose_plan(settings.model_copy(update={"seed": settings.seed or 0})), content)
    if settings.content:
        own = own_files(settings.content)
        print(f"From {settings.content}: {', '.join(own)}")
        if shipped := [name for name in FILE_NAMES if name not in own]:
            print(f"As shipped: {', '.join(shipped)}")
    print("Checked", ", ".join(f"{table}: {len(getattr(content, table))}" for table in COUNTED))
    print("The content is sound.")
