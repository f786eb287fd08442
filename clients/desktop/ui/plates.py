"""The plates at the top of the screen, which name the boss, the holding or the village at hand."""

from clients.desktop.art import font
from clients.desktop.art import palette as p
from clients.desktop.game import Game
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.scene.banners import reading_s
from clients.desktop.scene.places import STANCE_COLOURS, holding_of, is_flag, owner_of
from clients.desktop.ui.widgets import backdrop, hp_text, sentence
from clients.desktop.ui.wording import counted, duration
from clients.python_bot import Entity, View, notices
from clients.python_bot.navigation import place_of
from clients.python_bot.view import health

# Between the mech's box and its mirror image, on the smallest canvas.
_NARROWEST, _WIDEST, _CORNERS = 200, 340, 360
_VOICE_LINES = 5
_STANCES = {"own": "Yours", "friendly": "Friendly", "safe": "Safe", "enemy": "Enemy"}


def draw_plates(game: Game, canvas: Canvas) -> float:
    """Returns where the next would go."""
    view, scene = game.view, game.scene
    width = max(_NARROWEST, min(_WIDEST, canvas.width - _CORNERS))
    box = column = Box((canvas.width - width) // 2, 5, width, 0)
    flags = [each for each in scene.fixtures if is_flag(view, each)]
    tile = view.tile(*game.prediction.place)
    if boss := next((each for each in scene.foes if _is_boss(view, each)), None):
        box = _draw_boss(view, canvas, box, boss)
    elif flags:
        box = _draw_holding(game, canvas, box, min(flags, key=lambda each: game.steps_to(place_of(each))))
    elif tile and tile.safe and (village := scene.land.villages.at(game.prediction.place)):
        box = _draw_village(canvas, box, village.name)
    top = box.bottom + 4 if box.height else box.y
    if scene.voice and game.now - scene.voice[1] < 2 * reading_s(scene.voice[0].text):
        top = _draw_voice(canvas, column._replace(y=top), scene.voice[0]).bottom + 4
    return top


def _is_boss(view: View, unit: Entity) -> bool:
    if (
        unit.enemy
        and view.great_carrier
        and view.content("enemies", unit.enemy)["name"] == view.great_carrier.name
    ):
        return True
    return bool(unit.phase) and unit.enemy in view.catalog.get("bosses", {})


def _heading(canvas: Canvas, box: Box, title: str, aside: str, colour: p.Colour) -> None:
    backdrop(canvas, box, colour, 0.92)
    room = box.width - 18 - canvas.measure(aside)
    canvas.text(canvas.shorten(title, room), box.x + 6, box.y + 5, p.mix(colour, p.WHITE, 0.4))
    canvas.text(aside, box.right - 5, box.y + 5, p.SILVER, "right")


def _draw_boss(view: View, canvas: Canvas, box: Box, boss: Entity) -> Box:
    row = view.catalog.get("bosses", {}).get(boss.enemy, {"title": "", "phases": []})
    name, phases = sentence(view.content("enemies", boss.enemy)["name"]), row["phases"]
    hint = (
        canvas.wrap(phases[boss.phase - 1]["hint"], box.width - 12) if 0 < boss.phase <= len(phases) else []
    )
    box = box._replace(height=30 + font.LINE * len(hint))
    aside = f"Phase {boss.phase}/{len(phases)}" if len(phases) > 1 else f"Level {boss.level}"
    titled = f"{name} · {row['title']}"
    has_room = row["title"] and canvas.measure(titled + aside) <= box.width - 18
    _heading(canvas, box, titled if has_room else name, aside, p.HOSTILE)
    bar = Box(box.x + 5, box.y + 16, box.width - 10, 11)
    canvas.bar(bar, health(boss), p.mix(p.HOSTILE, p.INK, 0.2))
    for phase in phases[1:]:
        canvas.fill(bar.x + bar.width * phase["from_percent"] // 100, bar.y, 1, bar.height, p.GOLD)
    canvas.text(hp_text(boss), canvas.width // 2, bar.y + 2, align="centre")
    canvas.lines(hint, canvas.width // 2, bar.bottom + 3, p.GOLD, "centre")
    return box


def barrage_warning(view: View) -> str:
    if not (barrage := view.me.barrage) or place_of(view.me) not in barrage.tiles():
        return ""
    return f"Leave the orange tiles: shells land in {counted(barrage.turns, 'turn')}"


def _draw_voice(canvas: Canvas, box: Box, voice: notices.Voice) -> Box:
    lines = canvas.wrap(f'"{voice.text}"', box.width - 12)[:_VOICE_LINES]
    box = box._replace(height=5 + font.LINE * len(lines))
    canvas.fill(*box, p.INK, 0.8)
    canvas.lines(lines, canvas.width // 2, box.y + 4, p.ORANGE, "centre")
    return box


def holding_lines(holding: notices.Holding | None, now_s: float) -> list[str]:
    if holding is None:
        return ["Wild. Beat its guards, and walk into the flag."]
    status = f"{_STANCES.get(holding.stance, 'Held')}: {owner_of(holding)}."
    if holding.safe_until_s > now_s:
        status += f" No raids for {duration(holding.safe_until_s - now_s)}."
    elif holding.is_raided and holding.stance != "enemy":
        status += " Under attack!"
    if holding.defenders:
        reserve = f", {holding.reserve} of them in reserve" if holding.reserve else ""
        return [status, f"{counted(holding.defenders, 'defender')} left{reserve}."]
    return [status, "No defenders. Walk into the flag." if holding.stance == "enemy" else "No defenders."]


def _draw_holding(game: Game, canvas: Canvas, box: Box, flag: Entity) -> Box:
    holding, known = holding_of(game.view, flag), game.view.holdings.get(flag.id)
    if flag.owner and not holding:
        return box  # Its notice is on the way.
    lines = canvas.wrap("\n".join(holding_lines(holding, game.world_time_s)), box.width - 12)
    box = box._replace(height=18 + font.LINE * len(lines))
    colour = STANCE_COLOURS.get(holding.stance if holding else "wild", p.NEUTRAL)
    _heading(canvas, box, known.name if known else "Unclaimed holding", f"Level {flag.level}", colour)
    canvas.lines(lines, box.x + 6, box.y + 17, p.WHITE)
    return box


def _draw_village(canvas: Canvas, box: Box, name: str) -> Box:
    scale = 2 if 2 * canvas.measure(name) + 20 <= box.width else 1
    width = scale * canvas.measure(name) + 20
    box = Box((canvas.width - width) // 2, box.y, width, 9 * scale + 9)
    backdrop(canvas, box, p.CLAY, 0.92)
    canvas.text(name, canvas.width // 2, box.y + 6, p.GOLD, "centre", scale)
    return box
