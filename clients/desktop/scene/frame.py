"""The list of what to draw in one frame."""

from collections import defaultdict
from dataclasses import dataclass, field

from clients.desktop.art.models import ModelName
from clients.desktop.art.palette import Colour
from clients.desktop.art.shapes import Floats, Point
from clients.desktop.scene.patches import Patch

INSTANCE_FLOATS = 12
"""x, y, z, yaw; red, green, blue, and outline rank or opacity; scale, phase, stride, flash."""
UNLIT = -1.0
BASE_RANK, TURRET_RANK = 0.8, 1.0

Layer = defaultdict[ModelName, list[float]]


@dataclass
class Frame:
    time: float
    sight: tuple[float, float, float]
    patches: list[Patch]
    scenery: dict[ModelName, Floats]
    marks: Layer = field(default_factory=lambda: defaultdict(list))
    solids: Layer = field(default_factory=lambda: defaultdict(list))

    def mark(
        self, name: str, at: Point, colour: Colour, opacity: float, scale: float = 1, yaw: float = 0
    ) -> None:
        """Something see-through that lies on the ground."""
        self.marks[name,] += (*at, yaw, *colour, opacity, scale, 0, 0, UNLIT)

    def glow(self, name: str, at: Point, colour: Colour, scale: float) -> None:
        self.solids[name,] += (*at, 0, *colour, 0, scale, 0, 0, UNLIT)
