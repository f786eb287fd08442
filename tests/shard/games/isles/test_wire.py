"""What goes over the wire: nothing that fog or stealth hides, and no request that can harm the shard."""

import msgpack
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from protocol import isles
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, Reader
from protocol.session import ErrorCode, ServerFrame
from protocol.view import Notice, read_operations, read_snapshot_header
from tests.support.simulated_isles import CONTENT, SimulatedIsles

FLIER = "manhawk"


def notices_in(received):
    for kind, payload in FrameSplitter(MAX_SERVER_FRAME_BYTES).feed(bytes(received)):
        if kind in (ServerFrame.SNAPSHOT, ServerFrame.VIEW):
            reader = Reader(payload)
            if kind == ServerFrame.SNAPSHOT:
                read_snapshot_header(reader)
            yield from (
                msgpack.unpackb(op.payload) for op in read_operations(reader) if isinstance(op, Notice)
            )


def test_what_another_player_does_in_the_fog_changes_no_byte(shared_redis):
    def heard_by_ada(bo_acts):
        world = SimulatedIsles(shared_redis)
        ada, bo = world.match("Ada", "Bo", size="large", undead=False, seed=4)
        ada.received.clear()
        for kind in ("recruit", "harvest"):
            if bo_acts:
                bo.give(kind)
            else:
                world.run(300)
            ada.end_turn()
            bo.end_turn()
        shown = [each for each in notices_in(ada.received) if each["type"] != "lobby"]
        return [each | {"seconds_left": 0} for each in shown], bo.view.board

    (quiet, idle_board), (busy, busy_board) = heard_by_ada(False), heard_by_ada(True)

    assert idle_board != busy_board
    assert quiet == busy
    assert [each["type"] for each in busy].count("board") == 2


def test_neither_the_seed_nor_unexplored_land_is_sent(shared_redis):
    world = SimulatedIsles(shared_redis)
    ada, bo = world.match("Ada", "Bo", size="large")
    home = next(region for region in bo.view.board.regions if region.owner == 1)
    assert world.stored().status.seed not in ada.received
    assert ada.view.match.settings.seed is None
    assert msgpack.packb(home.name) in bo.received
    assert msgpack.packb(home.name) not in ada.received


@pytest.mark.parametrize(("race", "is_seen"), [(FLIER, False), (CONTENT.playable[0], True)])
def test_a_travelling_manhawk_is_not_on_the_wire_even_without_fog(shared_redis, monkeypatch, race, is_seen):
    # So that the army is still on its way after a turn.
    monkeypatch.setitem(vars(CONTENT.map), "land_bridge", 4)
    world = SimulatedIsles(shared_redis)
    ada, bo = world.match("Ada", "Bo", start=False, fog=False, undead=False, seed=4)
    bo.do(isles.Sit(race=race))
    ada.do(isles.Start())
    slowest = max((each for each in bo.view.plan.offers if each.order.kind == "move"), key=lambda o: o.turns)
    bo.do(isles.Give(turn=1, order=slowest.order))
    ada.received.clear()
    ada.end_turn()
    bo.end_turn()

    assert [army.to for army in bo.view.board.armies if army.id == slowest.order.army] != [None]
    (board,) = (each for each in notices_in(ada.received) if each["type"] == "board")
    assert any(army["owner"] == 1 for army in board["armies"]) == is_seen


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 9)
    | st.integers(0, 2**64 - 1)
    | st.floats()
    | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)
numbers = st.none() | st.integers(0, 30) | values
orders = st.fixed_dictionaries(
    {"kind": st.sampled_from(isles.Order.model_fields["kind"].annotation.__args__)},
    optional={"army": numbers, "castle": numbers, "target": numbers, "spell": values},
)
requests = st.one_of(
    st.binary(max_size=20),
    st.fixed_dictionaries(
        {"do": st.sampled_from(["order", "undo"]), "turn": st.just(1), "order": orders}
    ).map(msgpack.packb),
    st.fixed_dictionaries(
        {"do": st.sampled_from(["say", "vote", "sit", "computer", "start", "nothing"])},
        optional=dict.fromkeys(["text", "turn_s", "race", "seat"], values),
    ).map(msgpack.packb),
)


def test_any_request_gets_an_answer_and_harms_nothing(shared_redis):
    world = SimulatedIsles(shared_redis)
    ada, _ = world.match("Ada", "Bo", turn_s=3600, fog=False)
    outcomes = set()

    @settings(
        max_examples=250,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(requests)
    def ask(payload):
        turn = ada.core._submit(isles.REQUEST, text=payload)
        ada.flush()
        world.run_until(lambda: turn.outcome is not None)
        outcomes.add(turn.outcome)

    ask()
    assert {isles.Outcome.MALFORMED, isles.Outcome.ILLEGAL} <= outcomes
    assert world.problems() == []


def test_an_unknown_verb_closes_that_connection(shared_redis):
    world = SimulatedIsles(shared_redis)
    ada, bo = world.match("Ada", "Bo")
    ada.core._submit(9)
    ada.flush()
    world.run_until(lambda: ada.core.ended)
    assert ada.core.ended.code == ErrorCode.BAD_COMMAND
    bo.give("recruit")
