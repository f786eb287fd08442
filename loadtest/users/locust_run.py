"""A run inside locust: the counts of all workers, its verdict and its exit code."""

import gc
import json
import logging
import sys
import time
import traceback
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import gevent
import gevent.socket
import locust.log
from locust import TaskSet, User
from locust.env import Environment
from locust.html import process_html_filename
from locust.runners import MasterRunner, WorkerRunner
from locust.stats import CSV_STATS_INTERVAL_SEC

from loadtest.limits import MAX_LISTED
from loadtest.users import report, summary
from loadtest.users.locust_classes import apply_mix, is_shipped, loaded_classes, settle_hosts
from loadtest.users.locust_options import read_mix, read_thresholds
from loadtest.users.locust_shape import PlannedShape
from loadtest.users.locust_stats import RequestLog, action_stats, failure_count
from loadtest.users.locust_user import GameUser
from loadtest.users.locust_web import extend_page
from loadtest.users.locust_workers import Workers
from loadtest.users.session import Recorder
from loadtest.users.stalls import Stalls
from loadtest.users.summary import Summary, WorkerStats, printable
from loadtest.users.token_file import default_folder
from protocol.common.files import read_path

log = logging.getLogger("tessera.swarm")

MONITOR_S = 0.1
CPU_WINDOW_S = 5.0
SAMPLE_S = 1.0
PROGRESS_S = 10.0


