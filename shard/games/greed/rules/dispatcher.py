"""Plays a tick together with the core: each of its calls runs a rule under the guard, and play goes on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import assert_never

from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo
from protocol.greed import Outcome, Verb, calls
from shard.containment import Activity, Guard
from shard.games.greed.limits import RULE_WORK
from shard.games.greed.rules.bosses import BossVoices
from shard.games.greed.rules.commands import Commands
from shard.games.greed.rules.deaths import Deaths
from shard.games.greed.rules.kills import Kills
from shard.games.greed.rules.quest_targets import QuestTargets
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Deferred, Entities, Outbox, WorkMeter
from shard.games.greed.rules.teleporters import Teleporters
from shard.games.greed.rules.triggers import Triggers
from shard.grid.throttle import Throttle
from shard.stopwatch import Cause, Stopwatch
from shard.undo import UndoLog

FAILURE_TEXT = f"That did not work: {Outcome.FAILED.reason}."
ACTIONS = {verb.value: verb.name.lower() for verb in Verb}


@dataclass
class RuleDispatcher:
    _core: GreedCore
    _guard: Guard
    _undo: UndoLog
    _throttle: Throttle
    _stopwatch: Stopwatch
    _entities: Entities
    _outbox: Outbox
    _deferred: Deferred
    _work: WorkMeter
    _commands: Commands
    _kills: Kills
    _triggers: Triggers
    _teleporters: Teleporters
    _quests: Quests
    _voices: BossVoices
    _deaths: Deaths
    _targets: QuestTargets

    def play(self) -> None:
        self._run_deferred()
        while taken := self._play_core():
            for call in taken:
                account = call.account
                self._work.units = RULE_WORK
                activity = Activity("call for account", account or "none")
                has_run = self._guard.attempt(activity, partial(self._take_call, call))
                # Each rule has a savepoint of its own, so this is only for a fault between them.
                if not has_run and isinstance(call, calls.CommandPending):
                    self._commands.fail_pending(account)
                self._run_deferred()
                # A kill is the fight's doing, and must not slow the fight.
                if not isinstance(
                    call, (calls.XpEarned, calls.UnitLost, calls.ThingLost, calls.TargetMissing)
                ):
                    self._throttle.charge(account, self._work.units)

    def _play_core(self) -> list[calls.Call]:
        self._stopwatch.switch(Cause.CORE)
        taken = self._core.play()
        self._stopwatch.switch(Cause.RULES)
        return taken

    def _take_call(self, call: calls.Call) -> None:
        if not call.account:
            return
        match call:
            # The commonest come first and capture nothing, which is quicker.
            case calls.XpEarned():
                self._kills.credit(call.account, call.xp, call.unit_id, call.unit_xp, call.enemy, 0)
            case calls.ActionDone():
                self._credit_quests(call.account, ACTIONS[call.verb])
            case calls.CommandPending():
                self._commands.run_pending(call.account)
            case calls.UnitLost(account, unit_id):
                self._kills.credit(account, 0, 0, 0, None, unit_id)
            case calls.TriggerBumped(account, trigger, direction):
                activity = Activity("trigger bumped by account", account, trigger)
                self._run_for(account, activity, lambda mech: self._triggers.bump(mech, trigger, direction))
            case calls.HomingUsed(account):
                self._run_for(account, Activity("homing of account", account), self._teleporters.send_home)
            case calls.UnitCollected(account):
                self._credit_quests(account, "collect")
            case calls.BossSpoke(account):
                self._run_for(
                    account, Activity("voice for account", account), partial(self._voices.speak, call)
                )
            case calls.ThingLost():
                self._deaths.note_loss(call)
            case calls.MechWrecked(account):
                self._run(Activity("death notice to account", account), partial(self._deaths.report, call))
            case calls.TargetMissing(account):
                activity = Activity("quest target for account", account)
                self._guard.attempt(activity, partial(self._targets.respawn_if_needed, call), self._undo)
            case _:
                assert_never(call)

    def _credit_quests(self, account: int, action: str) -> None:
        if self._quests.may_credit(account, action):
            activity = Activity(f"quest credit to {action} for account", account)
            self._run(activity, partial(self._quests.credit, account, action))

    def _run_for(self, account: int, activity: Activity, rule: Callable[[EntityInfo], None]) -> None:
        def run_if_here() -> None:
            if mech := self._entities.mech(account):
                rule(mech)

        self._run(activity, run_if_here)

    def _run_deferred(self) -> None:
        while self._deferred.due:
            self._run(*self._deferred.due.popleft())

    def _run(self, activity: Activity, rule: Callable[[], None]) -> None:
        """Its player is told if it fails."""
        if not self._guard.attempt(activity, rule, self._undo) and isinstance(activity.subject, int):
            inform = partial(self._outbox.inform, activity.subject, FAILURE_TEXT)
            self._guard.attempt(Activity("failure notice to account", activity.subject), inform, self._undo)
