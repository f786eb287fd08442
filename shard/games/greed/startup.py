"""Chooses the plan and the content that a world plays by: a new one's from the settings, or else its own."""

import logging
import secrets
from pathlib import Path

from core_ext.greed.core import GreedCore
from protocol.greed import NAME
from protocol.limits import MAX_SERVER_FRAME_BYTES
from shard.content_files import ContentError
from shard.errors import SetupError
from shard.games.greed.content import Content
from shard.games.greed.content.catalog import encode_catalog
from shard.games.greed.content.checks.reload import LAND_FILES
from shard.games.greed.content.stored import content_of, read_content_version
from shard.games.greed.game import Greed
from shard.games.greed.limits import DEFAULT_WORLD_SIZE
from shard.games.greed.rules.progress import has_progress
from shard.games.greed.settings import GreedSettings
from shard.games.greed.worldgen.generator import make_land, size_problem
from shard.games.greed.worldgen.land import Land
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.limits import MAX_TICK_MS
from shard.plugins.base import GameFactory, Opener, StoredContent
from store.client.connections import BlockingConnection
from store.world import identity
from store.world.content import ContentVersion, DamagedContent, open_content, read_content, replace_content

log = logging.getLogger(__name__)


def propose_plan(settings: GreedSettings) -> WorldPlan:
    """The world to create if there is none yet."""
    terrain, size = settings.terrain or "wild", settings.world_size or DEFAULT_WORLD_SIZE
    if problem := size_problem(terrain, size):
        raise SetupError(f"world_size is {size}, but {problem}")
    seed = secrets.randbits(32) if settings.seed is None else settings.seed
    return WorldPlan(seed=seed, terrain=terrain, size=size)


def check_stored_plan(plan: WorldPlan, settings: GreedSettings) -> None:
    for key, stored in (("seed", plan.seed), ("terrain", plan.terrain), ("world_size", plan.size)):
        if (given := getattr(settings, key)) not in (None, stored):
            raise SetupError(
                f"{key} is {given}, but this world was made with {stored}: "
                "leave that setting out, or start a new world in another folder or Redis"
            )


def make_checked_land(plan: WorldPlan, content: Content) -> Land:
    """Refuses content that does not fit this world, or the frame that tells clients of it."""
    if (size := len(encode_catalog(content, plan.size, MAX_TICK_MS))) >= MAX_SERVER_FRAME_BYTES:
        raise SetupError(f"the catalog takes {size} bytes, and must stay under {MAX_SERVER_FRAME_BYTES}")
    try:
        return make_land(plan.terrain, plan.seed, plan.size, content)
    except ValueError as error:
        raise SetupError(f"with seed {plan.seed} and world_size {plan.size}, {error}") from error


class GreedContentProvider:
    """A shard's content, which its node keeps the same as the world's."""

    def __init__(self, plan: WorldPlan, tick_ms: int, version: ContentVersion, content: Content) -> None:
        self.version = version
        self._content = content
        self._plan = plan
        self._tick_ms = tick_ms
        self._scratch: GreedCore | None = None

    def adopt(self, version: ContentVersion) -> None:
        self.version, self._content = version, content_of(version)
        self._scratch = None

    def has_progress(self, record: bytes) -> bool:
        self._scratch = self._scratch or GreedCore(self._plan.size, self._plan.seed, 1, self._content)
        return has_progress(self._scratch, self._content, record)

    def make_game(self) -> Greed:
        return Greed(self._plan, self._content, self._tick_ms)


def prepare_shard(settings: GreedSettings, tick_ms: int, stored_content: StoredContent) -> Opener:
    proposed = propose_plan(settings)
    own, own_content = _read_own_content(settings.content, stored_content)

    def open_in(connection: BlockingConnection) -> GameFactory:
        stored_plan = connection.call(identity.open_game(NAME, proposed.encode()))
        plan = WorldPlan.decode(stored_plan)
        check_stored_plan(plan, settings)
        if (stored := _read_or_repair(connection, own)) is None:
            make_checked_land(plan, own_content)  # Refuses sites that do not fit, before they are stored.
            stored = connection.call(open_content(NAME, own))
        provider = GreedContentProvider(plan, tick_ms, own, own_content)
        # A reload leaves a world its own land, whatever this release ships.
        kept = () if settings.content else LAND_FILES
        if changed := ", ".join(name for name in own.changed_since(stored) if name not in kept):
            log.warning(
                "keeping the world's content %s, which differs from this shard's files in %s; "
                "'tessera admin reload%s' would replace it",
                stored.digest,
                changed,
                f" {settings.content}" if settings.content else " --shipped",
            )
        if stored.digest != own.digest:
            provider.adopt(stored)
        return GameFactory(stored_plan, provider.make_game, provider, provider.has_progress)

    return open_in


def _read_or_repair(connection: BlockingConnection, own: ContentVersion) -> ContentVersion | None:
    try:
        return connection.call(read_content(NAME))
    except DamagedContent as damage:
        if (right := damage.corrected([own])) is None:
            raise
        log.error("the world's stored content was damaged; it is repaired, with nothing lost")
        connection.call(replace_content(NAME, damage, right))
        return right


def _read_own_content(folder: Path | None, stored_content: StoredContent) -> tuple[ContentVersion, Content]:
    """A folder that a reload has refused must not keep a shard from coming back."""
    try:
        return read_content_version(folder)
    except ContentError as mistake:
        if (stored := stored_content()) is None:
            raise
        log.warning(
            "keeping the world's content %s; this shard's files have a mistake: %s", stored.digest, mistake
        )
        return stored, content_of(stored)
