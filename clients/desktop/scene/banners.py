"""Great moments, shown large and one at a time."""

from collections import deque

from clients.desktop.limits import MAX_WAITING_BANNERS
from clients.python_bot.notices import Banner

_LEAST_S, _CHARACTERS_PER_S = 2.5, 25


def reading_s(text: str) -> float:
    return _LEAST_S + len(text) / _CHARACTERS_PER_S


class Banners:
    def __init__(self) -> None:
        self.current: Banner | None = None
        self.age_s = self.left_s = 0.0
        self._waiting: deque[Banner] = deque(maxlen=MAX_WAITING_BANNERS)

    def add(self, kind: str, title: str, text: str = "") -> None:
        self._waiting.append(Banner(kind, title, text))

    def update(self, seconds: float) -> Banner | None:
        """Returns one that begins now."""
        self.age_s, self.left_s = self.age_s + seconds, self.left_s - seconds
        if self.left_s > 0:
            return None
        self.current = self._waiting.popleft() if self._waiting else None
        if self.current:
            self.age_s, self.left_s = 0, reading_s(self.current.text)
        return self.current
