"""`tessera swarm`, with locust in a process of its own."""

import json
import sys
import urllib.request
from pathlib import Path

import pytest

from loadtest.commands import swarm
from protocol.common.cli import CommandError
from tests.support.live_world import LIMIT_S, ROOT, RunningCommand, fetch, is_gone, run_tessera
from tests.support.swarm import PATIENT, free_port
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow


def test_workers_report_all_that_they_did_and_a_threshold_sets_the_exit_code(town, tmp_path):
    urls = f"{town.url},ws://127.0.0.1:{town.port + 1}"
    crowd = "--users", 8, "--mix", "explorer", "--think", 0.05, "--workers", 2, "--seconds", 5

    result = run_tessera(
        "swarm", urls, *crowd, *PATIENT, "--require=trades", "--accounts", tmp_path, "--json"
    )

    assert result.returncode == 1
    assert result.stderr.endswith("error: the run failed: there were no trades between players\n")
    summary = json.loads(result.stdout)
    assert summary["failures"] == []
    logouts = [each for each in summary["actions"] if each["action"] == "log out"]
    assert {each["transport"] for each in logouts} == {"tcp", "ws"}
    assert sum(each["requests"] for each in logouts) == 8
    assert len(set(next(tmp_path.glob("*/explorer.tokens")).read_text().split())) == 8


def test_the_web_page_runs_a_swarm_whose_accounts_a_purge_removes(town, tmp_path):
    page = f"http://127.0.0.1:{(port := free_port())}"
    running = RunningCommand(
        ["swarm", town.url, "--web", "--web-port", port, "--mix=fighter", "--accounts", tmp_path, *PATIENT],
        {},
    )

    def play():
        try:
            with fetch(f"{page}/stats/requests") as response:
                return {row["what"]: row["count"] for row in json.load(response)["extended_stats"][0]["data"]}
        except OSError:
            return running.check_alive()

    try:
        wait_until(play, LIMIT_S)
        children = running.descendants()
        sockets = [each for child in children for each in child.net_connections()]
        assert [each.laddr for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", port)]
        fetch(urllib.request.Request(f"{page}/swarm", b"user_count=3&spawn_rate=3&think=0.05")).close()
        wait_until(lambda: play().get("new accounts") == 3 and play().get("commands confirmed"), LIMIT_S)
        with fetch(f"{page}/stats/report?download=1") as report:
            assert "<strong>STILL RUNNING</strong>" in report.read().decode()
        fetch(urllib.request.Request(f"{page}/stop", b"")).close()
        with fetch(f"{page}/stats/report?download=1") as report:
            assert "<strong>PASSED</strong>" in report.read().decode()

        assert running.stop() == 0
        assert running.output.endswith("PASSED\n")
        assert all(map(is_gone, children))
    finally:
        running.close()
    assert int(town.run("admin", "purge", "--yes").stdout.split()[1]) >= 3


@pytest.mark.parametrize(
    ("url", "flags", "words"),
    [
        ("http://127.0.0.1:7778", {}, "a world's address looks like"),
        ("tcp://127.0.0.1:{free}", {}, "cannot reach a world .* refused"),
        ("ws://127.0.0.1:{tcp}", {}, "cannot reach a world"),
        ("tcp://127.0.0.1:{tcp}", {"mix": "wizard"}, "the kinds of user are"),
        ("tcp://127.0.0.1:{tcp}", {"require": "fun"}, "can be required to show"),
        ("tcp://127.0.0.1:{tcp}", {"accounts": __file__}, "cannot write in"),
        ("tcp://127.0.0.1:{tcp}", {"html": Path(__file__).parent}, "--html takes a file"),
        ("tcp://127.0.0.1:{tcp}", {"locustfile": "absent.py"}, "'absent.py': No such file"),
        ("tcp://127.0.0.1:{tcp}", {"locustfile": str(ROOT / "README.md")}, "ends in .py"),
    ],
)
def test_a_mistake_is_named_before_locust_starts(town, url, flags, words):
    with pytest.raises(CommandError, match=words):
        swarm.run_swarm(
            url.format(free=free_port(), tcp=town.port), flags, workers=1, web=False, as_json=False
        )
    assert "locust" not in sys.modules


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "locust", None)

    with pytest.raises(CommandError, match=r"needs locust.*\[load\]"):
        swarm.run_swarm("tcp://127.0.0.1:1", {}, workers=1, web=False, as_json=False)
