"""The panel at the flag of a holding: its garrison, its store, its improvements and its upkeep."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.render.canvas import Box, Canvas
from clients.desktop.scene.frame import Frame
from clients.desktop.ui.estate import abandon_row
from clients.desktop.ui.garrison import Garrison, PostPicker
from clients.desktop.ui.main_menu import TABS as MENU_TABS
from clients.desktop.ui.menu import Menu, Popup, Row, stacked
from clients.desktop.ui.orders import recall, recall_row
from clients.desktop.ui.widgets import button, sentence, title_of, window
from clients.desktop.ui.wording import counted, duration
from clients.python_bot import Thing, notices
from clients.python_bot.navigation import OFFSETS, Place

_WIDTH = 186
_TABS = ("Post", "Garrison", "Manage")
_POST, _GARRISON, _MANAGE = range(3)
_EMPTY = (
    "You carry no units. Villages sell them, walls, mines and guns included.",
    "Nobody defends it. Post a unit.",
    "",
)
_UPKEEP_DAYS = 1, 3, 7


class HoldingPanel(Menu):
    uses_land = True

    def __init__(self, garrison: Garrison) -> None:
        super().__init__(garrison.game)
        self._garrison = garrison
        self._show(_MANAGE if garrison.management.garrison and garrison.management.may_collect else _POST)

    @property
    def holding(self) -> notices.Holding:
        return self._garrison.holding

    @property
    def management(self) -> notices.Management:
        return self._garrison.management

    def is_open(self) -> bool:
        return self._garrison.is_managed

    def gives_way_to(self, control: str) -> bool:
        return control in (*MENU_TABS, "travel", "chat")

    def on_notice(self, notice: notices.Notice) -> None:
        if isinstance(notice, notices.Holding) and notice.flag == self.holding.flag:
            self._garrison.take_in(notice)

    def framed(self) -> list[Place]:
        """With half as much again to the left, where the panel is."""
        (left, top), (right, bottom) = self._garrison.corners
        east, south = OFFSETS[(self.game.scene.camera.up + 3) % 4]
        corners = [(x, y) for x in (left, right) for y in (top, bottom)]
        return corners + [
            (x + east * (right - left) // 2, y + south * (bottom - top) // 2) for x, y in corners
        ]

    def _show(self, tab: int) -> None:
        self._tab, self.index, self.empty = tab, 0, _EMPTY[tab]

    def _uncover(self) -> None:
        """Its rows and tabs take clicks while a tile is being picked."""
        del self.game.panels[self.game.panels.index(self) + 1 :]
        self.game.cursor = None

    def _click_tab(self, tab: int) -> None:
        self._uncover()
        self._show(tab)

    def choose(self, row: Row) -> None:
        self._uncover()
        super().choose(row)

    def press(self, control: str) -> None:
        if control in ("left", "right"):
            self._show((self._tab + (1 if control == "right" else -1)) % len(_TABS))
        elif control == "recall":
            recall(self.game)
        elif control == "stow" and (unit := self._chosen()):
            self._garrison.post(unit, None)
        else:
            super().press(control)

    def click(self, place: Place) -> None:
        if defender := next((each for each in self.management.garrison if each.post == place), None):
            self._open_defender(defender)
        elif place not in self.management.tiles:
            self.game.close(self)
        elif self._tab == _POST and (unit := self._chosen()):
            self._garrison.post(unit, place)

    def _chosen(self) -> Thing | None:
        subjects = [row.subject for row in self.rows()[self.index :][:1]]
        return next((each for each in subjects if isinstance(each, Thing)), None)

    def rows(self) -> list[Row]:
        return (self._post_rows, self._garrison_rows, self._manage_rows)[self._tab]()

    def _unit_row(self, unit: Thing, note: str) -> Row:
        """Short, since the panel must leave the land in sight."""
        parts = (("bases", unit.base), ("turrets", unit.turret))
        name = ", ".join(self.game.view.content(table, key)["name"] for table, key in parts if key)
        return Row(sentence(name), None, note, unit)

    def _post_rows(self) -> list[Row]:
        game, room, rows = self.game, self.management.budget - self.management.worth, []
        for unit, *others in self._garrison.recruits():
            worth = self._garrison.worth_of(unit)
            row = self._unit_row(unit, f"{worth:,} ¤")
            label = f"{len(others) + 1} x {row.label}" if others else row.label
            row = row._replace(label=label, action=partial(self._pick_post, unit))
            if worth > room:
                reason = f"it is worth {worth:,} ¤, and the garrison has room for {max(0, room):,} ¤ more"
                row = row._replace(action=partial(game.show_error, reason), colour=p.STEEL)
            rows.append(row)
        if game.view.army:
            rows.append(recall_row(game)._replace(about="A unit in the field must come aboard to be posted."))
        return rows

    def _garrison_rows(self) -> list[Row]:
        return [
            self._unit_row(
                each.thing, "fallen" if each.is_fallen else "" if each.post else "reserve"
            )._replace(
                action=partial(self._open_defender, each), colour=p.WHITE if each.is_yours else p.PARTY
            )
            for each in sorted(self.management.garrison, key=lambda each: (each.post is None, each.thing.id))
        ]

    def _pick_post(self, unit: Thing, start: Place | None = None) -> None:
        self.game.open(PostPicker(self._garrison, unit, start))

    def _open_defender(self, defender: notices.Defender) -> None:
        game, unit = self.game, defender.thing
        rows = [Row("Move..." if defender.post else "Post...", partial(self._pick_post, unit, defender.post))]
        if defender.post and self._garrison.can_reserve(unit):
            rows.append(Row("Put it in the reserve", partial(self._garrison.post, unit, None)))
        if defender.is_yours:
            rows.append(
                Row("Take it back", partial(game.send, game.actions.relieve, self.holding.flag, unit))
            )
        game.open(Popup(game, title_of(game.view, unit), rows))

    def _manage_rows(self) -> list[Row]:
        game, holding, management = self.game, self.holding, self.management
        actions, now_s, rows = game.actions, game.world_time_s, []
        units = ", ".join(game.view.label(unit) + count for unit, count in stacked(management.store_units))
        filling = management.store_full_s - now_s
        about = (
            f"{f'With it: {units}. ' * bool(units)}"
            f"It yields {management.credits_per_day:,} ¤ a day, and is full"
            f"{f' in {duration(filling)}' if filling > 0 else ''}. A raider who wins takes it."
        )
        store = f"{holding.store_credits:,} ¤" + f" + {counted(len(management.store_units), 'unit')}" * bool(
            units
        )
        if management.may_collect:
            rows.append(
                Row("Collect", partial(game.send, actions.collect_store, holding.flag), store, about=about)
            )
        else:
            rows.append(
                Row("Store", None, store, colour=p.STEEL, about="Only the owner's clan may collect it.")
            )
        paid = management.paid_until_s - now_s
        about = (
            f"{f'Paid for {duration(paid)}' if paid > 0 else 'Upkeep is overdue'}. "
            f"Left alone, it goes wild in {duration(management.wild_s - now_s)}."
        )
        price, colour = f"{management.upkeep_per_day:,} ¤ a day", p.WHITE if paid > 0 else p.ORANGE
        rows.append(Row("Pay upkeep...", self._ask_days, price, colour=colour, about=about))
        for each in management.improvements:
            row = Row(f"{sentence(each.name)} {each.tier}", None, "best", colour=p.STEEL, about=each.text)
            if each.price is not None:
                row = row._replace(
                    label=f"{sentence(each.name)} {each.tier} → {each.tier + 1}",
                    action=partial(game.send, actions.improve, holding.flag, each.key),
                    note=f"{each.price:,} ¤",
                    colour=p.WHITE if each.price <= game.view.me.credits else p.STEEL,
                )
            rows.append(row)
        return rows + [abandon_row(game, holding.name, holding.place)] * (holding.stance == "own")

    def _ask_days(self) -> None:
        game, price = self.game, self.management.upkeep_per_day
        pay = partial(game.send, game.actions.pay_upkeep, self.holding.flag)
        rows = [Row(counted(days, "day"), partial(pay, days), f"{days * price:,} ¤") for days in _UPKEEP_DAYS]
        game.open(Popup(game, "Pay upkeep for", rows))

    def mark(self, frame: Frame) -> None:
        if self.game.panels[-1] is not self:
            return
        unit, ground = self._chosen(), self.game.scene.ground
        for place in self._garrison.free_tiles(unit) if self._tab == _POST else []:
            frame.mark("square", ground(*place), p.SKY, 0.22)
        for each in self.management.garrison:
            if each.post and each.thing is unit:
                frame.mark("brackets", ground(*each.post), p.GOLD, 1, 1.2)
                self._garrison.mark_range(frame, each.thing, each.post)

    def draw(self, canvas: Canvas) -> None:
        game, holding, management = self.game, self.holding, self.management
        box = Box(5, 60, _WIDTH, canvas.height - 65)
        footer = f"{game.key('left')} {game.key('right')} page   ·   {game.key('back')} close"
        inside = window(canvas, box, sentence(holding.name), f"Lv {holding.level}", footer)
        x, y, right = inside.x + 2, inside.y + 1, inside.right - 2
        posted = sum(each.post is not None for each in management.garrison)
        canvas.text(f"Posted {posted}/{management.max_posted}", x, y, p.SILVER)
        reserve = f"Reserve {len(management.garrison) - posted}/{management.max_reserve}"
        canvas.text(reserve, right, y, p.SILVER, "right")
        canvas.bar(Box(x, y + 11, right - x, 11), management.worth / max(1, management.budget), p.SEA)
        worth = f"Worth {management.worth:,} of {management.budget:,} ¤"
        canvas.text(worth, (x + right) // 2, y + 13, align="centre")
        for tab, label in enumerate(_TABS):
            place = Box(x + 58 * tab, y + 26, 56, 14)
            button(canvas, place, label, partial(self._click_tab, tab), tab == self._tab)
        notes = Box(x, inside.bottom - 53, right - x, 55)
        row = self.draw_list(canvas, Box(inside.x, y + 44, inside.width, notes.y - y - 49))
        canvas.fill(x, notes.y - 4, notes.width, 1, p.SLATE)
        if row:
            canvas.lines(canvas.wrap(row.about or self._about(row), notes.width)[:5], x, notes.y, p.SILVER)

    def _about(self, row: Row) -> str:
        if not isinstance(unit := row.subject, Thing):
            return ""
        view, key, max_level = self.game.view, self.game.key, self.management.max_level
        facts = f"Level {unit.level}" + f", but {max_level} here" * (unit.level > max_level)
        if unit.turret:
            turret = view.content("turrets", unit.turret)
            against = view.catalog["matrix"].get(turret["class"], {})
            facts += f". Range {turret['min_range']}-{turret['max_range']}"
            if any(against.values()):
                best, worst = (pick(against, key=against.get).replace("_", " ") for pick in (max, min))
                facts += f", best against {best} and worst against {worst}"
        if self._tab == _GARRISON or not self._garrison.can_reserve(unit):
            return f"{facts}."
        return f"{facts}.\n{key('stow')} puts it in the reserve, to come out when a defender falls."
