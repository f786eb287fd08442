"""What a release left behind: a saved world, exchanges that start from it, and facts about both."""

import contextlib
import gzip
import hashlib
import io
import json
from collections import deque
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import msgpack
from pydantic import BaseModel

from clients.python_bot import ClientCore
from shard.games.greed.content.stored import read_stored_content
from shard.games.greed.startup import make_checked_land
from shard.games.greed.worldgen.world_plan import read_plan
from tessera.cli import build_app
from tests.support.live_world import LiveWorld

RELEASES = Path(__file__).with_name("releases")


class Step(NamedTuple):
    connection: int
    sender: str
    """Either "client" or "server". A server's step is one frame."""
    data: bytes
    shown: dict
    """What changed in `shown_by` the SDK of that release."""


@dataclass
class Recording:
    folder: Path

    @property
    def world(self):
        return self.folder / "world.backup"

    @property
    def damaged_world(self):
        return self.folder / "damaged.backup"

    @cached_property
    def facts(self):
        return json.loads((self.folder / "facts.json").read_text("utf-8"))

    @cached_property
    def steps(self):
        packed = gzip.decompress((self.folder / "exchanges.msgpack.gz").read_bytes())
        return [Step(*step) for step in msgpack.unpackb(packed)]

    def save(self, facts, steps):
        (self.folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n", "utf-8")
        (self.folder / "exchanges.msgpack.gz").write_bytes(gzip.compress(msgpack.packb(steps), mtime=0))

    def restored(self, folder, **settings):
        """The world in a data folder, not started yet. It has been stopped for longer than any expiry."""
        run_json("restore", self.world, "--data", folder / "data")
        own = {"terrain": None, "seed": None, "isles_shards": 1, "grace_ms": 600_000, "lease_ms": 600_000}
        return LiveWorld(data=folder / "data", **own, **settings)


def all_recordings():
    """Oldest first."""
    folders = sorted(RELEASES.iterdir(), key=lambda folder: [*map(int, folder.name.split("."))])
    return [*map(Recording, folders)]


def run_json(*words):
    """Run a command in this process, which spares the start of another."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, patch("signal.signal"):
        build_app()([*map(str, words), "--json"], standalone_mode=False)
    return json.loads(printed.getvalue())


def belongings(view):
    """What no change of the rules may take from a mech, whatever slot it is in."""

    def listed(things):
        return sorted([each.id, each.item, each.base, each.turret, listed(each.cargo)] for each in things)

    own = {
        name: getattr(view.me, name) for name in ("id", "name", "x", "y", "base", "turret", "credits", "xp")
    }
    return own | {
        "things": listed(view.slots + view.inventory),
        "army": sorted(each.id for each in view.army),
    }


def land_digest(connection):
    """Of chunks that nobody has seen, which must still fit the saved ones."""
    content = read_stored_content(connection)
    land, keys, digest = (
        make_checked_land(read_plan(connection), content),
        list(content.tiles),
        hashlib.sha256(),
    )
    for chunk in product(range(3, 128, 25), repeat=2):
        plan = land.chunk(*chunk)
        triggers = sorted((each.x, each.y, each.trigger) for each in plan.triggers)
        digest.update(repr(([keys[tile] for tile in plan.tiles], plan.heights, triggers)).encode())
    return digest.hexdigest()[:16]


def shown_by(core):
    """What a user of the SDK can see of a session, but for the catalog."""
    shown = {name: value for name, value in vars(core.view).items() if name[0] != "_" and name != "catalog"}
    for name in ("name", "token", "is_guest", "attached", "pause", "last_confirmed"):
        shown[name] = getattr(core, name)
    shown["ended"] = core.ended and core.ended.code
    if isinstance(core, ClientCore):
        shown |= {"events": core.events, "notices": core.notices}
        if core.attached:
            shown["tiles"] = [
                core.view.tile(core.view.me.x + at, core.view.me.y + at) for at in range(-12, 13)
            ]
    return _plain(shown)


def _plain(value):
    if isinstance(value, BaseModel):
        return _plain(dict(value))
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    return [*map(_plain, value)] if isinstance(value, list | tuple | deque) else value
