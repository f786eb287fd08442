"""A run inside locust: its options, its shape, the counts of all workers, and its exit code."""

import argparse
import gc
import json
import logging
import math
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gevent
import gevent.socket
from flask import Response, request
from locust import LoadTestShape
from locust.env import Environment
from locust.runners import STATE_MISSING, STATE_RUNNING, STATE_SPAWNING, MasterRunner, WorkerRunner
from locust.stats import StatsEntry, StatsError
from locust.web import WebUI

from loadtest.limits import MAX_THINK
from loadtest.users import plan, summary
from loadtest.users.session import Recorder
from loadtest.users.summary import ActionStats, FailureCount, Summary, WorkerStats
from loadtest.users.token_file import default_folder
from protocol.common.files import read_path

log = logging.getLogger("tessera.swarm")

MONITOR_S = 0.1
CPU_WINDOW_S = 5.0
PROGRESS_S = 10.0
# Beyond the time that users may need to finish an action and to log out.
LAST_REPORT_S = 20.0


def _checked(parse: Callable[[str], object]) -> Callable[[str], str]:
    """The option stays text, which locust can send to workers and show in its form."""

    def check(text: str) -> str:
        try:
            parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        return text

    return check


def add_options(parser: Any) -> None:
    parser.set_defaults(
        host=plan.DEFAULT_URL,
        num_users=plan.DEFAULT_USERS,
        spawn_rate=plan.DEFAULT_SPAWN_RATE,
        web_host="127.0.0.1",
        master_bind_host="127.0.0.1",
    )
    limits = plan.Thresholds()
    for flag, kind, default, meaning, is_in_form in (
        ("--mix", _checked(plan.parse_mix), plan.DEFAULT_MIX, "The kinds of user, with weights", False),
        ("--think", float, 1.0, f"Multiplies all think times, by at most {MAX_THINK:g}", True),
        ("--timeout", float, plan.DEFAULT_TIMEOUT_S, "Seconds after which an action fails", True),
        ("--max-failure-ratio", float, limits.max_failure_ratio, "From 0 to 1", False),
        ("--max-p95-ms", float, limits.max_p95_ms, "Of all actions together", False),
        ("--max-p99-ms", float, limits.max_p99_ms, "Of all actions together", False),
        ("--require", _checked(plan.parse_required), "", f"Any of {','.join(plan.REQUIRABLE_COUNTS)}", False),
        ("--accounts", str, "", "The folder of saved tokens", False),
        ("--summary", str, "", "Write the result to this file, as JSON", False),
        ("--stop-fd", int, 0, argparse.SUPPRESS, False),
    ):
        parser.add_argument(flag, type=kind, default=default, help=meaning, include_in_web_ui=is_in_form)
    parser.add_argument("--shape", choices=plan.SHAPES, default="steady", include_in_web_ui=False)


class PlannedShape(LoadTestShape):
    """Asks for one second's change at a time, since a master heeds nothing else until a change is made."""

    use_common_options = True
    is_cancelled = False
    _level = _ticked_s = 0.0

    def reset_time(self) -> None:
        self.start_time = time.perf_counter()
        self._level, self._ticked_s = 0.0, -1.0

    def tick(self) -> tuple[int, float] | None:
        assert self.runner is not None
        options: Any = self.runner.environment.parsed_options
        crowd = options.shape, options.num_users, options.spawn_rate
        now_s = time.perf_counter() - self.start_time
        wanted = plan.users_at(*crowd, options.run_time or plan.default_length_s(*crowd), now_s)
        if wanted is None or self.is_cancelled:
            if options.headless:
                options.run_time = None  # Or locust would now announce it, and start its own timer.
            return None
        users, rate = wanted
        most = rate * min(now_s - self._ticked_s, 2)
        self._level = max(self._level - most, min(self._level + most, users))
        self._ticked_s = now_s
        return math.ceil(self._level), math.ceil(2 * rate) + 1


