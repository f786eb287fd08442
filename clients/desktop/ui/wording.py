"""The numbers in notices, as a player reads them."""

from clients.desktop.art import palette as p

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    """In the largest unit of which there are at least two."""
    name, size = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), _UNITS[-1])
    return counted(max(0, round(seconds / size)), name)


def colour_of(rgb: int) -> p.Colour:
    """Lightened if need be, since a player may choose one that would vanish on a dark panel."""
    red, green, blue = colour = p.from_number(rgb)
    return p.mix(colour, p.WHITE, max(0, 0.65 - (0.3 * red + 0.6 * green + 0.1 * blue)))
