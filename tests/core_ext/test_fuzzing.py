"""A few seeded cases of every fuzz target. They are here because CI runs this folder under the sanitizers."""

import io
from collections import Counter

import pytest

from loadtest.verify.fuzz.case import CaseId, FuzzCase
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.verify.fuzz.targets import TARGETS
from store.backup.snapshot import open_empty
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis

SEED = 1
# One case of each of these runs a whole world.
LIVE = ("sessions", "isles-commands", "links-to-shard", "links-to-gateway")
CASES = {"chunks": 8, "journals": 8, "ghosts": 5, "flags": 8, "isles-parts": 5} | dict.fromkeys(LIVE, 1)


@pytest.fixture(scope="module")
def corpus():
    with open_empty(find_redis(print)) as url:
        connection = BlockingConnection(url)
        yield Corpus(connection, SEED)
        connection.close()


@pytest.mark.parametrize("target", TARGETS)
def test_mutations_do_no_harm(corpus, target):
    counts = Counter()
    for number in range(CASES.get(target, 2)):
        case = FuzzCase(CaseId(target, SEED, number))
        TARGETS[target](corpus, case)
        counts += case.counts
    # Or the mutations would prove nothing: they were all turned away at the door, or all harmless.
    if target in LIVE:
        assert counts["inputs"] and counts["confirmed"]
    else:
        assert 0 < counts["refused"] < counts["inputs"]


@pytest.mark.parametrize("target", ["links-to-shard", "commands"])
def test_a_seed_gives_the_same_inputs_again(corpus, target):
    tapes = [io.BytesIO(), io.BytesIO()]
    for tape in tapes:
        TARGETS[target](corpus, FuzzCase(CaseId(target, SEED, 0), tape))
    assert tapes[0].getvalue() == tapes[1].getvalue()
