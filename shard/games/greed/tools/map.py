"""`tessera map`: finds the world, generates the land in an area, and saves the picture."""

import contextlib
import os
import re
import signal
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from protocol.common.cli import CommandError
from protocol.greed import NAME
from shard.games.greed.content import Content, load_content
from shard.games.greed.content.stored import read_stored_content
from shard.games.greed.limits import MAX_MAP_PIXELS, MAX_MAP_TILES, MAX_MAP_WORKERS
from shard.games.greed.startup import check_stored_plan, make_checked_land, propose_plan
from shard.games.greed.tools.picture import THINGS_FROM_SCALE, Picture, generate_band, span
from shard.games.greed.worldgen.geometry import Box, Bytes
from shard.games.greed.worldgen.land import Spawn
from shard.games.greed.worldgen.wild_land import WildLand
from shard.games.greed.worldgen.world_plan import WorldPlan, read_plan
from shard.grid.zone_ids import corner_of
from shard.plugins.base import CliContext
from store.accounts.logins import ENTRY_ZONE
from store.world import presence

DEFAULT_PIXELS = 2048
DEFAULT_MAX_SCALE = 16
CHUNKS_FOR_A_WORKER = 3000  # Fewer are made sooner than a process starts.

Owners = dict[tuple[int, int], str]


def draw_map(context: CliContext, path: Path, area: str | None, scale: float | None) -> None:
    if path.suffix.lower() != ".png":
        raise CommandError(f"the map is a PNG, so its name must end in .png, unlike {path}")
    if not path.parent.is_dir():
        raise CommandError(f"cannot write {path}: there is no folder {path.parent}")
    plan, content, owners = _find_world(context)
    land = make_checked_land(plan, content)
    box = _parse_area(area, plan.size)
    side = max(box.right - box.left, box.bottom - box.top) + 1
    if side > MAX_MAP_TILES:
        raise CommandError(
            f"a map shows at most {MAX_MAP_TILES} tiles each way, not {side}: choose an --area"
        )
    scale = min(DEFAULT_PIXELS / side, DEFAULT_MAX_SCALE) if scale is None else scale
    if not 1 <= side * scale <= MAX_MAP_PIXELS:
        raise CommandError(
            f"--scale {scale:g} gives {side * scale:g} pixels, but a map has 1 to {MAX_MAP_PIXELS}"
        )

    layers, spawns = _generate(plan, content, box, with_things=scale >= THINGS_FROM_SCALE)
    picture = Picture(content, box, scale, layers)
    picture.draw_things(spawns)
    picture.draw_owners(owners)
    if isinstance(land, WildLand):
        zones = product(span(box.left, box.right, ZONE_SIDE), span(box.top, box.bottom, ZONE_SIDE))
        picture.draw_landmarks([each for zone in zones for each in land.landmarks(zone)])
    try:
        picture.image.save(path, "PNG")
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from error
    print(f"Drew seed {plan.seed} to {path}, {picture.image.width} by {picture.image.height} pixels")


def _find_world(context: CliContext) -> tuple[WorldPlan, Content, Owners]:
    settings = context.settings
    if not {"data", "redis"} & settings.model_fields_set:
        if settings.seed is not None:
            return propose_plan(settings), load_content(settings.content), {}
        if not settings.data.exists():
            raise CommandError("give --seed to draw a new world, or --data or --redis to draw a running one")
    if "content" in context.flags:
        raise CommandError("a running world is drawn with its own content: --content goes with --seed alone")
    with contextlib.closing(context.connect()) as connection:
        plan = read_plan(connection)
        check_stored_plan(plan, settings)
        owned = connection.call(presence.overview(NAME)).owners
        owners = {corner_of(zone): shard for zone, shard in owned.items() if zone != ENTRY_ZONE}
        return plan, read_stored_content(connection), owners


def _parse_area(area: str | None, size: int) -> Box:
    if area is None:
        return Box(0, 0, size - 1, size - 1)
    if not re.fullmatch(r" *[0-9]{1,6}( *, *[0-9]{1,6}){3} *", area):
        raise CommandError(f"--area is {area!r}, but it must be four whole numbers: LEFT,TOP,WIDTH,HEIGHT")
    left, top, width, height = map(int, area.split(","))
    if not (width and height and left + width <= size and top + height <= size):
        raise CommandError(
            f"--area must hold a tile, and lie inside the world, which is {size} tiles each way"
        )
    return Box(left, top, left + width - 1, top + height - 1)


def _generate(plan: WorldPlan, content: Content, box: Box, with_things: bool) -> tuple[Bytes, list[Spawn]]:
    """The tiles and heights of the box, and what stands there."""
    columns, rows = span(box.left, box.right), span(box.top, box.bottom)
    workers = min(os.cpu_count() or 1, MAX_MAP_WORKERS, 1 + len(columns) * len(rows) // CHUNKS_FOR_A_WORKER)
    bands = [rows[len(rows) * n // workers : len(rows) * (n + 1) // workers] for n in range(workers)]
    make_band = partial(_generate_band, plan, content, columns, with_things)
    if workers == 1:
        made = [make_band(rows)]
    else:
        # Leaving the pool ends its workers, so only this process needs to hear Ctrl-C.
        with get_context("spawn").Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            made = pool.map(make_band, bands)
    layers = np.concatenate([band for band, _ in made], axis=1)
    layers = layers[:, box.top % CHUNK_SIDE :, box.left % CHUNK_SIDE :]
    spawns = [spawn for _, spawns in made for spawn in spawns]
    return layers[:, : box.bottom - box.top + 1, : box.right - box.left + 1], spawns


def _generate_band(
    plan: WorldPlan, content: Content, columns: range, with_things: bool, rows: range
) -> tuple[Bytes, list[Spawn]]:
    return generate_band(make_checked_land(plan, content), columns, with_things, rows)
