import contextlib
import json
import re
from collections import Counter
from functools import cache, partial, reduce

import pytest

from loadtest.verify import bit_flips, holding_policy
from loadtest.verify.rule_faults import MOMENTS, QUARANTINING_KINDS
from loadtest.verify.simulation import faults, faulty_database, run
from loadtest.verify.simulation.faults import LONGEST_MS, FaultInjector
from loadtest.verify.simulation.run import Simulation, run_seed
from protocol.greed import Verb
from shard.containment import Guard
from shard.games.greed.rules.chat import Chats
from shard.games.greed.rules.holdings.reports import Reports
from shard.tick import TickLoop
from shard.undo import UndoLog
from shard.zones import Zones
from store import checksums
from store.client import requests
from store.client.connections import BlockingConnection
from tests.support.live_world import run_tessera
from tests.support.planted_bugs import plant

COMMAND_SEEDS, LEAST_SEEDS, MOST_SEEDS = 2, 6, 24
SEEDS_TO_FIND_A_BUG = range(25)
# That a fault was chosen does not show that it did anything.
EFFECTS = (
    *("denied_scripts", "failed_reads", "unfinished_scripts", "requests_without_a_world"),
    *("replies_held_for_the_replica", "commits_dropped_by_failover"),
    *(f"rules_raised_{moment}" for moment in MOMENTS),
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("rule_failures")]


def first_failure(connection):
    results = (run_seed(connection, seed) for seed in SEEDS_TO_FIND_A_BUG)
    failed = next((result for result in results if result.failure), None)
    assert failed, "the planted bug went unnoticed"
    return failed


@pytest.fixture
def rewrite_scripts(monkeypatch):
    def rewrite(replacements):
        assert all(old in requests.script("commit").source for old in replacements)
        read = requests.read_lua

        def rewritten(name):
            return reduce(lambda source, pair: source.replace(*pair), replacements.items(), read(name))

        monkeypatch.setattr(requests, "read_lua", rewritten)
        requests.script.cache_clear()

    yield rewrite
    requests.script.cache_clear()


@pytest.fixture(scope="module")
def side_by_side():
    """The command's run of the first seeds."""
    return run_tessera("simulate", "--seeds", COMMAND_SEEDS, "--jobs", 2, "--json")


@pytest.fixture(scope="module")
def result_of(shared_redis):
    """Runs each seed once, for the tests that plant no bug."""
    with contextlib.closing(BlockingConnection(shared_redis.url)) as connection:
        yield cache(partial(run_seed, connection))


def test_the_quick_seeds_keep_every_promise(side_by_side, result_of):
    """Any change to the core changes what a seed does, so seeds are added until everything has happened."""
    actions = [
        "collect",
        "complete_trade",
        "take_contract",
        "see_carrier",
        *(verb.name.lower() for verb in Verb),
    ]
    owed = Counter(f"action_{action}" for action in actions)
    owed.update(dict.fromkeys(("crossings", "blows_across_borders", "zone_handovers"), 10))
    owed.update(dict.fromkeys(("kill", "freeze", "lose_replies"), 3))
    owed.update(dict.fromkeys(("claims", "captures", "parcels", "units_in_parcels"), 3))
    owed.update(("defenders_fallen", "raid_blows_across_borders", "holdings_ended_by_season", *EFFECTS))
    owed -= Counter(json.loads(side_by_side.stdout)["counts"])
    digests = set()

    for seed in range(COMMAND_SEEDS, MOST_SEEDS):
        result = result_of(seed)
        assert not result.failure, f"seed {seed}: {result.failure}"
        assert result.digest not in digests
        digests.add(result.digest)
        owed -= result.counts
        if not owed and seed + 1 >= LEAST_SEEDS:
            break

    assert not owed


def test_flipped_bits_lock_players_out_until_a_repair_and_replay_exactly(connection, monkeypatch):
    monkeypatch.setattr(faults, "DAMAGED_SHARE", 1)
    for seed in range(MOST_SEEDS):
        result = run_seed(connection, seed)
        assert not result.failure, f"seed {seed}: {result.failure}"
        if all(result.counts[name] for name in ("flip_bit", "lockouts", "repair_steps")):
            break
    else:
        pytest.fail("no flipped bit was met")

    assert run_seed(connection, seed) == result


def test_the_rules_that_are_spared_exist_and_are_all_that_would_need_a_repair(connection, monkeypatch):
    """They are known by their wording. If that changed, a run would excuse its audits without a word."""
    unmet, guarded = {*QUARANTINING_KINDS, "player message for", "newcomer message for"}, Guard.run

    def note_kind(guard, activity, action, savepoint=None, *more):
        if savepoint is not None:
            unmet.difference_update([each for each in unmet if activity.kind.endswith(each)])
        return guarded(guard, activity, action, savepoint, *more)

    monkeypatch.setattr(Guard, "run", note_kind)
    monkeypatch.setattr(faults, "DAMAGED_SHARE", 0)
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.break_rules)
    for seed in range(MOST_SEEDS):
        simulation = Simulation(connection, seed)
        simulation.run_with_faults()
        assert simulation.counts()["rules_raised_after"] and not simulation.oracle.expects_damage
        if not unmet:
            break

    assert not unmet


def test_a_seed_replays_exactly_in_another_process(result_of):
    result = result_of(3)

    replayed = run_tessera("simulate", "--seed", 3, "--seeds", 1)

    assert replayed.returncode == 0
    assert f"seed 3 (trace {result.digest}): passed" in replayed.stdout