class LocustRun:
    """One for each process. A worker sends what it has counted to the master, which evaluates the run."""

    def __init__(self, environment: Environment) -> None:
        assert environment.runner is not None
        self.options: Any = environment.parsed_options
        self._requests = RequestLog(environment)
        self.recorder = Recorder(self._requests.record, self._requests.record_stall)
        self.is_ending = False
        self._environment = environment
        self._runner = environment.runner
        self._shape = PlannedShape()  # type: ignore[no-untyped-call]
        self._online_by_worker: dict[str, int] = {}
        self._workers = Workers(self._runner) if isinstance(self._runner, MasterRunner) else None
        self._is_running = self._has_warned = False
        self._html_file: Path | None = None
        self._reset()
        # Collections would walk every user's view, and stall them all, many times a minute.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        settle_hosts(environment)
        events: Any = environment.events
        events.test_start.add_listener(self._begin)
        events.test_stopping.add_listener(self._note_ending)
        events.user_error.add_listener(self.note_error)
        if isinstance(self._runner, WorkerRunner):
            events.report_to_master.add_listener(self._send_counts)
        else:
            events.worker_report.add_listener(self._take_counts)
            events.test_stop.add_listener(self._end)
            events.reset_stats.add_listener(self._reset)
            events.quitting.add_listener(self._evaluate)
            events.quit.add_listener(self._publish)
            self._follow_plan()
            gevent.spawn(self._sample)
        if environment.web_ui:
            extend_page(environment.web_ui, self._play_rows, lambda: self._report(self._summarise()))
        gevent.spawn(self._monitor)

    @property
    def accounts(self) -> Path:
        return read_path(self.options.accounts) if self.options.accounts else default_folder()

    def note_error(self, user_instance: User | TaskSet, exception: BaseException, **_: object) -> None:
        """Locust keeps only the message, which for a KeyError says next to nothing."""
        frames = traceback.extract_tb(exception.__traceback__)
        own = [each for each in frames if each.filename in (self._environment.parsed_locustfiles or ())]
        where = "".join(f" at {Path(each.filename).name}:{each.lineno}" for each in (own or frames)[-1:])
        user = user_instance.user if isinstance(user_instance, TaskSet) else user_instance
        what = f"{type(user).__name__} raised {type(exception).__name__}{where}"
        self._errors.setdefault(what, printable(f"{what}: {exception}"))

    def _follow_plan(self) -> None:
        options, environment = self.options, self._environment
        has_own_shape = environment.shape_class is not None
        has_own_users = not all(map(is_shipped, loaded_classes()))
        if options.stop_fd and "," in options.locustfile and not (has_own_users or has_own_shape):
            sys.exit("The locustfile adds no users: it needs a subclass of GreedUser, IslesUser or User")
        apply_mix(environment, read_mix(options), options.num_users if options.headless else None)
        if options.shape != "steady" or (options.headless and not has_own_shape):
            environment.shape_class = self._shape
            self._shape.runner = self._runner
        if options.headless:
            # It would announce each second's arrivals in three lines.
            logging.getLogger("locust.runners").setLevel(logging.WARNING)
            gevent.spawn(self._log_progress)
        if options.html_file:
            # Locust would write its own report, before the verdict is known.
            process_html_filename(options)
            self._html_file, options.html_file = Path(options.html_file), None
        if options.stop_fd:
            gevent.spawn(self._stop_when_asked)

    def _stop_when_asked(self) -> None:
        """`tessera swarm` closes the other end of the socket when it is interrupted."""
        gevent.socket.wait_read(self.options.stop_fd)
        self._shape.is_cancelled = True
        if web_ui := self._environment.web_ui:
            self._runner.stop()
            web_ui.stop()  # type: ignore[no-untyped-call]
        elif (shape := self._environment.shape_class) and shape is not self._shape:
            shape.tick = lambda: None  # type: ignore[method-assign]

    def _log_progress(self) -> None:
        while True:
            gevent.sleep(PROGRESS_S)
            total, counts = self._runner.stats.total, self.recorder.counts
            log.info(
                "%d users, %d requests, %d failed, p99 %d ms, longest stall %d ms, %d kills, %d trades",
                *(self._runner.user_count, total.num_requests, total.num_failures),
                *(total.get_response_time_percentile(0.99), self._requests.stalls.longest_ms),
                *(counts["kills"], counts["trades"]),
            )

    def _begin(self, **_: object) -> None:
        self.is_ending = self._has_warned = False
        self._is_running = True
        self._reset()
        if self._workers:
            self._workers.begin()

    def _reset(self) -> None:
        self._clear_counts()
        self.recorder.releases.clear()
        self._peak_online = 0
        self._peak_users: Counter[str] = Counter()
        self._samples: list[report.Sample] = []
        self._started_at = time.time()

    def _clear_counts(self) -> None:
        self.recorder.counts.clear()
        self._requests.stalls = Stalls()
        self._worker_stats = WorkerStats()
        self._errors: dict[str, str] = {}

    def _note_ending(self, **_: object) -> None:
        self.is_ending = True
        self._note_users()

    def _note_users(self) -> None:
        runner = self._runner
        self._peak_users |= Counter(
            runner.reported_user_classes_count
            if isinstance(runner, MasterRunner)
            else runner.user_classes_count
        )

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

    def _sample(self) -> None:
        while True:
            gevent.sleep(SAMPLE_S)
            if self._is_running:
                self._take_sample()

    def _take_sample(self) -> None:
        self._note_users()
        total = self._runner.stats.total
        p50, p99 = (total.get_current_response_time_percentile(share) or 0 for share in (0.5, 0.99))
        at_s, users = time.time() - self._started_at, self._runner.user_count
        self._samples.append(report.Sample(at_s, users, total.num_requests, total.num_failures, p50, p99))

    def _note_unhandled_error(self) -> None:
        if locust.log.unhandled_greenlet_exception:
            self._errors[""] = "a listener, a shape or a user's constructor raised an exception: see the log"

    def _send_counts(self, data: dict[str, Any], **_: object) -> None:
        self._note_unhandled_error()
        data["play"] = {
            "counts": dict(self.recorder.counts),
            "online": self.recorder.online,
            "releases": list(self.recorder.releases),
            "stalls": asdict(self._requests.stalls),
            "worker_stats": asdict(self._worker_stats),
            "errors": self._errors,
        }
        self._clear_counts()

    def _take_counts(self, client_id: str, data: dict[str, Any]) -> None:
        play = data["play"]
        self.recorder.counts.update(play["counts"])
        self.recorder.releases.update(play["releases"])
        self._requests.stalls.add(Stalls(**play["stalls"]))
        self._worker_stats.add(WorkerStats(**play["worker_stats"]))
        self._errors |= play["errors"]
        self._online_by_worker[client_id] = play["online"]
        self._peak_online = max(self._peak_online, sum(self._online_by_worker.values()))
        assert self._workers is not None
        self._workers.note_report(client_id, data["user_count"])

    def _end(self, **_: object) -> None:
        if self._workers:
            self._workers.finish(self.options.timeout)
        if self._is_running:
            self._take_sample()
        self._is_running = False

    def _summarise(self) -> Summary:
        stats, worker_stats, counts = self._runner.stats, self._worker_stats, self.recorder.counts
        total, stalls = action_stats(stats.total), self._requests.stalls
        checks = summary.check(total, stalls, counts, read_thresholds(self.options))
        classes = self._environment.user_classes
        if any(issubclass(each, GameUser) and self._peak_users[each.__name__] for each in classes):
            checks.insert(1, summary.check_play(counts))
        self._note_unhandled_error()
        # An exception is often the cause of the other breaches.
        breaches = [
            *list(self._errors.values())[:MAX_LISTED],
            *(each.breach for each in checks if each.breach),
        ]
        if self._workers and self._workers.unfinished and not self._is_running:
            breaches.append("a worker never sent its last results")
        cpu_s, user_s = worker_stats.cpu_s, worker_stats.user_s
        return Summary(
            peak_online=self._peak_online,
            users=dict(sorted(self._peak_users.items())),
            total=total,
            actions=[action_stats(stats.entries[key]) for key in sorted(stats.entries)],
            failures=[failure_count(each) for each in stats.errors.values()],
            play=summary.play_rows(counts),
            longest_stall_ms=round(stalls.longest_ms),
            stalled_user_s=round(stalls.total_s),
            server_releases=[printable(each) for each in sorted(self.recorder.releases)[:MAX_LISTED]],
            load_cpu_us_per_user_s=round(1e6 * cpu_s / user_s) if user_s else None,
            saturation=worker_stats.warning(),
            checks=checks,
            breaches=breaches,
        )

    def _evaluate(self, **_: object) -> None:
        self._runner.stop()
        if self._is_running and self._runner.user_count:
            # A signal came while the users were leaving, so their last actions are unknown.
            self._errors["cut short"] = "the run was cut short before its users had finished"
        self._is_running = False
        if self.options.csv_prefix:
            # Locust rewrites its tables at this interval, and not at the end.
            gevent.sleep(CSV_STATS_INTERVAL_SEC + MONITOR_S)
        self._summary = self._summarise()
        self._environment.process_exit_code = (
            1 if self._summary.breaches else self._environment.process_exit_code or 0
        )

    def _publish(self, exit_code: int, **_: object) -> None:
        result = self._summary
        if exit_code and not result.breaches:
            result.breaches.append(f"the locustfile set the exit code to {exit_code}")
        if self._html_file:
            self._write(self._html_file, self._report(result))
        if self.options.summary:
            self._write(Path(self.options.summary), json.dumps(asdict(result)))
        logging.getLogger("locust.stats_logger").info(summary.describe(result))
        if result.breaches and not exit_code:
            sys.exit(1)

    def _write(self, path: Path, text: str) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        except OSError as error:
            self._summary.breaches.append(f"cannot write {path}: {error.strerror}")

    def _play_rows(self) -> dict[str, object]:
        rows: dict[str, object] = {}
        if warning := self._worker_stats.warning():
            rows[f"WARNING: {warning}"] = ""
        rows["longest stall, ms"] = round(self._requests.stalls.longest_ms)
        counts = summary.play_rows(self.recorder.counts)
        return rows | {summary.LABELS.get(key, key): count for key, count in counts.items()}

    def _report(self, result: Summary) -> str:
        shape = self._environment.shape_class
        setup = report.Setup(
            host=printable(self._environment.host or ""),
            shape=self.options.shape if shape in (None, self._shape) else type(shape).__name__,
            think=self.options.think,
            started_at=self._started_at,
        )
        return report.render(result, setup, self._samples, is_running=self._is_running)
