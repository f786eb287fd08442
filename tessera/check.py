"""`tessera check`, and the loading of content for every command that needs it."""

from pathlib import Path

from shard.games.greed.content import Content, ContentError, load_content
from shard.games.greed.content.loader import FILE_NAMES, own_files
from shard.games.greed.land import Land, make_land
from shard.games.greed.world import WorldPlan
from tessera.errors import CommandError
from tessera.settings import Settings

COUNTED = ("tiles", "bases", "turrets", "items", "enemies", "loot", "triggers", "shops", "quests", "sites")


def read_content(folder: Path | None) -> Content:
    try:
        return load_content(folder)
    except ContentError as error:
        raise CommandError(str(error)) from error


def lay_out(plan: WorldPlan, content: Content) -> Land:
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
