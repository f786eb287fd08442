"""Logs the shards that a gateway cannot reach, without a line for every try."""

import logging

from gateway.limits import WARNING_INTERVAL_MS
from store.client.clock import Clock
from store.world.ownership import ShardAddress

log = logging.getLogger(__name__)


def describe_fault(target: ShardAddress, fault: str) -> str:
    return f"cannot reach {target.shard_id} at {target.address}: {fault}"


class LinkFaults:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._warned_ms: dict[str, float] = {}

    def note_fault(self, target: ShardAddress, fault: str) -> None:
        now_ms = self._clock.now_ms()
        self._warned_ms = {
            shard: at_ms for shard, at_ms in self._warned_ms.items() if now_ms - at_ms < WARNING_INTERVAL_MS
        }
        if target.shard_id not in self._warned_ms:
            self._warned_ms[target.shard_id] = now_ms
            log.warning("%s", describe_fault(target, fault))

    def note_answer(self, target: ShardAddress) -> None:
        if self._warned_ms.pop(target.shard_id, None) is not None:
            log.info("reached %s at %s again", target.shard_id, target.address)
