"""The world's processes, in the form that Prometheus reads over HTTP or from a file."""

import json
from collections.abc import Iterable
from urllib.parse import urlsplit

from store.world.presence import Overview, Process


def list_targets(overview: Overview, unlisted: Iterable[Process] = ()) -> bytes:
    # One for each address: a process that has taken a dead one's port would else be counted twice.
    processes = (*unlisted, *overview.vanished, *overview.processes, *overview.ops)
    by_url = {each.metrics_url: each for each in processes}
    groups = [
        {
            "targets": [urlsplit(url).netloc],
            # With its id as the instance, a process keeps its series when it restarts on another port.
            "labels": {"instance": process.id, "id": process.id, "role": process.role}
            | ({"game": process.game} if process.game else {}),
        }
        for url, process in by_url.items()
        if url
    ]
    return json.dumps(groups, indent=2).encode() + b"\n"
