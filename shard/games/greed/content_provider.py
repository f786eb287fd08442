"""GREED's content as a world stores it, and the games that are made from it."""

from functools import lru_cache
from pathlib import Path

from core_ext.greed.core import GreedCore
from shard.games.greed.content import Content, ContentError
from shard.games.greed.content.loader import FILE_NAMES, parse_content
from shard.games.greed.cores import new_core
from shard.games.greed.expiry import has_progress
from shard.games.greed.game import Greed
from shard.games.greed.world import WorldPlan
from store.errors import StoreError
from store.world.content import ContentVersion

STORED = Path("stored content")


@lru_cache(maxsize=2)
def content_of(edition: ContentVersion) -> Content:
    if sorted(edition.files) != sorted(FILE_NAMES):
        raise StoreError("the world's content has other files than this release reads")
    try:
        return parse_content(edition.files, {name: STORED / name for name in FILE_NAMES})
    except ContentError as error:
        raise StoreError(f"this release cannot read the world's {error}") from None


class GreedContentProvider:
    """A shard's content, which its node keeps the same as the world's."""

    def __init__(self, plan: WorldPlan, tick_ms: int, edition: ContentVersion, content: Content) -> None:
        self.edition = edition
        self._content = content
        self._plan = plan
        self._tick_ms = tick_ms
        self._scratch: GreedCore | None = None

    def adopt(self, edition: ContentVersion) -> None:
        self.edition, self._content = edition, content_of(edition)
        self._scratch = None

    def has_progress(self, record: bytes) -> bool:
        self._scratch = self._scratch or new_core(self._plan.size, self._plan.seed, 1, self._content)
        return has_progress(self._scratch, self._content, record)

    def make_game(self) -> Greed:
        return Greed(self._plan, self._content, self._tick_ms)
