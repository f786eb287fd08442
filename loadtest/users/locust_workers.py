"""The master's account of which workers still owe it results."""

import time

import gevent
from locust.runners import STATE_MISSING, STATE_RUNNING, STATE_SPAWNING, MasterRunner

POLL_S = 0.1
# Beyond the time that users may need to finish an action and to log out.
LAST_REPORT_S = 20.0


class Workers:
    """Locust gives them half a second to finish, and forgets one that dies, with its failures and stalls."""

    def __init__(self, runner: MasterRunner) -> None:
        self.unfinished: set[str] = set()
        self._runner = runner
        self._is_ending = False

    def begin(self) -> None:
        self.unfinished, self._is_ending = {each.id for each in self._runner.clients.ready}, False

    def note_report(self, worker: str, users: int) -> None:
        if users:
            self.unfinished.add(worker)
        elif self._is_ending:
            self.unfinished.discard(worker)

    def finish(self, action_timeout_s: float) -> None:
        workers = list(self._runner.clients.values())
        self._is_ending = True
        self.unfinished.update(each.id for each in workers if each.state != STATE_MISSING)
        if any(each.state in (STATE_SPAWNING, STATE_RUNNING) for each in workers):
            self._runner.send_message("stop")
        deadline = time.monotonic() + 2 * action_timeout_s + LAST_REPORT_S
        while self.unfinished and time.monotonic() < deadline:
            gevent.sleep(POLL_S)
