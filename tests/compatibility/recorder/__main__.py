"""Records what this release promises. CONTRIBUTING.md says when to run it."""

import argparse
import contextlib
import logging
import re
import tempfile
import tomllib
from pathlib import Path
from typing import get_args

from protocol import greed, isles
from protocol.greed import notices
from protocol.session import ClientFrame, ServerFrame
from protocol.view import Op
from shard.games.greed.messages import GreedBody
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import GridBody
from shard.rooms.records import RoomMessage
from store.backup.snapshot import open_empty
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis
from store.world import identity, ownership
from store.world.commits import Changes, commit
from store.world.quarantine import Quarantined
from tests.compatibility import surface
from tests.compatibility.recorder.saving import Story
from tests.compatibility.recorder.talking import Talk
from tests.compatibility.recordings import RELEASES, Recording, all_recordings, run_json
from tests.compatibility.stored_kinds import kinds_in
from tests.compatibility.transcripts import kinds_said
from tests.support.live_world import ROOT

# No backup has the list of who is running.
UNSAVED_KEYS = {"processes", "process:*"}


def stored_kinds():
    """All that docs/storage.md and the code say that a world can hold."""
    page = (ROOT / "docs/storage.md").read_text("utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page.partition("## A commit")[0], re.MULTILINE)
    keys = {re.sub(r"[A-Z]+", "*", key) for cell in cells for key in re.findall(r"`(.*?)`", cell)}
    return {
        *(f"key {key}" for key in keys - UNSAVED_KEYS),
        *(f"record {number}" for number in re.findall(r"^\| (\d) \| .* \| .* \|$", page, re.MULTILINE)),
        *(f"bit {number}" for number in re.findall(r"^\| (6\d) \|", page, re.MULTILINE)),
        *(f"entity {kind.value}" for kind in greed.Kind),
        *(f"greed message {kind.model_fields['type'].default}" for kind in get_args(GridBody | GreedBody)),
        *(f"isles message {kind}" for kind in get_args(RoomMessage.model_fields["type"].annotation)),
        *(f"isles part {part}" for part in range(4)),
        *("greed message newcomer", "isles founding", "greed offline", "isles offline", "greed part"),
    }


def wire_kinds():
    """Every type of message. A long step takes a crowd, and is among the protocol's test vectors."""
    return {
        *(f"client frame {kind.value}" for kind in ClientFrame),
        *(f"server frame {kind.value}" for kind in ServerFrame),
        *(f"operation {op.value}" for op in Op if op != Op.LONG_STEP),
        "operation 0",
        *(f"greed verb {verb.value}" for verb in greed.Verb),
        *(f"greed notice {kind.type}" for kind in get_args(notices.Notice)),
        *(f"isles request {kind.model_fields['do'].default}" for kind in get_args(isles.Request)),
        *(f"isles notice {kind.model_fields['type'].default}" for kind in get_args(isles.Notice)),
    }


def require(wanted, found, script):
    if missing := wanted - found:
        raise SystemExit(f"error: add these to recorder/{script}: {', '.join(sorted(missing))}")
    return sorted(wanted)


def save_damage(url, file):
    """A world of its own, since one that has quarantined something is not sound."""
    with contextlib.closing(BlockingConnection(url)) as connection:
        connection.client.flushall()
        epoch = connection.call(identity.open_world()).epoch
        connection.call(identity.open_game(greed.NAME, WorldPlan(seed=1).encode()))
        fence = connection.call(ownership.register(greed.NAME, epoch, "shard", "", "nonce", restarted=True))
        damage = Quarantined("8,7", "a message", "it is not msgpack", [b"\xc1"])
        connection.call(commit(fence, 1, Changes(quarantined=[damage]), 0))
    run_json("backup", file, "--overwrite", "--redis", url)


def record_world(recording):
    recording.folder.mkdir(parents=True, exist_ok=True)
    with open_empty(find_redis(print)) as url:
        facts = Story(url).tell()
        run_json("backup", recording.world, "--overwrite", "--redis", url)
        audit = run_json("audit", "--redis", url)
        assert audit["sound"], audit["problems"]
        save_damage(url, recording.damaged_world)
        run_json("restore", recording.world, "--overwrite", "--redis", url)
        steps = Talk(url, facts).record()
    facts["counts"] = audit["counts"]
    facts["stored"] = require(stored_kinds(), kinds_in(recording), "saving.py")
    facts["said"] = require(wire_kinds(), kinds_said(steps), "talking.py")
    recording.save(facts, steps)


def main():
    parser = argparse.ArgumentParser(description="Adds what is new to the listing of the public surface.")
    parser.add_argument("--world", action="store_true", help="also record a world and exchanges")
    parser.add_argument("--anew", action="store_true", help="drop what was recorded: only before a release")
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Of the faults that the stories call for.
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    if options.world:
        recording = Recording(RELEASES / version)
        if recording.folder.exists() and not options.anew:
            raise SystemExit(f"error: release {version} has been recorded: raise the version first")
        record_world(recording)
    with tempfile.TemporaryDirectory() as folder, all_recordings()[-1].restored(Path(folder)) as running:
        today = surface.of_the_code() | surface.of_a_world(running.up(), Path(folder))
    surface.write(today if options.anew else surface.merged(surface.read(), today))
    print(f"{surface.LISTING.name} lists {sum(map(len, surface.read().values())):,} facts")


main()