def test_the_command_runs_seeds_side_by_side(side_by_side):
    report = json.loads(side_by_side.stdout)

    assert (side_by_side.returncode, report["seeds"], report["failures"]) == (0, COMMAND_SEEDS, [])
    assert report["counts"]["faults"] > 0


def test_it_finds_a_missing_fence_and_replays_the_failure(connection, monkeypatch, rewrite_scripts):
    after_the_fence = "local shard = shard_of(request.incarnation)\nlocal last"
    rewrite_scripts(
        {
            f"if is_fenced() then\n  return {{'fenced'}}\nend\n{after_the_fence}": after_the_fence,
            "tonumber(shard.sequence)": "tonumber(shard.sequence) or request.sequence - 1",
            "if owner_of(zone.id) ~= request.incarnation then\n    return {'not_owner'}": "if false then",
        },
    )
    # Only a shard that wakes after its lease needs the fence, and other faults would mostly kill it first.
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.freeze_mid_tick)
    monkeypatch.setattr(FaultInjector, "_duration_ms", lambda _: LONGEST_MS)

    failed = first_failure(connection)

    assert "crashed" not in failed.failure
    assert run_seed(connection, failed.seed) == failed


def test_it_finds_frames_sent_before_their_commit(connection, monkeypatch):
    compute = TickLoop._compute

    def compute_and_send(shard, tick_input):
        changes = compute(shard, tick_input)
        while shard._unreleased:
            gateway, data = shard._unreleased.pop()
            gateway.send(data)
        return changes

    monkeypatch.setattr(TickLoop, "_compute", compute_and_send)

    assert "saved" in first_failure(connection).failure


def test_it_finds_a_message_applied_twice(connection, monkeypatch):
    deliver = Zones.deliver

    def deliver_and_sometimes_forget(zones, tick_input):
        consumed = deliver(zones, tick_input)
        # Not while the players are joining, which is the easier case.
        return {} if zones._tick > 30 and zones._tick % 5 == 0 else consumed

    monkeypatch.setattr(Zones, "deliver", deliver_and_sometimes_forget)

    assert re.search("twice|exists 2 times|the ledger", first_failure(connection).failure)


def test_it_finds_a_commit_applied_twice(connection, monkeypatch, rewrite_scripts):
    rewrite_scripts(
        {
            "if request.sequence == last then": "if false then",
            "elseif request.sequence ~= last + 1 then": "elseif request.sequence < last then",
        },
    )
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.lose_replies)

    assert "crashed" not in first_failure(connection).failure


def test_it_finds_a_half_commit_taken_for_done(connection, monkeypatch, rewrite_scripts):
    rewrite_scripts(
        {
            "damage = #writes > 0 and apply()": "if #writes > 0 then apply() end",
            "redis.call('HSET', world_key": "select(1, world_key",
        }
    )
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.fail_commands)

    assert "crashed" not in first_failure(connection).failure


def test_it_finds_a_server_that_plays_in_any_world(connection, monkeypatch, rewrite_scripts):
    rewrite_scripts({"ARGV[2] ~= '' and ARGV[2] ~= world.id": "false", "ARGV[3] ~= '0'": "false"})
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.empty_redis)

    assert "without the world" in first_failure(connection).failure


def test_it_finds_a_reply_that_does_not_wait_for_the_replica(connection, monkeypatch):
    monkeypatch.setattr(faulty_database, "URL", f"{faulty_database.URL}?replicas=0")
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.fail_over)

    assert "saved" in first_failure(connection).failure


def test_it_finds_a_failed_rule_that_is_not_rolled_back(connection, monkeypatch):
    monkeypatch.setattr(UndoLog, "roll_back", UndoLog.release_savepoint)
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.break_rules)

    assert "a rule that failed" in first_failure(connection).failure


def test_it_finds_a_rule_that_raises_by_itself(connection, monkeypatch):
    plant(monkeypatch, Chats, "say")

    assert re.search(r"SAY by account \d raised Bug", first_failure(connection).failure)


@pytest.mark.parametrize("deliveries", [0, 2], ids=["lost", "copied"])
def test_it_finds_a_parcel_that_is_lost_or_copied(connection, monkeypatch, deliveries):
    report_end = Reports.report_end

    def report_end_wrongly(reports, holding, *arguments):
        writes = reports._outbox._output.changes.writes
        before = len(writes)
        report_end(reports, holding, *arguments)
        writes[before:] = writes[before:] * (deliveries if holding.units else 1)

    monkeypatch.setattr(Reports, "report_end", report_end_wrongly)
    monkeypatch.setattr(holding_policy, "ABANDON_CHANCE", 0.1)
    monkeypatch.setattr(faults, "DAMAGED_SHARE", 0)

    assert "after a commit" in first_failure(connection).failure


def test_it_finds_a_checksum_that_covers_nothing(connection, monkeypatch):
    monkeypatch.setattr(checksums, "_crc", lambda *_: bytes(checksums.SEAL_BYTES))
    monkeypatch.setattr(bit_flips, "_TARGETS", {"games": (1, ("",))})
    monkeypatch.setattr(Simulation, "check_recovery", lambda _: None)
    monkeypatch.setattr(run, "FAULTS_MS", 1)
    monkeypatch.setattr(faults, "LONGEST_MS", 0)
    monkeypatch.setattr(FaultInjector, "inject", FaultInjector.flip_bit)

    assert "missed a flipped bit" in first_failure(connection).failure
