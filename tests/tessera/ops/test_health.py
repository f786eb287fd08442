"""The verdicts that a real world will not produce on demand."""

from dataclasses import replace

import pytest

from tessera.ops.address_probes import AddressState
from tessera.ops.health import judge
from tessera.ops.observation import Observation, Server
from tessera.ops.reports import HeldUp, Stats

FRONT = Server("gateway", "front", None, 1, "running", 0)
GREED, ISLES = (Server("shard", game, game, 2, "running", 0) for game in ("greed", "isles"))
STATS = Stats(id="front", tick_seconds=0, ticks=0, players=0, is_paused=False)


def verdict(servers=(FRONT, GREED), stats=(), has_public_urls=False, **changes):
    gateways = {"front": STATS.model_copy(update=dict(stats))}
    seen = Observation(None, {each.id: each for each in servers}, {}, "greed", gateways, {"front": []})
    problems = judge(seen._replace(**changes), has_public_urls=has_public_urls)
    return [f"{problem.tone}: {problem.text}" for problem in problems]


def held_up(players):
    return {"held_up": [HeldUp(reason="link", shard="greed", players=players, peak=1200)]}


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ({}, []),
        ({"servers": [FRONT, ISLES]}, ["bad: No GREED shard is running"]),
        ({"servers": [replace(FRONT, is_late=True), GREED]}, ["wary: front is running late"]),
        ({"door": "closed"}, ["wary: The door is closed"]),
        ({"probes": {}}, ["wary: front is being probed"]),
        ({"probes": {"front": None}}, ["bad: front is stuck, and answers no probe"]),
        ({"stats": {"is_full": True}}, ["bad: front is full, and refuses newcomers"]),
        ({"stats": held_up(1)}, ["bad: 1 player is held up at front, cut off from greed"]),
        ({"stats": held_up(0)}, ["bad: 1,200 players were held up at front, cut off from greed"]),
        ({"stats": {"is_proxied": True}}, ["wary: The balancer is not probed: set public_urls"]),
        ({"stats": {"is_proxied": True}, "has_public_urls": True}, []),
        (
            {"addresses": [AddressState("tls://a", None, {"front": 9})]},
            ["bad: tls://a no longer leads to front"],
        ),
        (
            {"addresses": [AddressState("tls://a", None, {"front": 99})]},
            ["wary: tls://a no longer leads to front"],
        ),
        (
            {"servers": [FRONT, replace(GREED, state="draining")], "dropped": {"back": 3}},
            ["bad: back has dropped 3 players", "wary: greed is draining"],
        ),
    ],
)
def test_verdicts(seen, expected):
    assert verdict(**seen) == expected
