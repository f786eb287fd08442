"""What a shard's process becomes when it has crashed or hung: it tells the store the culprit, and exits."""

import json
import logging
import os
import signal
import sys
import time
from typing import Any, NamedTuple

from store.client.connections import BlockingConnection
from store.errors import Unavailable
from store.world import crashes

VARIABLE = "SHARD_CRASH_REPORT"
TIMEOUT_S = 10.0
RETRY_S = 0.2


class ShardInfo(NamedTuple):
    redis_url: str
    world_id: str
    game: str
    build: str
    shard_id: str
    log_settings: dict[str, Any]


def _record(shard_info: ShardInfo, culprit: str) -> Unavailable | None:
    connection = BlockingConnection(shard_info.redis_url, shard_info.world_id)
    deadline, entry = time.monotonic() + TIMEOUT_S, f"{shard_info.build} {culprit}"
    while True:
        reply = connection.attempt(crashes.record(shard_info.game, entry, int(time.time())))
        if not isinstance(reply, Unavailable):
            return None
        if time.monotonic() > deadline:
            return reply
        time.sleep(RETRY_S)


def main(cause: str, culprit: str) -> int:
    shard_info = ShardInfo(*json.loads(os.environ[VARIABLE]))
    store_error = _record(shard_info, culprit) if culprit else None
    # Only now, since a peer may be about to run the culprit.
    from tessera.logs import start_logging
    from tessera.settings import Settings

    start_logging(Settings(**shard_info.log_settings), shard_info.shard_id)
    number = signal.SIGABRT if cause == "hang" else signal.Signals(int(cause))
    ending = "hung" if cause == "hang" else f"crashed with {number.name}"
    activity = " ".join(culprit.split("\t")[:2])
    log = logging.getLogger("tessera.servers.crash_report")
    if not culprit:
        log.error("the shard %s, and no rule is to blame", ending)
    elif store_error:
        log.error("the shard %s in %s, which could not be recorded: %s", ending, activity, store_error)
    else:
        log.error("the shard %s in %s, which is suspended on every shard", ending, activity)
    return 128 + number


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
