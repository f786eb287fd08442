"""A rule that raises costs its own command or message, and leaves nothing half done."""

import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Chat, Info
from shard.games.greed.rules.chat import Chats
from shard.games.greed.rules.commands import Commands
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.rankings import Rankings
from shard.games.greed.rules.services import Entities, Outbox, ProgressStore
from shard.games.greed.worldgen.land import ChunkPlan
from shard.grid import chunk_loader
from shard.grid.handoff import Handoff
from shard.limits import REOPENING_TICKS
from shard.rate_limits import RateLimiter
from store.accounts import rankings
from tests.support.greed.maps import Hostile, Mech
from tests.support.planted_bugs import PLANTED, bug_at_return, plant
from tests.support.simulated_world import TICK_MS, Prop

DONE, FAILED = Outcome.DONE, Outcome.FAILED
# These change with any command, or with time.
COMMAND_FIELDS = ("last_command", "last_outcomes", "shield_until")


@pytest.fixture(autouse=True)
def _no_rate_limits(monkeypatch):
    monkeypatch.setattr(RateLimiter, "take", lambda *_: True)


def state_of(world):
    """Saved, or shown to anyone."""
    truth = world.saved_entities()
    return (
        {
            key: {name: each[name] for name in each if name not in COMMAND_FIELDS}
            for key, each in truth.items()
        },
        world.redis.hgetall(world.key("ledger")),
        world.redis.llen(world.key("reports")),
        [
            (len(player.client.notices), player.things, player.view.me.credits)
            for player in world.players.values()
        ],
    )


def fail_at_every_step(world, name, action, *arguments):
    """Repeat a command with a bug ever later in it, until it gets through. Returns where the bugs were."""
    guard, places = world.game_of(name).guard, []
    before, player = state_of(world), world.players[name]
    for number in range(1000):
        with bug_at_return(
            number, lambda: guard.current and guard.current.kind.endswith("by account")
        ) as hit:
            (turn,) = player.send(getattr(player.client, action)(*arguments))
            world.run_until(lambda turn=turn: turn.outcome is not None, step_ms=1)
        if not hit:
            assert turn.outcome == DONE
            world.settle()
            return places
        places += hit
        world.run(2 * TICK_MS)
        assert (turn.outcome, state_of(world)) == (FAILED, before), hit
    raise AssertionError("the command never got through")


def test_a_trade_that_fails_at_any_step_can_be_finished_afterwards(town, rule_failures):
    world = town("AB", A=Mech(on="village"), B=Mech(on="village"))
    (kit,) = world.give("A", "kit")
    fail_at_every_step(world, "A", "trade", world.ids["B"])
    fail_at_every_step(world, "B", "trade", world.ids["A"])
    fail_at_every_step(world, "A", "offer", kit)
    fail_at_every_step(world, "B", "offer_credits", 300)
    revision = world.players["A"].view.trade.revision
    assert revision == 2
    fail_at_every_step(world, "A", "confirm_trade", revision)
    assert "Trades.end" in fail_at_every_step(world, "B", "confirm_trade", revision)
    assert (world.holder_of(kit).id, world["A"].credits, world["B"].credits) == (world.ids["B"], 1300, 700)
    assert [player.pauses for player in world.players.values()] == [0, 0]


def test_a_purchase_a_line_and_a_quests_reward_fail_whole_at_any_step(town, rule_failures):
    world = town(".c. pA. Bs.", p=Prop("elder"), c=Prop("chest"), s=Prop("store"))
    view = world.players["A"].view
    world.play("s")
    assert "Shops._show" in fail_at_every_step(world, "A", "buy", world.ids["s"], view.shop.wares[0].thing)
    world.do("A", "say", "ahem")  # It fills the caches, after which each try takes the same steps.
    assert "Chats.hear" in fail_at_every_step(world, "A", "say", "hello")
    assert [line.text for line in world.players["B"].heard(Chat)] == ["ahem", "hello"]
    world.play("nw")
    for choice in ("Quest: Errand", "I'll do it."):
        world.do("A", "answer", view.dialogue.choices.index(choice))
    assert "Quests._finish" in fail_at_every_step(world, "A", "answer", 0)
    assert (view.quests.finished, world["A"].credits) == (["Errand"], 1000 - 30 + 70 + 70)


