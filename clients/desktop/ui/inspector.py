"""The inspector: all that is known about one unit, item or trigger."""

from clients.desktop.art import palette as p
from clients.desktop.art.models import rarities
from clients.desktop.game import Game
from clients.desktop.limits import MAX_FORECASTS
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.scene.actors import UNITS, tint_of
from clients.desktop.ui.widgets import backdrop, badge, health_bar, hp_text, icon, sentence, title_of
from clients.python_bot import Entity, Intent, Kind, Thing, View, notices

WIDTH = 168
_INTENTS: dict[int, str] = {Intent.WAIT: "wait", Intent.ATTACK: "attack", Intent.REPAIR: "repair"} | {
    each: f"go {each.name.lower()}" for each in (Intent.NORTH, Intent.EAST, Intent.SOUTH, Intent.WEST)
}
_LASTS = {"once": "Acts once", "short": "Short", "long": "Long", "permanent": "Until replaced"}

Fact = tuple[str, str, p.Colour]


class Card:
    def __init__(
        self, game: Game, canvas: Canvas, subject: Entity | Thing, width: float, ask: bool = True
    ) -> None:
        """`ask` is false for a thing that the player neither sees nor carries, such as a shop's."""
        self._view, self._canvas, self._subject, self._width = game.view, canvas, subject, width
        view = game.view
        placed = isinstance(subject, Entity)
        self._tint = p.YOURS
        if isinstance(subject, Entity):
            self._tint = tint_of(view, subject) if subject.kind in UNITS else p.GOLD
        self._title = canvas.wrap(title_of(view, subject), width - 42)[:3]
        self._facts: list[Fact] = []
        self._is_unit = bool(subject.base) and not (placed and subject.kind not in UNITS)
        if self._is_unit:
            found = game.inspection(subject.id) if ask else None
            rare = canvas.wrap("\n".join(rarities(view, subject.base, subject.turret)), width)
            self._facts = [(line, "", p.GOLD) for line in rare] + _unit_facts(view, subject, found)
        elif subject.item:
            row = view.content("items", subject.item)
            self._facts = [(line, "", p.SILVER) for line in canvas.wrap(row["text"], width)]
            self._facts.append(
                ("For enemies" if row["harmful"] else "For friends", _LASTS.get(row["lasts"], ""), p.SKY)
            )
        if isinstance(subject, Entity) and subject.kind == Kind.LOOT:
            is_ours = subject.owner in (0, view.me.id)
            self._facts.append(("Step on it to take it" if is_ours else "Reserved for a while", "", p.GOLD))
        elif isinstance(subject, Entity) and subject.kind == Kind.TRIGGER:
            goods = view.content("triggers", subject.trigger).get("sells") or ""
            self._facts += [(line, "", p.SILVER) for line in canvas.wrap(sentence(goods), width)]
            self._facts.append(("Walk into it", "", p.GOLD))
        self.height = 42 + 11 * len(self._facts) + 13 * self._is_unit

    def draw(self, x: float, y: float, bottom: float) -> None:
        canvas, subject, right = self._canvas, self._subject, x + self._width
        canvas.fill(x, y, 36, 36, p.SLATE)
        icon(canvas, self._view, subject, x + 18, y + 18, 34, self._tint)
        if subject.powerup:
            badge(canvas, self._view, subject.powerup, x + 31, y + 31)
        top = y + 20 - 11 * len(self._title) // 2
        canvas.lines(self._title, x + 42, top, p.mix(self._tint, p.WHITE, 0.4))
        y += 41
        if self._is_unit:
            health_bar(canvas, Box(x, y, self._width - canvas.measure(hp_text(subject)) - 4, 8), subject)
            canvas.text(hp_text(subject), right, y, p.WHITE, "right")
            y += 13
        for name, value, colour in self._facts[: max(0, int(bottom - y) // 11)]:
            room = self._width - canvas.measure(value) - 4 * bool(value)
            canvas.text(canvas.shorten(name, room), x, y, p.STEEL if value else colour)
            canvas.text(value, right, y, colour, "right")
            y += 11


def _unit_facts(view: View, unit: Entity | Thing, found: notices.Inspection | None) -> list[Fact]:
    base = view.content("bases", unit.base)
    facts: list[Fact] = []
    if isinstance(unit, Entity) and (
        name := unit.name or (unit.enemy and view.content("enemies", unit.enemy)["name"])
    ):
        facts.append((name if unit.name else sentence(name), "", p.WHITE))
    if isinstance(unit, Entity) and unit.kind == Kind.HOSTILE and (holding := view.holdings.get(unit.owner)):
        facts.append(("Garrison of", holding.owner or holding.name, tint_of(view, unit)))
    at_once = f", {base['moves_at_once']} at once" if base["moves_at_once"] > 1 else ""
    facts.append(("Speed", f"{found.speed if found else base['speed']}{at_once}", p.WHITE))
    if unit.turret:
        row = view.content("turrets", unit.turret)
        strength, near, far = (
            (found.strength, found.min_range, found.max_range)
            if found
            else (row["strength"], row["min_range"], row["max_range"])
        )
        facts.append(("Strength, range", f"{strength}, {near}" + (f"-{far}" if far > near else ""), p.WHITE))
        if found or isinstance(unit, Thing):
            facts.append(("Shots", f"{found.thing.shots if found else unit.shots:,}", p.WHITE))
        against = view.catalog["matrix"].get(row["class"], {})
        if any(against.values()) and not (found and found.forecasts):
            ranked = sorted(against, key=against.get, reverse=True)
            for kind in dict.fromkeys(ranked[:3] + ranked[-2:]):
                colour = p.MINT if against[kind] > 0 else p.ORANGE
                facts.append((f"Against {kind.replace('_', ' ')}", f"{against[kind]:+}%", colour))
    if carried := found.carried if found else len(unit.cargo) if isinstance(unit, Thing) else 0:
        facts.append(("Carries", str(carried), p.WHITE))
    if unit.powerup:
        facts.append(("Powerup", view.content("items", unit.powerup)["name"], p.VIOLET))
    if isinstance(unit, Entity) and unit.kind != Kind.MECH:
        facts.append(("Next", _INTENTS.get(unit.intent, "?"), p.WHITE))
        if target := view.entities.get(unit.target):
            facts.append(("Enemy", _short_name(view, target), p.WHITE))
    if found and found.forecasts:
        facts += [("Expected damage in one volley", "", p.GOLD), ("", "to it / from it", p.STEEL)]
        mine: dict[int, Entity | Thing] = {**view.entities, **{each.id: each for each in view.slots}}
        known = [each for each in found.forecasts if each.unit in mine]
        # What could be deployed comes before what already has been.
        known.sort(key=lambda each: each.unit != view.me.id and each.unit in view.entities)
        for each in known[:MAX_FORECASTS]:
            # A server of release 0.1.0 tells only of single blows.
            deals, takes = each.volley_deals or each.deals, each.volley_takes or each.takes
            colour = p.MINT if deals >= takes else p.ORANGE
            facts.append((f"  {_short_name(view, mine[each.unit])}", f"{deals} / {takes}", colour))
    return facts


def _short_name(view: View, unit: Entity | Thing) -> str:
    if unit.id == view.me.id:
        return "your mech"
    if isinstance(unit, Thing):
        return f"slot {unit.slot}: {view.content('bases', unit.base)['name']}"
    return str(view.content("bases", unit.base)["name"]) if unit.base else view.label(unit)


def draw_card(
    game: Game, canvas: Canvas, subject: Entity | Thing, left: float, top: float, ask: bool = True
) -> None:
    card = Card(game, canvas, subject, WIDTH - 12, ask)
    box = Box(left, min(top, canvas.height - card.height - 12), WIDTH, card.height + 9)
    backdrop(canvas, box)
    card.draw(box.x + 6, box.y + 6, canvas.height)


def draw_inspector(game: Game, canvas: Canvas, entity: Entity, top: float) -> None:
    # It keeps out of the way of what it describes.
    x = game.scene.camera.project([game.scene.ground(entity.x, entity.y)])[0, 0] / canvas.scale
    draw_card(game, canvas, entity, 5 if x > canvas.width - WIDTH - 20 else canvas.width - WIDTH - 5, top)
