from dataclasses import replace

from tessera.ops.events import EventDetector
from tessera.ops.observation import Observation, Server, Zone

A = Server("shard", "a", "greed", 1, "running", 0)
B = Server("shard", "b", "greed", 2, "running", 0)
DEAD_A = replace(A, state="dead")


def observation(servers, *owners, store_error=None):
    running = {server.id for server in servers if server.state != "dead"}
    zones = {f"{x},0": Zone(owner, owner in running, 1) for x, owner in enumerate(owners)}
    return Observation(store_error, {server.id: server for server in servers}, zones)


def events_of(first, *later):
    detector = EventDetector()
    detector.update(first)
    return [event.text for each in later for event in detector.update(each)]


def test_a_failover_names_the_dead_owner_even_if_its_zones_were_seen_with_none():
    assert events_of(
        observation([A, B], "a", "a", "b"),
        observation([DEAD_A, B], "a", "a", "b"),
        observation([DEAD_A, B], None, None, "b"),
        observation([DEAD_A, B], "b", "b", "b"),
        observation([B], "b", "b", "b"),
    ) == ["a is dead", "b recovered 2 zones of a"]


def test_a_restart_takes_its_own_zones_back():
    assert events_of(
        observation([A], "a"), observation([DEAD_A], "a"), observation([replace(A, pid=3)], "a")
    ) == [
        "a is dead",
        "a restarted",
        "a recovered 1 zone",
    ]


def test_a_drain_is_no_failover():
    assert events_of(
        observation([A], "a"),
        observation([replace(A, state="draining"), B], "a"),
        observation([B], "b"),
        observation([B], "b"),
    ) == ["a is draining", "b joined", "a left", "1 zone moved from a to b"]


def test_zones_that_open_and_close_are_no_event():
    both = [A, B]

    assert (
        events_of(
            observation(both, "a"), observation(both), observation(both, None), observation(both, "b", "a")
        )
        == []
    )


def test_an_outage_is_reported_once():
    away = observation([replace(A, state="paused")], "a", store_error="Redis does not answer")

    assert events_of(observation([A], "a"), away, away, observation([A], "a")) == [
        "Redis does not answer",
        "a is paused, waiting for Redis",
        "Redis answers again",
        "a is running again",
    ]
