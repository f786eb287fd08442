"""The browser clients. `sdk/` speaks the protocol, `common/` is what any game's page shares, and each other
folder is one game's page. They import only in that order.
"""

from collections.abc import Iterable
from pathlib import Path


def mounts(game_folders: Iterable[Path]) -> list[tuple[str, Path]]:
    """Each folder is served under its own name, and its `root/` at `/`. A later file hides an earlier one."""
    folders = [Path(__file__).with_name("sdk"), Path(__file__).with_name("common"), *game_folders]
    return [mount for each in folders for mount in ((f"/{each.name}/", each), ("/", each / "root"))]
