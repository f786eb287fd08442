"""The sounds, as notes to synthesise."""

import numpy as np
from numpy.typing import NDArray

RATE = 22_050
# Each note is a first and a last pitch in Hz, a length in seconds, and a share of noise.
Note = tuple[float, float, float, float]
SOUNDS: dict[str, list[Note]] = {
    "machine_gun": [(900, 300, 0.04, 0.8)] * 3,
    "cannon": [(220, 50, 0.22, 0.6)],
    "artillery": [(130, 35, 0.35, 0.6)],
    "flame": [(500, 900, 0.25, 1)],
    "flak": [(600, 200, 0.06, 0.7)] * 2,
    "missile": [(200, 1100, 0.22, 0.7)],
    "laser": [(1900, 300, 0.18, 0)],
    "drill": [(110, 160, 0.05, 0.3)] * 4,
    "charge": [(1400, 1400, 0.04, 0)] * 2,
    "tool": [(700, 1000, 0.08, 0)],
    "explosion": [(260, 25, 0.6, 0.95)],
    "deploy": [(200, 500, 0.09, 0.1), (160, 80, 0.08, 0.5)],
    "collect": [(600, 250, 0.07, 0), (500, 700, 0.08, 0)],
    "coin": [(1046, 1046, 0.05, 0), (1568, 1568, 0.16, 0)],
    "power": [(400, 1200, 0.2, 0)],
    "level": [*((pitch, pitch, 0.11, 0) for pitch in (523, 659, 784)), (1046, 1046, 0.35, 0)],
    "banner": [*((pitch, pitch, 0.09, 0) for pitch in (392, 523, 659)), (784, 784, 0.3, 0)],
    "death": [*((pitch, pitch * 0.94, 0.2, 0.1) for pitch in (330, 262)), (196, 130, 0.6, 0.2)],
    "voice": [(120, 90, 0.09, 0.3), (140, 100, 0.07, 0.3), (100, 65, 0.2, 0.3)],
    "switch": [(300, 200, 0.04, 0.4), (500, 400, 0.06, 0.4)],
    "step": [(90, 50, 0.06, 0.4)],
    "tick": [(880, 880, 0.03, 0)],
    "refused": [(160, 150, 0.07, 0), (120, 110, 0.12, 0)],
}


def synthesise(notes: list[Note]) -> NDArray[np.int16]:
    hiss = np.random.default_rng(0).uniform(-1, 1, 4096)
    parts = []
    for first, last, seconds, noise in notes:
        count = int(seconds * RATE)
        cycles = np.cumsum(np.geomspace(first, last, count)) / RATE
        tone = np.tanh(3 * np.sin(2 * np.pi * cycles))
        envelope = np.linspace(1, 0, count) ** 2 * np.minimum(1, np.arange(count) / 40)
        parts.append(((1 - noise) * tone + noise * hiss[(cycles * 8).astype(int) % len(hiss)]) * envelope)
    return np.asarray(np.concatenate(parts) * 7000, np.int16)
