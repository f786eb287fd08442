"""The search for the most players that a core holds, over a model of a server."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loadtest import machine
from loadtest.bench.options import Options
from loadtest.bench.workloads import play
from loadtest.bench.workloads.capacity import find_capacity, is_held, sizes_up_to
from loadtest.bench.workloads.registry import measure
from loadtest.commands.bench_tables import print_results
from loadtest.errors import InvalidRun
from loadtest.limits import MAX_CONNECTIONS, MAX_SEARCH_RUNS
from tessera.settings import Settings


def search(capacity, guess, *, share_when_full=0.85, load_share=0.3, cap=19_000):
    def run(options, progress):
        return {
            "players": options.players,
            "late_tick_share": 0.1 * (options.players > capacity),
            "turn_p99_ms": 120,
            "server_cpu_share": min(1, share_when_full * options.players / max(1, capacity)),
            "load_cpu_share": load_share,
        }

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine, "most_players", lambda: (cap, "ports"))
        return find_capacity(run, Options(guess), lambda _: None)


@pytest.mark.parametrize(
    ("late", "turn_ms", "held"), [(0.009, 250, True), (0.01, 100, False), (0, 251, False)]
)
def test_players_are_held_only_if_both_ticks_and_turns_are_on_time(late, turn_ms, held):
    assert is_held({"late_tick_share": late, "turn_p99_ms": turn_ms}) == held


def test_sizes_are_a_tenth_apart_at_most():
    sizes = sizes_up_to(28_104)
    assert (sizes[0], sizes[-1]) == (1, 28_104) and {2400, 9500, 19_000} <= {*sizes}
    assert all(0 < after - size <= max(1, size / 10) for size, after in pairwise(sizes))


@given(st.integers(0, 30_000), st.integers(1, 30_000), st.floats(0.2, 1))
def test_a_search_is_bounded_and_claims_only_what_it_ran(capacity, guess, share):
    found = search(capacity, guess, share_when_full=share)
    held, too_many = found["players_held"], found["players_too_many"]
    assert len(found["trials"]) <= MAX_SEARCH_RUNS
    assert held == max((each["players"] for each in found["trials"] if each["held"]), default=0) <= capacity
    assert too_many is None or too_many > capacity
    if found["ended_by"] == "lateness":
        assert too_many <= max(held + 1, 1.1 * held)


@pytest.mark.parametrize(
    ("capacity", "guess", "held", "runs"), [(8200, 8400, 8000, 2), (8200, 5000, 8000, 3)]
)
def test_a_fair_guess_needs_few_runs(capacity, guess, held, runs):
    found = search(capacity, guess)
    assert (found["players"], found["players_held"], len(found["trials"])) == (held, held, runs)


def test_a_search_says_what_ended_it():
    assert search(50_000, 15_000, cap=18_500).items() >= {"players_held": 18_500, "ended_by": "ports"}.items()
    assert search(8200, 8000, load_share=0.95)["ended_by"] == "load"
    assert search(10, 19_000).items() >= {"players_held": 0, "ended_by": "runs"}.items()


def test_no_search_goes_past_what_a_gateway_admits():
    assert machine.most_players()[0] <= MAX_CONNECTIONS == Settings.model_fields["max_connections"].default


@pytest.mark.slow
def test_a_real_search_stops_at_the_cap(monkeypatch, capsys):
    monkeypatch.setattr(machine, "most_players", lambda: (1, "files"))
    results = measure("walk-capacity", Options(5, seconds=1), print)
    (trial,) = results["trials"]
    assert (trial["players"], results["players_held"], results["views_checked"]) == (1, int(trial["held"]), 1)
    print_results(results)
    assert "Players held" in capsys.readouterr().out


@pytest.mark.slow
def test_only_players_who_were_held_must_have_fought(monkeypatch):
    monkeypatch.setattr(play, "WARM_UP_S", 0)
    monkeypatch.setattr(play, "is_held", lambda run: False)
    assert play.try_play(Options(1, seconds=1), print)["views_checked"] == 1
    monkeypatch.setattr(play, "is_held", lambda run: True)
    with pytest.raises(InvalidRun, match="no deaths"):
        play.try_play(Options(1, seconds=1), print)
