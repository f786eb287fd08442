"""The one palette."""

Colour = tuple[float, float, float]


def from_hex(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def from_number(number: int) -> Colour:
    """From 0xRRGGBB."""
    return from_hex(f"{number & 0xFFFFFF:06x}")


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


INK = from_hex("14131f")
NIGHT = from_hex("222437")
SLATE = from_hex("3a3f58")
IRON = from_hex("5b627c")
STEEL = from_hex("8e96ad")
SILVER = from_hex("c5cbd8")
WHITE = from_hex("f6f4ec")

PINE = from_hex("24594a")
FERN = from_hex("3c7d4b")
GRASS = from_hex("67a052")
LIME = from_hex("a3c964")
OLIVE = from_hex("858a4e")

BARK = from_hex("4f382f")
EARTH = from_hex("7d5a41")
CLAY = from_hex("b08a5e")
SAND = from_hex("dfc48a")

NAVY = from_hex("27507f")
SEA = from_hex("3a80b0")
SKY = from_hex("52bdf5")
FROST = from_hex("b9e4ee")

WINE = from_hex("7c2f43")
BRICK = from_hex("b5553f")
RED = from_hex("ee4747")
ORANGE = from_hex("f58f3b")
GOLD = from_hex("fbd356")
MINT = from_hex("5fe39a")
PLUM = from_hex("6b4a85")
VIOLET = from_hex("c18cf2")

YOURS, PARTY, STRANGER, HOSTILE, RIVAL, NEUTRAL = SKY, MINT, VIOLET, RED, ORANGE, SAND
CLAN_COLOURS = (
    *(0xEE4747, 0xF58F3B, 0xFBD356, 0xA3C964, 0x5FE39A, 0x3FC1B0),
    *(0x52BDF5, 0x6C7DF2, 0xC18CF2, 0xF278C3, 0xB08A5E, 0xF6F4EC),
)
