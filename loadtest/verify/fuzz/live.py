"""Targets that alter the traffic of a running world in flight, so that ids and routes in it are real."""

from functools import partial

from loadtest.verify.fuzz.case import FuzzCase
from loadtest.verify.fuzz.cluster import GATEWAYS, FuzzedCluster
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.verify.fuzz.drivers import Driver, GreedDriver, IslesDriver
from loadtest.verify.simulation.network import Alter
from protocol.greed import NAME
from protocol.session import AccountRequest, Hello

PLAYERS = 5
PLAY_MS = 4000
# The rest passes untouched, or nobody would get far enough to send anything of interest.
PACKET_SHARE = 0.15
COMMAND_SHARE = 0.6
LINK_SHARE = 0.4
RAW_HELLOS = 40
# Too short to be set, since hashing one is slow by design and is no parser of ours.
PASSWORD = "short"


def _now_and_then(case: FuzzCase, share: float) -> Alter:
    return lambda data: case.mutate(data) if case.random.random() < share else data


def _start(driver: type[Driver], corpus: Corpus, case: FuzzCase) -> FuzzedCluster:
    cluster = FuzzedCluster(corpus.connection, driver, case.random)
    cluster.add_bystander()
    return cluster


def _finish(cluster: FuzzedCluster, case: FuzzCase) -> None:
    cluster.timeline.run_for(PLAY_MS)
    cluster.check_bystander()
    case.counts["confirmed"] += sum(player.confirmed for player in cluster.players)
    case.counts["logins"] += sum(player.logins for player in cluster.players)


def sessions(corpus: Corpus, case: FuzzCase) -> None:
    cluster, random = _start(GreedDriver, corpus, case), case.random
    requests = (AccountRequest(1, "revoke_tokens"), AccountRequest(2, "set_password", PASSWORD, PASSWORD))
    for player in cluster.start_players(PLAYERS):
        player.alter_packet = player.alter_command = _now_and_then(case, PACKET_SHARE)
        for _ in range(4):
            request = case.mutate(random.choice(requests).encode())
            cluster.timeline.after(random.uniform(0, PLAY_MS), partial(player.flush, request))
    for number in range(RAW_HELLOS):
        hello = Hello(NAME, name=f"Zoë {number}", delivery="strict", tag="fuzz")
        cluster.send_raw(
            case.mutate(random.choice((hello, hello, Hello(NAME, token="t" * 32, login=1))).encode())
        )
    _finish(cluster, case)


def isles_commands(corpus: Corpus, case: FuzzCase) -> None:
    cluster = _start(IslesDriver, corpus, case)
    for player in cluster.start_players(PLAYERS):
        player.alter_command = _now_and_then(case, COMMAND_SHARE)
    _finish(cluster, case)


def links_to_shard(corpus: Corpus, case: FuzzCase) -> None:
    cluster = _start(case.random.choice((GreedDriver, IslesDriver)), corpus, case)
    cluster.network.to_shard = _now_and_then(case, LINK_SHARE)
    cluster.start_players(PLAYERS, GATEWAYS[1])
    _finish(cluster, case)


def links_to_gateway(corpus: Corpus, case: FuzzCase) -> None:
    cluster = _start(GreedDriver, corpus, case)
    cluster.network.to_gateway = _now_and_then(case, LINK_SHARE)
    for player in cluster.start_players(PLAYERS, GATEWAYS[1]):
        player.expected_errors = (Exception,)
    _finish(cluster, case)
