"""The parts that panels are made of."""

from collections.abc import Callable

from clients.desktop.art import icons, models, props
from clients.desktop.art import palette as p
from clients.desktop.render.canvas import Box, Canvas
from clients.python_bot import Entity, Posting, Thing, View, notices

Subject = Entity | Thing | Posting


def backdrop(canvas: Canvas, box: Box, rim: p.Colour = p.IRON, opacity: float = 1) -> None:
    x, y, width, height = box
    canvas.fill(x + 1, y + 1, width - 2, height - 2, p.NIGHT, opacity)
    for inset, colour in ((-1, p.INK), (0, rim)):
        for edge in (y + inset, y + height - 1 - inset):
            canvas.fill(x + 1 + inset, edge, width - 2 - 2 * inset, 1, colour)
        for edge in (x + inset, x + width - 1 - inset):
            canvas.fill(edge, y + 1 + inset, 1, height - 2 - 2 * inset, colour)


def centred(canvas: Canvas, width: float, height: float) -> Box:
    return Box((canvas.width - width) // 2, max(4, (canvas.height - height) // 2 - 12), width, height)


def window(canvas: Canvas, box: Box, title: str, aside: str = "", footer: str = "") -> Box:
    """A backdrop with a title bar. Returns the room inside."""
    backdrop(canvas, box, p.STEEL)
    canvas.hotspot(box)
    canvas.fill(box.x + 1, box.y + 1, box.width - 2, 17, p.SLATE)
    canvas.fill(box.x + 1, box.y + 18, box.width - 2, 1, p.INK)
    canvas.text(canvas.shorten(title, box.width - 20 - canvas.measure(aside)), box.x + 7, box.y + 6, p.GOLD)
    canvas.text(aside, box.right - 7, box.y + 6, p.GOLD, "right")
    canvas.text(footer, box.x + box.width // 2, box.bottom - 13, p.STEEL, "centre")
    return Box(box.x + 5, box.y + 23, box.width - 10, box.height - (41 if footer else 27))


def banner(canvas: Canvas, text: str, y: float, colour: p.Colour, widest: float = 400) -> None:
    """One message, across the middle, whose last line is at `y`."""
    lines = canvas.wrap(text, widest)
    width, height = max(map(canvas.measure, lines), default=0) + 16, 11 * len(lines) + 8
    box = Box((canvas.width - width) // 2, y - 11 * (len(lines) - 1), width, height)
    backdrop(canvas, box, colour)
    canvas.lines(lines, canvas.width // 2, box.y + 6, p.WHITE, "centre")


def tag(canvas: Canvas, text: str, x: float, y: float, colour: p.Colour = p.WHITE) -> None:
    """A label over the land, by its middle."""
    half = canvas.measure(text) // 2 + 3
    canvas.fill(x - half, y - 2, 2 * half, 12, p.INK, 0.75)
    canvas.text(text, x, y, colour, "centre")


def button(canvas: Canvas, box: Box, label: str, click: Callable[[], object], lit: bool = False) -> None:
    backdrop(canvas, box, p.GOLD if lit else p.IRON)
    middle = box.x + box.width // 2, box.y + (box.height - 7) // 2
    canvas.text(label, *middle, p.GOLD if lit else p.SILVER, "centre")
    canvas.hotspot(box, click)


def health_bar(canvas: Canvas, box: Box, unit: Entity | Thing | notices.Companion, shade: float = 0) -> None:
    share = unit.hp / max(1, unit.max_hp)
    colour = p.MINT if share > 0.55 else p.GOLD if share > 0.28 else p.RED
    canvas.bar(box, share, p.mix(colour, p.INK, shade))


def hp_text(unit: Entity | Thing) -> str:
    return f"{unit.hp}/{unit.max_hp}"


def title_of(view: View, subject: Subject) -> str:
    return sentence(view.label(subject))


def badge(canvas: Canvas, view: View, item: str, x: float, y: float, scale: float = 1) -> None:
    canvas.picture(("item", item), lambda: icons.badge(view.content("items", item)), x, y, scale)


def rare_mark(canvas: Canvas, x: float, y: float, scale: float = 1) -> None:
    canvas.sprite((icons.sign, "rare", p.GOLD), x, y, scale)


def icon(
    canvas: Canvas, view: View, subject: Subject, x: float, y: float, size: int, tint: p.Colour = p.YOURS
) -> None:
    """A picture of anything, by its middle."""
    if not isinstance(subject, Posting) and subject.item:
        badge(canvas, view, subject.item, x, y, max(1, size // 14))
    elif subject.base:
        key = subject.base, subject.turret, tint, size
        canvas.picture(key, lambda: icons.portrait(models.whole_unit(view, *key[:2]), tint, size), x, y)
        if models.rarities(view, subject.base, subject.turret):
            rare_mark(canvas, x + 4 - size // 2, y + size // 2 - 7)
    elif isinstance(subject, Entity) and subject.trigger:
        name = "trigger", subject.trigger, view.content("triggers", subject.trigger)["effect"]
        coat = props.coat_of(subject.trigger)
        canvas.picture(
            (name, coat, size), lambda: icons.portrait(models.model_named(name), coat, size, 25), x, y
        )
    else:
        canvas.picture(("coins", size), lambda: icons.portrait(props.OTHERS["coins"], p.GOLD, size), x, y)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def full_sentence(text: str) -> str:
    return sentence(text) + ("." if text and not text.endswith((".", "!", "?")) else "")
