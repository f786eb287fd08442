"""How the suite takes its turns, sums up and judges, with scripted figures in place of runs."""

import json
import re
from collections import Counter

import pytest
from PIL import Image

from loadtest.bench import suite
from loadtest.bench.suite import CASES, CaseResults, choose_cases, plan_runs
from loadtest.bench.targets import COST, TARGETS, judge
from loadtest.commands.bench import run_bench
from loadtest.errors import InvalidRun
from protocol.common.cli import CommandError


@pytest.fixture
def scripted(monkeypatch):
    """The workloads in the order that they were run. The floor never counts."""
    costs = {"stateview": [300, 900, 330], "walk": [100, 10, 99], "handpacked": [170, 170, 170]}
    order = []

    def measure(workload, options, progress):
        order.append(workload)
        if workload == "floor":
            raise InvalidRun("it [was] idle")
        cost = costs[workload].pop(0)
        return {"players": options.players, COST: cost, f"{COST}_by_process": {"gateway-1": cost}}

    monkeypatch.setattr(suite, "measure", measure)
    return order


def test_cases_take_turns_and_a_void_one_loses_no_other(scripted, capsys):
    with pytest.raises(CommandError, match=r"did not count: floor$"):
        run_bench(None, {"only": "Peers, walk-strict"}, as_json=True)
    a_round = ["handpacked", "walk", "stateview"]
    assert scripted == [*a_round, "floor", *a_round, *a_round]
    report = json.loads(capsys.readouterr().out)
    assert report["cases"]["walk-strict"]["median"][f"{COST}_by_process"] == {"gateway-1": 99}
    assert [(each["measured"], each["result"]) for each in report["targets"]] == [
        (99 / 330, "met"),
        (99 / 170, "missed"),
    ]


def test_a_smaller_suite_is_drawn_and_printed_but_not_judged(scripted, capsys, tmp_path):
    with pytest.raises(CommandError, match="floor"):
        run_bench(
            None, {"only": "peers,walk-strict", "scale": 0.1, "plot": tmp_path / "a.png"}, as_json=False
        )
    table = capsys.readouterr().out
    assert re.search(r"^\| walk-strict +\| +3 \| +200 \| +99 \(99 / 0 / 0\) \|", table, re.MULTILINE)
    assert "0.300x" in table and "scaled" in table and "missed" not in table
    assert "floor, 1 of 1 runs: the run does not count: it [was] idle" in table
    with Image.open(tmp_path / "a.png") as picture:
        assert (0xD5, 0x5E, 0x00) in {colour for _, colour in picture.convert("RGB").getcolors(1 << 20)}


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.title)
def test_each_target_can_be_met_and_missed(target):
    def result(value, failures=()):
        others = dict.fromkeys((each.key for each in TARGETS), 1) | {f"{COST}_by_process": {"redis": 1}}
        results = {name: CaseResults([others]) for name in CASES}
        figure = {f"{COST}_by_process": {target.process: value}} if target.process else {target.key: value}
        results[target.case] = CaseResults([others | figure], [*failures])
        return next(each.result for each in judge(results, is_full_size=True) if each.target == target)

    worse = -1e-6 if target.relation == "at least" else 1e-6
    assert (result(target.bound - worse), result(target.bound + worse)) == ("met", "missed")
    assert result(target.bound - worse, ["void"]) == "void"


@pytest.mark.parametrize(
    ("kept_up", "cost", "result"), [(2, 100, "met"), (1, 100, "void"), (0, 200, "missed")]
)
def test_a_case_that_mostly_fell_behind_meets_no_target(kept_up, cost, result):
    results = {
        "walk-shards": CaseResults([{COST: cost, "held_rate": run < kept_up} for run in range(3)]),
        "walk-10k": CaseResults([{COST: 100}]),
    }
    assert [each.result for each in judge(results, is_full_size=True)] == [result]


def test_with_no_choice_every_case_is_run():
    assert choose_cases([]) == [*CASES]
    assert sorted(plan_runs([*CASES], 2)) == sorted([*CASES] * 2)


def test_a_case_that_a_target_judges_is_run_three_times_unless_it_is_a_search():
    judged = {case for target in TARGETS for case in (target.case, target.over) if case} - {*suite.SEARCHES}
    assert Counter(plan_runs([*CASES], None)) == dict.fromkeys(CASES, 1) | dict.fromkeys(judged, 3)


def test_a_search_starts_from_the_rounds_and_no_target_divides_by_nobody(monkeypatch):
    asked = {}

    def measure(workload, options, progress):
        asked[workload] = options.players, options.seconds
        return {"players": options.players, "server_cpu_share": 0.5, "players_held": 0}

    monkeypatch.setattr(suite, "measure", measure)
    results = suite.run_suite(choose_cases(["capacity", "play", "recovery"]), 1, 5, 1, print)
    assert asked == {
        "play": (5000, 5),
        "recovery": (5000, 20),
        "play-capacity": (8500, 5),
        "walk-capacity": (15_000, 5),
    }
    (verdict,) = judge({name: results[name] for name in suite.SEARCHES}, is_full_size=True)
    assert verdict.result == "void"


def test_a_median_leaves_out_what_is_no_figure():
    runs = [{"a": 1, "ended_by": "runs", "b": None, "c": "x"}, {"a": 2, "ended_by": "load", "b": 4, "c": "x"}]
    assert CaseResults(runs).median == {"a": 1.5, "c": "x"}


def test_a_part_that_some_runs_lack_counts_as_nothing_there():
    runs = [{"by_cause": {"gc": 9}}, {"by_cause": {"core": 2}}, {"by_cause": {"core": 4}}]
    assert CaseResults(runs).median == {"by_cause": {"gc": 0, "core": 2}}


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"only": "wlak"}, "no case 'wlak'"),
        ({"players": 5}, "--players does not apply to the suite"),
        ({"scale": float("nan")}, "--scale must be"),
        ({"plot": "absent/plot.png"}, "cannot write"),
        ({"plot": "plot.txt"}, "must end in .png"),
    ],
)
def test_a_bad_request_is_refused_before_any_run(scripted, given, complaint):
    with pytest.raises(CommandError, match=complaint):
        run_bench(None, given, as_json=False)
    assert scripted == []


def test_a_flag_that_would_bend_a_workload_is_refused():
    with pytest.raises(CommandError, match="--world-size does not apply to walk"):
        run_bench("walk", {"world_size": 64}, as_json=False)
