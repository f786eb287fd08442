"""Requests and stalls, as they enter and leave locust's statistics."""

import functools
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import gevent
from locust.clients import HttpSession
from locust.contrib.fasthttp import FastHttpSession
from locust.env import Environment
from locust.stats import StatsEntry, StatsError, bucket_response_time

from loadtest.users.locust_options import read_thresholds
from loadtest.users.stalls import Stalls, StallTimer
from loadtest.users.summary import ActionStats, FailureCount, printable

# It marks the requests whose sessions time their own stalls.
_OUR_CONTEXT: dict[str, object] = {}


class RequestLog:
    """One for each process."""

    def __init__(self, environment: Environment) -> None:
        self.stalls = Stalls()
        self._environment = environment
        events: Any = environment.events
        self._fire = events.request.fire
        self._timers: WeakKeyDictionary[object, StallTimer] = WeakKeyDictionary()
        events.request.add_listener(self._time_plain_request)
        for client in HttpSession, FastHttpSession:
            client.request = self._noting_hangs(client.request)  # type: ignore[method-assign]

    def record(self, transport: str, action: str, ms: float | None, size: int, failure: str | None) -> None:
        self._fire(
            request_type=transport,
            name=action,
            response_time=ms,
            response_length=size,
            exception=failure,
            context=_OUR_CONTEXT,
        )

    def record_stall(self, stall: Stalls, transport: str, action: str, omitted_ms: list[float]) -> None:
        self.stalls.add(stall)
        if not omitted_ms:
            return
        stats = self._environment.stats
        own = stats.entries.get((action, transport))
        # Locust cannot print or send a row without requests.
        for entry in [stats.total, own] if own and own.num_requests else [stats.total]:
            for ms in omitted_ms:
                entry.response_times[bucket_response_time(ms)] += 1
            entry.total_response_time += round(sum(omitted_ms))
            entry.max_response_time = max(entry.max_response_time, round(omitted_ms[0]))
            # Locust takes its samples to be the requests less these, so counts and ratios stay true.
            entry.num_none_requests -= len(omitted_ms)

    def _time_plain_request(
        self, request_type: str, name: str, response_time: float | None, context: object = None, **_: object
    ) -> None:
        if context is not _OUR_CONTEXT and response_time is not None:
            timer = self._timers.setdefault(gevent.getcurrent(), StallTimer(self.record_stall))
            timer.start(request_type, name, time.monotonic() - response_time / 1000)
            timer.stop()

    def _noting_hangs(self, request: Callable[..., Any]) -> Any:
        """Locust forgets an HTTP request that is under way when its user is stopped."""

        @functools.wraps(request)
        def timed(client: object, method: str, url: str, *more: Any, **options: Any) -> Any:
            started = time.monotonic()
            try:
                return request(client, method, url, *more, **options)
            except gevent.GreenletExit:
                ms = 1000 * (time.monotonic() - started)
                if ms > read_thresholds(self._environment.parsed_options).max_stall_ms:
                    name = options.get("name") or url
                    self.record(method, name, ms, 0, "no answer by the time that its user was stopped")
                    self._time_plain_request(method, name, ms)
                raise

        return timed


def action_stats(entry: StatsEntry) -> ActionStats:
    p50, p95, p99 = (round(entry.get_response_time_percentile(share)) for share in (0.5, 0.95, 0.99))
    names = printable(entry.method or ""), printable(entry.name)
    longest = round(entry.max_response_time)
    return ActionStats(*names, entry.num_requests, entry.num_failures, p50, p95, p99, longest)


def failure_count(error: StatsError) -> FailureCount:
    reason = StatsError.parse_error(error.error)
    return FailureCount(printable(error.method), printable(error.name), printable(reason), error.occurrences)
