"""Reading pixel maps that are written side by side."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def read_sheet(names: Iterable[str], sheet: str) -> dict[str, Mask]:
    pictures = zip(*(line.split() for line in sheet.strip().splitlines()), strict=True)
    return {
        name: np.array([[mark == "#" for mark in row] for row in rows])
        for name, rows in zip(names, pictures, strict=True)
    }