def test_a_broken_command_is_refused_again_and_again_and_its_traceback_is_logged_once(
    town, monkeypatch, rule_failures
):
    world = town("A. B.........")
    plant(monkeypatch, Chats, "hear", after=True)
    incarnations, culprit = world.incarnations(), world.players["A"]
    turns = culprit.send(*(culprit.client.say("hi") for _ in range(4)))
    assert world.play("eeee", "B") == [Outcome.MOVED] * 4
    assert [turn.outcome for turn in turns] == [FAILED] * 4
    assert world.play("e") == [Outcome.MOVED]
    assert (world.incarnations(), world.players["B"].heard(Chat)) == (incarnations, [])
    (record,) = rule_failures()
    assert (record.getMessage(), str(record.exc_info[1])) == ("SAY by account 1 has failed", PLANTED)


def test_a_fault_in_the_dispatcher_itself_refuses_the_command(town, monkeypatch, rule_failures):
    world = town("A.")
    plant(monkeypatch, Commands, "run_pending")
    assert (world.do("A", "say", "hi"), world.play("e")) == (FAILED, [Outcome.MOVED])


def test_a_whisper_that_cannot_be_delivered_is_dropped_and_the_message_behind_it_is_not(
    town, monkeypatch, rule_failures
):
    world = town("A|B")
    plant(monkeypatch, Chats, "deliver", when=lambda _, mech, notice: b"boom" in notice, after=True)
    assert [world.do("A", "whisper", "player-B", text) for text in ("boom", "fine")] == [DONE] * 2
    assert [line.text for line in world.players["B"].heard(Chat)] == ["fine"]
    assert (len(rule_failures()), world.audit().problems) == (1, [])


def test_a_chest_that_fails_after_its_ambush_stays_shut_and_says_so(town, monkeypatch, rule_failures):
    world = town("Ac", c=Prop("trap"))
    before = state_of(world)[:2]
    with monkeypatch.context() as patch:
        plant(patch, Quests, "save_and_show", after=True)
        assert world.play("e") == [Outcome.TRIGGERED]
    assert state_of(world)[:2] == before
    assert [info.text[:17] for info in world.players["A"].heard(Info)[1:]] == ["That did not work"]
    world.play("e")
    assert [thing.item for thing in world.players["A"].things] == ["kit"]


def test_credit_for_a_kill_that_fails_is_quarantined_as_a_player_message(town, monkeypatch, rule_failures):
    world = town("Ah", h=Hostile("frail", "feather"))
    plant(monkeypatch, Quests, "credit", after=True)
    plant(monkeypatch, Rankings, "update", after=True)
    world.play("eee")
    assert world.players["A"].view.me.xp == 0
    (item,) = world.reader.quarantined()
    assert PLANTED in item.reason
    assert [problem.kind for problem in world.audit().problems] == ["set_aside"]


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (Quests, "on_attach"),
        (Outbox, "send_pending"),
        (Rankings, "update"),
        (ProgressStore, "load"),
        (Entities, "mech"),
    ],
)
def test_a_player_comes_and_goes_whole_though_an_initial_notice_or_a_logout_fails(
    town, monkeypatch, rule_failures, owner, name
):
    world = town("A.")
    (kit,) = world.give("A", "kit")
    plant(monkeypatch, owner, name, after=True)
    world.players["A"].quit()
    world.run_until(lambda: world.ids["A"] not in world.saved_entities(), step_ms=TICK_MS)
    world.log_in_again("A")
    assert world.play("e") == [Outcome.MOVED]
    assert world.holder_of(kit).id == world.ids["A"]
    assert rule_failures()


def test_a_logout_that_fails_after_taking_the_mech_out_is_tried_again(town, monkeypatch, rule_failures):
    world = town("AB")
    with monkeypatch.context() as patch:
        plant(patch, Handoff, "log_out", after=True)
        world.players["A"].quit()
        world.run(5 * TICK_MS)
        assert world.ids["A"] in world.saved_entities()
        world.assert_views_match_store()
    world.run_until(lambda: world.ids["A"] not in world.saved_entities(), 6000, 5 * TICK_MS)


