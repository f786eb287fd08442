"""The banner of a quest, a level, a death or an ending."""

from clients.desktop.art import font
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas

_COLOURS = {"level": p.MINT, "death": p.RED, "boss": p.RED, "carrier": p.ORANGE, "holding": p.SKY}
_WIDEST = 400
_MOST_LINES = 12


def draw_banner(game: Game, canvas: Canvas) -> None:
    banners = game.scene.banners
    if (banner := banners.current) is None:
        return
    colour, opacity = _COLOURS.get(banner.kind, p.GOLD), banners.opacity
    scale = 2 if 2 * canvas.measure(banner.title) <= _WIDEST else 1
    title, lines = canvas.shorten(banner.title, _WIDEST), canvas.wrap(banner.text, _WIDEST)[:_MOST_LINES]
    width = max([scale * canvas.measure(title), *map(canvas.measure, lines)]) + 48
    height = font.LINE * (scale + len(lines)) + 12
    # Below the mech, and above the slots.
    left, middle, top = (canvas.width - width) // 2, canvas.width // 2, canvas.height - 72 - height
    if banner.kind == "ending":
        canvas.fill(0, 0, canvas.width + 1, canvas.height + 1, p.INK, 0.6 * opacity)
        top = (canvas.height - height) // 2
        canvas.hotspot(Box(0, 0, canvas.width, canvas.height), banners.dismiss)
        canvas.text(
            "Move or click to play on.", middle, top + height + 8, p.SILVER, "centre", opacity=opacity
        )
    canvas.fill(left, top, width, height, p.INK, 0.88 * opacity)
    for edge in (top, top + height):
        canvas.fill(left, edge, width, 1, colour, opacity)
    canvas.text(title, middle, top + 7, colour, "centre", scale, opacity)
    for index, line in enumerate(lines, scale):
        canvas.text(line, middle, top + 8 + font.LINE * index, p.WHITE, "centre", opacity=opacity)
