"""`tessera check`."""

from shard.games.greed.content.loader import FILE_NAMES, load_content, own_files
from shard.games.greed.startup import lay_out, propose_plan
from tessera.settings import Settings

COUNTED = ("tiles", "bases", "turrets", "items", "enemies", "loot", "triggers", "shops", "quests", "sites")


def check_content(settings: Settings) -> None:
    content = load_content(settings.content)
    lay_out(propose_plan(settings.model_copy(update={"seed": settings.seed or 0})), content)
    if settings.content:
        own = own_files(settings.content)
        print(f"From {settings.content}: {', '.join(own)}")
        if shipped := [name for name in FILE_NAMES if name not in own]:
            print(f"As shipped: {', '.join(shipped)}")
    print("Checked", ", ".join(f"{table}: {len(getattr(content, table))}" for table in COUNTED))
    print("The content is sound.")
