import contextlib
import socket

import pytest

from tessera.limits import MAX_REPORT_BYTES
from tessera.ops.http import HttpServer, ok
from tessera.ops.reports import Stats, fetch

STATS = Stats(id="shard-1", tick_seconds=0.002, ticks=4, players=7, is_paused=False)
ANOTHER = STATS.model_copy(update={"id": "shard-2"})
OTHER_BODIES = (b"", b"<html>a page</html>", b"\xff", b'{"id": "shard-1"}', b" " * 2 * MAX_REPORT_BYTES)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (STATS.model_dump_json().encode(), STATS),
        (ANOTHER.model_dump_json().encode(), "silent"),
        *((body, "silent") for body in OTHER_BODIES),
    ],
    ids=lambda value: repr(value)[:20],
)
async def test_only_the_processs_own_report_counts_as_a_reply(body, expected):
    listening = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listening.getsockname()[1]}/metrics"
    with contextlib.closing(HttpServer(listening, lambda *_: ok("application/json", body))):
        assert await fetch(Stats, "shard-1", url, "/stats", 30) == expected
