"""Playing sounds. Without an audio device the game is silent, and nothing else changes."""

import io
import logging
import time
import wave
from typing import Any

from clients.desktop.art.sounds import RATE, SOUNDS, Note, synthesise
from clients.desktop.preferences import Preferences

_MIN_GAP_S = 0.07


class Speaker:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._sources: dict[str, Any] = {}
        self._played_at: dict[str, float] = {}
        self.broken = False
        self.play("tick", 0.001)  # Finding the driver takes a while, and would hold up the first step.

    def play(self, name: str, volume: float = 1) -> None:
        """An unknown name is a turret class of an operator's own, and sounds like a cannon."""
        name, now = name if name in SOUNDS else "cannon", time.monotonic()
        too_soon = now - self._played_at.get(name, 0) < _MIN_GAP_S
        if self.broken or too_soon or volume <= 0 or not self._preferences.sound:
            return
        self._played_at[name] = now
        try:
            if name not in self._sources:
                self._sources[name] = _source(SOUNDS[name])
            self._sources[name].play().volume = volume
        except Exception:  # Each audio driver fails in its own way.
            logging.getLogger(__name__).debug("sound is off", exc_info=True)
            self.broken = True


def _source(notes: list[Note]) -> Any:
    from pyglet import media

    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(synthesise(notes).tobytes())
    file.seek(0)
    return media.load("sound.wav", file, streaming=False)
