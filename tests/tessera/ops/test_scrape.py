import contextlib
import socket

import pytest

from tessera.ops.http import HttpServer, ok
from tessera.ops.scrape import ProcessStats, scrape

METRICS = b"""# TYPE tessera_shard_tick_seconds histogram
tessera_shard_tick_seconds_bucket{le="+Inf"} 4.0
tessera_shard_tick_seconds_count 4.0
tessera_shard_tick_seconds_sum 2e-03
tessera_shard_players 7.0
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (METRICS, ProcessStats(tick_seconds_sum=0.002, tick_seconds_count=4, players=7)),
        *(
            (body, "silent")
            for body in (b"other 1", b"<html>a page</html>", b"\xff", b"word", b'{"a": 1}', b"# TYPE a")
        ),
    ],
)
def test_only_our_own_metrics_count_as_a_reply(body, expected):
    listening = socket.create_server(("127.0.0.1", 0))
    with contextlib.closing(HttpServer(listening, lambda *_: ok("text/plain", body))):
        assert scrape(f"http://127.0.0.1:{listening.getsockname()[1]}/metrics") == expected
