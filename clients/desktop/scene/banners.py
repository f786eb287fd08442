"""Great moments, shown large and one at a time."""

import math
from collections import deque

from clients.desktop.limits import MAX_WAITING_BANNERS
from clients.python_bot.notices import Banner

_LEAST_S, _CHARACTERS_PER_S = 2.5, 25
_FADE_S = 0.25


def reading_s(text: str) -> float:
    return _LEAST_S + len(text) / _CHARACTERS_PER_S


class Banners:
    def __init__(self) -> None:
        self.current: Banner | None = None
        self.age_s = 0.0
        self._now = self._began_at = self._ends_at = 0.0
        self._waiting: deque[Banner] = deque(maxlen=MAX_WAITING_BANNERS)

    @property
    def opacity(self) -> float:
        return min(1, self.age_s / _FADE_S, (self._ends_at - self._now) / _FADE_S)

    def add(self, kind: str, title: str, text: str = "") -> None:
        banner = Banner(kind, title, text)
        if kind == "death":  # The player must not wake in a village and wonder why.
            self._waiting.appendleft(banner)
            self._ends_at = self._now
        else:
            self._waiting.append(banner)

    def dismiss(self) -> None:
        """Not at once, since the player may still be pressing keys for the fight."""
        if self.age_s > _LEAST_S:
            self._ends_at = min(self._ends_at, self._now + _FADE_S)

    def update(self, now: float) -> Banner | None:
        """Returns one that begins now. An ending stays until it is dismissed."""
        self._now, self.age_s = now, now - self._began_at
        if now < self._ends_at:
            return None
        self.current = self._waiting.popleft() if self._waiting else None
        if self.current:
            self._began_at, self.age_s = now, 0
            self._ends_at = math.inf if self.current.kind == "ending" else now + reading_s(self.current.text)
        return self.current