class LocustRun:
    """One for each process. A worker sends what it has counted to the master, which evaluates the run."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner is not None
        self.options: Any = environment.parsed_options
        self.recorder = Recorder(self._record)
        self.is_ending = False
        self._environment = environment
        self._runner = environment.runner
        self._shape = PlannedShape()  # type: ignore[no-untyped-call]
        self._worker_stats = WorkerStats()
        self._online_by_worker: dict[str, int] = {}
        self._busy_workers: set[str] = set()
        self._peak_online = 0
        self._has_warned = False
        # Collections would walk every user's view, and stall them all, many times a minute.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        events: Any = environment.events
        events.test_start.add_listener(self._begin)
        events.test_stopping.add_listener(self._note_ending)
        if isinstance(self._runner, WorkerRunner):
            events.report_to_master.add_listener(self._send_counts)
        else:
            events.worker_report.add_listener(self._take_counts)
            events.test_stop.add_listener(self._await_workers)
            events.reset_stats.add_listener(self._reset)
            events.quitting.add_listener(self._evaluate)
            events.quit.add_listener(self._print_summary)
            self._follow_plan()
        if environment.web_ui:
            self._add_play_tab(environment.web_ui)
        gevent.spawn(self._monitor)

    @property
    def accounts(self) -> Path:
        return read_path(self.options.accounts) if self.options.accounts else default_folder()

    def _follow_plan(self) -> None:
        options, environment = self.options, self._environment
        mix = plan.parse_mix(options.mix)
        for user_class in environment.user_classes:
            user_class.weight = mix[user_class.__name__.lower()]
        environment.user_classes[:] = [each for each in environment.user_classes if each.weight]
        if options.headless or options.shape != "steady":
            environment.shape_class = self._shape
            self._shape.runner = self._runner
        if options.headless:
            # It would announce each second's arrivals in three lines.
            logging.getLogger("locust.runners").setLevel(logging.WARNING)
            gevent.spawn(self._log_progress)
        if options.stop_fd:
            gevent.spawn(self._stop_when_asked)

    def _stop_when_asked(self) -> None:
        """`tessera swarm` closes the other end of the socket when it is interrupted."""
        gevent.socket.wait_read(self.options.stop_fd)
        self._shape.is_cancelled = True
        if web_ui := self._environment.web_ui:
            self._runner.stop()
            web_ui.stop()  # type: ignore[no-untyped-call]

    def _log_progress(self) -> None:
        while True:
            gevent.sleep(PROGRESS_S)
            total, counts = self._runner.stats.total, self.recorder.counts
            log.info(
                "%d users, %d requests, %d failed, p99 %d ms, %d kills, %d trades",
                *(self._runner.user_count, total.num_requests, total.num_failures),
                *(total.get_response_time_percentile(0.99), counts["kills"], counts["trades"]),
            )

    def _record(self, transport: str, action: str, ms: float | None, size: int, failure: str | None) -> None:
        self._environment.events.request.fire(  # type: ignore[no-untyped-call]
            request_type=transport,
            name=action,
            response_time=ms,
            response_length=size,
            exception=failure,
            context={},
        )

    def _begin(self, **_: object) -> None:
        self.is_ending = self._has_warned = False
        self._reset()

    def _reset(self) -> None:
        self.recorder.counts.clear()
        self._worker_stats, self._peak_online = WorkerStats(), 0

    def _note_ending(self, **_: object) -> None:
        self.is_ending = True

    def _monitor(self) -> None:
        """Measure this process's own saturation: its CPU, and how late a timer runs."""
        window_at = last_at = time.monotonic()
        window_cpu_s = last_cpu_s = time.process_time()
        while True:
            gevent.sleep(MONITOR_S)
            now, cpu_s, stats = time.monotonic(), time.process_time(), self._worker_stats
            if self._runner.user_greenlets:
                stats.cpu_s += cpu_s - last_cpu_s
                stats.user_s += self.recorder.online * (now - last_at)
                stats.timers += 1
                stats.late_timers += now - last_at - MONITOR_S > summary.LATE_S
            self._peak_online = max(self._peak_online, self.recorder.online)
            if now - window_at >= CPU_WINDOW_S:
                stats.busiest_share = max(stats.busiest_share, (cpu_s - window_cpu_s) / (now - window_at))
                window_at, window_cpu_s = now, cpu_s
                if not (self._has_warned or isinstance(self._runner, WorkerRunner)) and stats.warning():
                    self._has_warned = True
                    log.warning("The load generator is saturated: the times include its own delays")
            last_at, last_cpu_s = now, cpu_s

    def _send_counts(self, data: dict[str, Any], **_: object) -> None:
        data["play"] = dict(self.recorder.counts), asdict(self._worker_stats), self.recorder.online
        self.recorder.counts.clear()
        self._worker_stats = WorkerStats()

    def _take_counts(self, client_id: str, data: dict[str, Any]) -> None:
        counts, worker_stats, self._online_by_worker[client_id] = data["play"]
        self.recorder.counts.update(counts)
        self._worker_stats.add(WorkerStats(**worker_stats))
        self._peak_online = max(self._peak_online, sum(self._online_by_worker.values()))
        if data["user_count"]:
            self._busy_workers.add(client_id)
        else:
            self._busy_workers.discard(client_id)

    def _await_workers(self, **_: object) -> None:
        """Locust gives workers half a second to finish, and so would lose their last failures."""
        runner = self._runner
        if not isinstance(runner, MasterRunner):
            return
        self._busy_workers.update(each.id for each in runner.clients.values() if each.state != STATE_MISSING)
        if any(each.state in (STATE_SPAWNING, STATE_RUNNING) for each in runner.clients.values()):
            runner.send_message("stop")
        deadline = time.monotonic() + 2 * self.options.timeout + LAST_REPORT_S
        while self._busy_workers and time.monotonic() < deadline:
            gevent.sleep(MONITOR_S)

    def _evaluate(self, **_: object) -> None:
        self._runner.stop()
        options, stats, worker_stats = self.options, self._runner.stats, self._worker_stats
        cpu_s, user_s = worker_stats.cpu_s, worker_stats.user_s
        self._summary = result = Summary(
            peak_online=self._peak_online,
            total=_action_stats(stats.total),
            actions=[_action_stats(stats.entries[key]) for key in sorted(stats.entries)],
            failures=[
                FailureCount(each.method, each.name, StatsError.parse_error(each.error), each.occurrences)
                for each in stats.errors.values()
            ],
            play=summary.play_rows(self.recorder.counts),
            load_cpu_us_per_user_s=round(1e6 * cpu_s / user_s) if user_s else None,
            saturation=worker_stats.warning(),
        )
        required = plan.parse_required(options.require)
        limits = plan.Thresholds(options.max_failure_ratio, options.max_p95_ms, options.max_p99_ms, required)
        result.breaches = summary.find_breaches(result.total, self.recorder.counts, limits)
        result.breaches += [
            f"a user raised an exception: {each['msg']}" for each in self._runner.exceptions.values()
        ]
        if self._busy_workers:
            result.breaches.append("a worker never sent its last results")
        self._environment.process_exit_code = 1 if result.breaches else 0
        if options.summary:
            Path(options.summary).write_text(json.dumps(asdict(result)), "utf-8")

    def _print_summary(self, **_: object) -> None:
        logging.getLogger("locust.stats_logger").info(summary.describe(self._summary))

    def _add_play_tab(self, web_ui: WebUI) -> None:
        columns = [{"key": "what", "title": "What"}, {"key": "count", "title": "Count"}]
        web_ui.template_args["extended_tabs"] = [{"key": "play", "title": "Play"}]
        web_ui.template_args["extended_tables"] = [{"key": "play", "structure": columns}]

        def add_rows(response: Response) -> Response:
            if request.path.endswith("/stats/requests") and response.is_json:
                rows = [
                    {"what": summary.LABELS.get(key, key), "count": count}
                    for key, count in summary.play_rows(self.recorder.counts).items()
                ]
                if warning := self._worker_stats.warning():
                    rows.insert(0, {"what": f"WARNING: {warning}", "count": ""})
                extra = {"extended_stats": [{"key": "play", "data": rows}]}
                response.set_data(json.dumps(response.get_json() | extra))
            return response

        assert web_ui.app is not None
        web_ui.app.after_request(add_rows)


def _action_stats(entry: StatsEntry) -> ActionStats:
    percentiles = (entry.get_response_time_percentile(share) for share in (0.5, 0.95, 0.99))
    return ActionStats(entry.method, entry.name, entry.num_requests, entry.num_failures, *percentiles)
