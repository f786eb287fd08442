"""Targets for what holdings store inside other records, where a mutation of the whole would seldom reach."""

from core_ext.greed.holding_api import HoldingApi
from loadtest.errors import Violation
from loadtest.verify.fuzz.case import FuzzCase
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.verify.fuzz.drivers import GreedDriver
from loadtest.verify.fuzz.shard import FuzzedShard
from loadtest.verify.fuzz.stored import MESSAGES, PLAY_TICKS, REFUSED_SHARE, play_greed
from loadtest.verify.simulation.land import SITES, corner_content
from shard.games.greed.game import Greed
from shard.games.greed.messages import HoldingDue, PlayerMessage, decode
from shard.games.greed.rules.holdings.tenure import Tenure
from shard.grid.zone_ids import zone_at
from store.world.commits import Message

TRIES = 10


def flags(corpus: Corpus, case: FuzzCase) -> None:
    shard = FuzzedShard(GreedDriver, corpus.greed.zones, case.random)
    shard.run(2)
    assert isinstance(shard.game, Greed)
    core = HoldingApi(shard.game.core, corner_content().rules.starter_base)
    held = [(site, flag) for site in SITES if (flag := core.blocker_id(site.x, site.y)) and core.notes(flag)]
    for site, flag in held:
        tenure, notes = Tenure.decode(core.notes(flag)), core.notes(flag)
        refused = b""
        for _ in range(case.random.randint(1, TRIES)):
            tried = case.mutate(notes)
            try:
                Tenure.decode(tried)
            except ValueError:
                refused = tried
            else:
                case.counts["accepted"] += 1
                notes = tried
        core.set_notes(flag, refused if refused and case.random.random() < REFUSED_SHARE else notes)
        due = HoldingDue(x=site.x, y=site.y, holder=tenure.account, tenure=tenure.id)
        shard.post(zone_at(site.x, site.y), Message(0, due.encode()))
    shard.run(PLAY_TICKS)
    case.counts["refused"] += len(shard.quarantined)
    play_greed(shard)


def parcels(corpus: Corpus, case: FuzzCase) -> None:
    bodies = (decode(message.body) for _, message in corpus.greed.messages if message.body)
    if not (samples := [each for each in bodies if isinstance(each, PlayerMessage) and each.parcel]):
        raise Violation("the corpus has no parcel")
    shard = FuzzedShard(GreedDriver, corpus.greed.zones, case.random)
    shard.run(2)
    for _ in range(MESSAGES):
        body = case.random.choice(samples)
        body = body.model_copy(update={"parcel": case.mutate(body.parcel or b"")})
        # One for a deleted account comes back with none.
        account = case.random.choice([0, *shard.present])
        shard.post(case.random.choice(shard.open_zones), Message(account, body.encode()))
    shard.run(1)
    case.counts["refused"] += len(shard.quarantined)
    play_greed(shard)
