from dataclasses import replace

from tessera.ops.events import Server, Sight, Story, Zone

A = Server("shard", "a", "greed", 1, "running", 0)
B = Server("shard", "b", "greed", 2, "running", 0)
DEAD_A = replace(A, state="dead")


def sight(servers, *owners, trouble=None):
    running = {server.id for server in servers if server.state != "dead"}
    zones = {f"{x},0": Zone(owner, owner in running, 1) for x, owner in enumerate(owners)}
    return Sight(trouble, {server.id: server for server in servers}, zones)


def told(first, *later):
    story = Story()
    story.tell(first)
    return [event.text for each in later for event in story.tell(each)]


def test_a_failover_names_the_dead_owner_even_if_its_zones_were_seen_with_none():
    assert told(
        sight([A, B], "a", "a", "b"),
        sight([DEAD_A, B], "a", "a", "b"),
        sight([DEAD_A, B], None, None, "b"),
        sight([DEAD_A, B], "b", "b", "b"),
        sight([B], "b", "b", "b"),
    ) == ["a is dead", "b recovered 2 zones of a"]


def test_a_restart_takes_its_own_zones_back():
    assert told(sight([A], "a"), sight([DEAD_A], "a"), sight([replace(A, pid=3)], "a")) == [
        "a is dead",
        "a restarted",
        "a recovered 1 zone",
    ]


def test_a_drain_is_no_failover():
    assert told(
        sight([A], "a"), sight([replace(A, state="draining"), B], "a"), sight([B], "b"), sight([B], "b")
    ) == ["a is draining", "b joined", "a left", "1 zone moved from a to b"]


def test_zones_that_open_and_close_are_no_news():
    both = [A, B]

    assert told(sight(both, "a"), sight(both), sight(both, None), sight(both, "b", "a")) == []


def test_an_outage_is_told_once():
    away = sight([replace(A, state="paused")], "a", trouble="Redis does not answer")

    assert told(sight([A], "a"), away, away, sight([A], "a")) == [
        "Redis does not answer",
        "a is paused, waiting for Redis",
        "Redis answers again",
        "a is running again",
    ]