def test_a_wreck_respawns_at_the_start_if_no_village_can_be_found(town, monkeypatch, rule_failures):
    world = town("A..h", h=Hostile("walker", "hammer", level=30))
    plant(monkeypatch, world.land, "nearest_village")
    for _ in range(30):
        if not rule_failures():
            world.play(".")
    world.settle()
    assert (world["A"].deaths, world["A"].hp) == (1, world["A"].max_hp)


def test_an_arrival_that_fails_is_quarantined_whole(town, monkeypatch, rule_failures):
    world = town("A|. .|B")
    plant(monkeypatch, Handoff, "arrive", after=True)
    world.players["A"].press("e")
    world.run(10 * TICK_MS)
    del world.players["A"]
    assert world.play("e", "B") == [Outcome.MOVED]
    (item,) = world.reader.quarantined()
    assert (item.kind, item.account, item.is_intact) == ("message", 1, True)
    assert b"player-A" in item.data[0]
    assert world.games["shard-2"].core.position_of(1) is None


@pytest.mark.parametrize("stage", ["answer", "callback"])
def test_a_failure_after_a_stores_reply_costs_only_that_reply(town, monkeypatch, rule_failures, stage):
    world = town("A.")
    if stage == "answer":
        plant(monkeypatch, rankings.Ranking, "__new__")
    else:
        plant(
            monkeypatch,
            Outbox,
            "notify",
            when=lambda _, __, notice: not isinstance(notice, Info),
            after=True,
        )
    assert world.do("A", "ask_leaderboard") == DONE
    assert world.play("e") == [Outcome.MOVED]
    assert (world.players["A"].view.leaderboard, len(rule_failures())) == (None, 1)


def test_land_that_cannot_be_generated_is_solid_until_it_is_loaded_again(town, monkeypatch, rule_failures):
    with monkeypatch.context() as patch:
        blueprints_of = ChunkPlan.blueprints

        def add_a_bad_blueprint(plan, content):
            return list(blueprints_of(plan, content)) + [(0, {"kind": 3, "post": 1})] * bool(plan.triggers)

        patch.setattr(ChunkPlan, "blueprints", add_a_bad_blueprint)
        world = town("." * 27 + "A", ground="grass")
        world.land.map.pieces["c"] = (170, 100, Prop("chest"))
        assert world.play("e" * 33)[-2:] == [Outcome.MOVED, Outcome.BLOCKED]
    assert (len(world.saved_entities()), len(rule_failures())) == (1, 1)
    world.restart("shard-1")
    world.settle()
    assert world.play("e") == [Outcome.MOVED]
    world.restart("shard-1")
    world.settle()
    assert [each["trigger"] for each in world.saved_entities().values() if each["trigger"]] == ["chest"]


def test_a_zone_that_cannot_be_opened_waits_untouched_while_others_play(town, monkeypatch, rule_failures):
    world = town("A" + "." * 60 + "|" + "." * 60 + "B", {"0,0": "shard-1", "1,0": "shard-1"})
    stuck = world.players.pop("A")
    with monkeypatch.context() as patch:
        plant(patch, chunk_loader, "recover", when=lambda _, zone, *__: zone == "0,0", after=True)
        world.restart("shard-1")
        assert world.play("e", "B") == [Outcome.MOVED]
        assert world.games["shard-1"].core.position_of(1) is None
        (turn,) = stuck.press("e")
    world.run_until(lambda: turn.outcome == Outcome.MOVED, (REOPENING_TICKS + 50) * TICK_MS, TICK_MS)
    assert (len(world.saved_entities()), len(rule_failures())) == (2, 1)


def test_damaged_names_of_zones_stop_nobody(town):
    world = town("A.|.B")
    names = [b"zzz", b"\xff,0", b"999,999", b"0,00", b"", b"-1,0"]
    world.redis.sadd(world.key("called"), *names)
    world.redis.zadd(world.key("alarms"), {name + b"1": 1 for name in names})
    world.redis.hset(world.key("moves"), "0,0", b"\xff")
    world.run(10 * TICK_MS)
    assert [world.play("e"), world.play("e", "B")] == [[Outcome.MOVED]] * 2
