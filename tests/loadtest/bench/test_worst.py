"""`tessera bench worst`."""

import json
from typing import get_args

import pytest
from typer.testing import CliRunner

from loadtest.bench.worst import run
from protocol import isles
from protocol.greed import Verb
from protocol.limits import MAX_SERVER_FRAME_BYTES
from shard.grid.throttle import LIMITS
from tessera.cli import build_app

pytestmark = pytest.mark.slow


def bench(*arguments):
    done = CliRunner().invoke(
        build_app(), ["bench", "worst", "--runs", "1", *arguments], catch_exceptions=False
    )
    assert done.exit_code == 0
    return done.stdout


@pytest.fixture(scope="module")
def cases():
    return json.loads(bench("--json"))["cases"]


def test_every_verb_and_every_request_has_a_case(cases):
    measured = {(case["part"], case["command"]) for case in cases if case["cpu_ms"] > 0}
    requests = [kind.model_fields["do"].default for kind in get_args(isles.Request)]
    wanted = {("greed", verb.name.lower()) for verb in Verb} | {("isles", name) for name in requests}
    assert wanted - measured == set()


def test_whatever_commits_or_sends_much_is_charged_for_it(cases):
    large = [case for case in cases if case["committed_bytes"] > 10_000 or case["sent_bytes"] > 50_000]
    assert len(large) > 20
    cheap = [case["command"] for case in large if case["work"] < max(700, case["committed_bytes"] / 40)]
    # Its pile is nobody's. Deploying the same cargo was charged, and so is picking it up.
    assert cheap == ["disband"]


def test_no_command_of_greed_exceeds_a_burst_or_a_frame_and_a_fight_is_free(cases):
    greed = [case for case in cases if case["part"] == "greed"]
    assert max(case["work"] for case in greed) < LIMITS.burst
    assert max(case["sent_bytes"] for case in greed) < MAX_SERVER_FRAME_BYTES
    assert [case["work"] for case in greed if case["command"] in ("wait", "target", "order")] == [0] * 3


def test_the_table_has_a_row_for_each_case(monkeypatch):
    monkeypatch.setattr(run, "CASES", {"gateway": run.CASES["gateway"]})
    rows = [line.split()[0] for line in bench().splitlines() if line[:1].strip()]
    assert rows == ["worst:", "gateway", "hello", "account"]
