"""The shapes of `plan`, as locust takes them."""

import math
import time
from typing import Any

from locust import LoadTestShape

from loadtest.users import plan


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
