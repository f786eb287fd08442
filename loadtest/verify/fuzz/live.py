"""Targets that alter the traffic of a running world in flight, so that ids and routes in it are real."""

from functools import partial

from loadtest.verify.fuzz.case import Case
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.verify.fuzz.games import GreedMind, IslesMind, Mind
from loadtest.verify.fuzz.stage import GATEWAYS, Alter, Stage
from protocol.session import AccountRequest, Hello

PLAYERS = 5
PLAY_MS = 4000
# The rest passes untouched, or nobody would get far enough to send anything of interest.
PACKET_SHARE = 0.15
COMMAND_SHARE = 0.6
LINK_SHARE = 0.4
STRANGERS = 40
# Too short to be set, since hashing one is slow by design and is no parser of ours.
PASSWORD = "short"


def _now_and_then(case: Case, share: float) -> Alter:
    return lambda data: case.mutate(data) if case.random.random() < share else data


def _start(mind: type[Mind], corpus: Corpus, case: Case) -> Stage:
    stage = Stage(corpus.connection, mind, case.random)
    stage.add_bystander()
    return stage


def _finish(stage: Stage, case: Case) -> None:
    stage.timeline.run_for(PLAY_MS)
    stage.check_bystander()
    case.counts["confirmed"] += sum(player.confirmed for player in stage.players)
    case.counts["logins"] += sum(player.logins for player in stage.players)


def sessions(corpus: Corpus, case: Case) -> None:
    stage, random = _start(GreedMind, corpus, case), case.random
    requests = (AccountRequest(1, "revoke_tokens"), AccountRequest(2, "set_password", PASSWORD, PASSWORD))
    for player in stage.add_players(PLAYERS):
        player.alter_packet = player.alter_command = _now_and_then(case, PACKET_SHARE)
        for _ in range(4):
            request = case.mutate(random.choice(requests).encode())
            stage.timeline.at(
                stage.timeline.now_ms + random.uniform(0, PLAY_MS), partial(player.send, request)
            )
    for number in range(STRANGERS):
        hello = Hello(name=f"Zoë {number}", delivery="strict", tag="fuzz")
        stage.knock(case.mutate(random.choice((hello, hello, Hello(token="t" * 32, login=1))).encode()))
    _finish(stage, case)


def isles_commands(corpus: Corpus, case: Case) -> None:
    stage = _start(IslesMind, corpus, case)
    for player in stage.add_players(PLAYERS):
        player.alter_command = _now_and_then(case, COMMAND_SHARE)
    _finish(stage, case)


def links_to_shard(corpus: Corpus, case: Case) -> None:
    stage = _start(case.random.choice((GreedMind, IslesMind)), corpus, case)
    stage.network.to_shard = _now_and_then(case, LINK_SHARE)
    stage.add_players(PLAYERS, GATEWAYS[1])
    _finish(stage, case)


def links_to_gateway(corpus: Corpus, case: Case) -> None:
    stage = _start(GreedMind, corpus, case)
    stage.network.to_gateway = _now_and_then(case, LINK_SHARE)
    for player in stage.add_players(PLAYERS, GATEWAYS[1]):
        player.excused = (Exception,)
    _finish(stage, case)
