from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loadtest.users import plan
from loadtest.users.stalls import Stalls
from loadtest.users.summary import ActionStats, WorkerStats, check


def crowds(shape):
    return [plan.users_at(shape, 100, 10, 1000, second)[0] for second in range(1000)]


def test_each_shape_has_its_outline():
    assert set(crowds("steady")) == {100}
    assert crowds("ramp")[::100] == list(range(10, 101, 10))
    assert crowds("spike")[::200] == [20, 20, 100, 100, 20]
    assert plan.users_at("spike", 1000, 10, 1000, 400) == (1000, 160)
    assert crowds("soak")[25::50] == [100, 80] * 10


@settings(deadline=None, derandomize=True, max_examples=50)
@given(st.sampled_from(plan.SHAPES), st.integers(1, 10**6), st.integers(1, 10**5), st.floats(0, 2))
def test_a_shape_stays_within_its_users_and_ends(shape, users, length_s, progress):
    now_s = progress * length_s
    crowd = plan.users_at(shape, users, 10, length_s, now_s)

    assert (crowd is None) if now_s >= length_s else 1 <= crowd[0] <= users


def test_a_mix_names_kinds_and_weights():
    assert +Counter(plan.parse_mix(" Fighter = 3, trader,")) == {"fighter": 3, "trader": 1}


@pytest.mark.parametrize("text", ["", "fighter=0", "fighter=-1", "fighter=", "fighter=1.5", "wizard"])
def test_a_bad_mix_is_refused(text):
    with pytest.raises(ValueError, match=r"kinds|weight|no users"):
        plan.parse_mix(text)


@pytest.mark.parametrize(
    ("measured", "limits", "breach"),
    [
        ((1000, 0, 50, 500, 1000), {}, None),
        ((1000, 1, 50, 100, 100), {}, "1 of 1000 requests failed"),
        ((1000, 10, 50, 100, 100), {"max_failure_ratio": 0.01}, None),
        ((1000, 11, 50, 100, 100), {"max_failure_ratio": 0.01}, "11 of 1000"),
        ((1000, 0, 50, 510, 600), {}, "p95 was 510"),
        ((1000, 0, 50, 100, 1100), {}, "p99 was 1,100"),
        ((0, 0, 0, 0, 0), {"max_failure_ratio": 1}, "no requests"),
        ((1000, 0, 50, 100, 100), {"required": ("kills", "trades")}, "no trades between players"),
    ],
)
def test_thresholds(measured, limits, breach):
    checks = check(
        ActionStats("", "all", *measured, 0), Stalls(), Counter(kills=1), plan.Thresholds(**limits)
    )

    assert [breach in each.breach for each in checks if each.breach] == ([True] if breach else [])


@pytest.mark.parametrize(
    ("stalls", "limits", "breaches"),
    [
        (Stalls(2000, "move", 500), {}, []),
        (Stalls(2001, "move"), {}, ["the longest stall, in 'move', was 2,001 ms, and may be 2,000"]),
        (Stalls(900, "move", 900), {}, ["the longest stall in a paused world was 900 ms, and may be 500"]),
        (Stalls(8000, "move", 8000), {"max_stall_ms": 9000, "max_paused_stall_ms": 9000}, []),
    ],
)
def test_one_stall_fails_a_run_whose_percentiles_are_good(stalls, limits, breaches):
    checks = check(
        ActionStats("", "all", 10**6, 0, 50, 90, 99, 0), stalls, Counter(), plan.Thresholds(**limits)
    )

    assert [each.breach for each in checks if each.breach] == breaches


@pytest.mark.parametrize(
    ("world", "web"),
    [
        ("tcp://127.0.0.1:7777", "http://127.0.0.1:7778"),
        ("ws://[::1]:7778", "http://[::1]:7778"),
        ("tls://isles.test:7777", "https://isles.test:7778"),
    ],
)
def test_a_worlds_address_gives_its_web_port(world, web):
    assert plan.parse_urls(world)[0].web_url == web


def test_one_saturated_worker_is_warned_of():
    worker_stats = WorkerStats(timers=1000, late_timers=5, busiest_share=0.5)
    assert worker_stats.warning() is None

    worker_stats.add(WorkerStats(timers=1000, late_timers=195, busiest_share=0.97))

    assert "97% of a core and 10% of its timers" in worker_stats.warning()
