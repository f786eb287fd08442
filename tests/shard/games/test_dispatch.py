"""Every verb, effect and order has a branch of its own. mypy checks those that end in `assert_never`."""

import re
from enum import IntEnum
from pathlib import Path
from typing import get_args

import pytest

from core_ext.greed import core
from loadtest.batches import routed
from protocol import isles
from protocol.greed import REASONS, Order, Outcome, Verb, calls
from protocol.greed.effects import Effect
from protocol.packing import varint
from shard.games.greed.content import load_content
from shard.games.greed.content.schema.encounters import Trigger
from shard.games.greed.content.schema.story import QuestAction
from shard.games.greed.game import Greed
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.games.isles.rules import orders
from tests.support.greed.items import ItemHarness

ROOT = Path(__file__).parents[3]


def code_of(pattern):
    """Without the lists of what is imported."""
    text = "".join(path.read_text("utf-8") for path in sorted(ROOT.glob(pattern)))
    return re.sub(r"^from \S+ c?import (\([^)]*\)|.*)", "", text, flags=re.MULTILINE)


def outcome_of(harness, verb, count):
    command = b"".join(map(varint, (harness["A"].last_command + 1, verb, *[0] * count)))
    assert harness.send(routed(harness.players["A"].route, command)) == []
    harness.tick_unheard(5)
    return harness["A"].last_outcomes & 0xFF


def test_each_verb_has_a_rule_and_each_refusal_a_reason():
    assert REASONS.keys() == {each for each in Outcome if each >= Outcome.QUEUE_FULL}
    game = Greed(WorldPlan(seed=1, terrain="open", size=256), load_content(), 100)
    assert game.commands.handlers.keys() == {verb for verb in Verb if verb.is_scripted}
    harness = ItemHarness("A.")
    for verb in (verb for verb in Verb if not verb.is_scripted):
        assert outcome_of(harness, verb, len(verb.arguments)) != Outcome.FAILED, verb


def test_a_core_verb_without_a_branch_is_refused(monkeypatch):
    """As when the core has not been built since the verb was declared."""
    added = IntEnum("Verb", {"DANCE": 31}).DANCE
    vars(added).update(vars(Verb.GIVE) | vars(added))
    monkeypatch.setattr(core, "Verb", [*Verb, added])
    assert outcome_of(ItemHarness("A."), added, 2) == Outcome.FAILED


def test_a_blow_of_an_unknown_effect_is_refused():
    harness = ItemHarness("A.")
    blow = dict.fromkeys(("attacker", "army", "account", "damage", "order", "goal", "x", "y"), 0)
    with pytest.raises(ValueError, match="no blow has the effect 99"):
        harness.core.apply_blow(blow | {"victim": harness.ids["A"], "effect": 99, "item": None})


def test_the_core_acts_on_every_effect_order_and_blow_and_makes_every_call():
    code = code_of("core_ext/greed/*.pyx") + code_of("core_ext/greed/units.pxd")
    header = code_of("core_ext/greed/state.pxd")
    assert [each for each in Effect if not re.search(rf"\bEFFECT_{each.name}\b", code)] == []
    assert [
        each for each in Order if f"ORDER_{each.name}" not in code_of("core_ext/greed/behaviour.pyx")
    ] == []
    blows = re.findall(r"\bBLOW_\w+", header)
    assert set(blows) == set(re.findall(r"effect == (BLOW_\w+)", code_of("core_ext/greed/combat.pyx")))
    made = {name.title().replace("_", "") for name in re.findall(r"\bcall_(\w+)\(\s*&game.calls", code)}
    assert made == {call.__name__ for call in get_args(calls.Call)}


def test_every_call_trigger_and_deed_is_named_by_a_rule():
    rules = code_of("shard/games/greed/rules/**/*.py")
    by_verb = re.findall(r"call_action_done\(.*VERB_(\w+)", code_of("core_ext/greed/*.pyx"))
    words = {*get_args(Trigger.model_fields["effect"].annotation), *get_args(QuestAction)}
    assert {word for word in words if f'"{word}"' not in rules} <= {verb.lower() for verb in by_verb}
    assert [call for call in get_args(calls.Call) if f"case calls.{call.__name__}(" not in rules] == []


def test_every_kind_of_order_in_isles_has_terms_and_a_phase():
    kinds = set(get_args(isles.basics.OrderKind))
    assert {"spell", *orders._CASTLE_ORDERS, *orders._ARMY_ORDERS} == kinds
    assert (
        set(re.findall(r'tasks(?:_of)?\((?:turn, )?"(\w+)"\)', code_of("shard/games/isles/rules/*.py")))
        == kinds
    )
