from core_ext.greed.core import GreedCore

def is_target_missing(core: GreedCore, post: int) -> bool:
    """Whether this post is empty, and no enemy of its kind stands near it."""

def respawn_target(core: GreedCore, post: int) -> None:
    """If it is missing: at once, and whoever is looking."""
