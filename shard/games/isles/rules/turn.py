"""What the phases of one turn share: its dice, its accepted orders, and who is told what."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from protocol.isles import Battle, Goods, Happening, Order
from shard.games.isles.content import Content
from shard.games.isles.rules.dice import Dice
from shard.games.isles.rules.goods import add_to
from shard.games.isles.rules.map_layout import steps_between
from shard.games.isles.rules.orders import Quote
from shard.games.isles.rules.sight import regions_in_sight
from shard.games.isles.rules.state import NEUTRAL, UNDEAD, Army, Region, World


class Task(NamedTuple):
    """An order that was accepted."""

    seat: int
    order: Order
    quote: Quote


class Turn:
    def __init__(self, content: Content, world: World) -> None:
        self.content, self.world = content, world
        self.dice = Dice(world.seed, f"turn {world.turn}")
        self.seats = [seat for seat, player in enumerate(world.players) if not player.is_out]
        self.tasks: list[Task] = []
        self.bills: dict[int, Goods] = {seat: {} for seat in self.seats}
        self.seen: dict[int, set[int]] = {seat: set() for seat in self.seats}
        self.update_sight()

    def update_sight(self) -> None:
        for seat in self.seats:
            self.seen[seat] |= regions_in_sight(self.content, self.world, seat)

    def tasks_of(self, kind: str) -> list[Task]:
        return [task for task in self.tasks if task.order.kind == kind]

    def army_tasks(self, kind: str) -> Iterator[tuple[Task, Army]]:
        """Those whose army is still alive when their moment comes. The others fail."""
        for task in self.tasks_of(kind):
            if army := self.army(task.order.army):
                yield task, army
            else:
                self.fail(task, "the army is gone")

    def castle_tasks(self, kind: str) -> list[tuple[Task, Region]]:
        return [(task, self.world.regions[task.order.castle or 0]) for task in self.tasks_of(kind)]

    def army(self, army_id: int | None) -> Army | None:
        return None if army_id is None else self.world.armies.get(army_id)

    def charge(self, task: Task) -> None:
        add_to(self.bills[task.seat], task.quote.price)

    def pay(self, seat: int, goods: Goods) -> None:
        add_to(self.world.players[seat].purse, goods)

    def fail(self, task: Task, cause: str) -> None:
        self.report([task.seat], "failed", f"{task.quote.text}: {cause}.", task.order.castle)

    def report(
        self,
        sides: Iterable[int],
        kind: Any,
        text: str,
        region: int | None = None,
        battle: Battle | None = None,
    ) -> None:
        if seats := {side for side in sides if side >= 0}:
            happening = Happening(kind=kind, text=text[0].upper() + text[1:], region=region, battle=battle)
            for seat in seats:
                self.world.players[seat].report.append(happening)

    def report_to_witnesses(self, region: Region, kind: Any, text: str) -> None:
        self.report([seat for seat in self.seats if region.id in self.seen[seat]], kind, text, region.id)

    def title(self, army: Army) -> str:
        name = self.content.creatures[army.race].name
        if army.side == UNDEAD:
            return f"the {name}"
        return f"the neutral {name}" if army.side == NEUTRAL else f"{{{army.side}}}'s {name}"

    def destroy(self, army: Army, victor: Army | None) -> None:
        """With no victor to take them, its artifacts are left at the castle that it was last at."""
        del self.world.armies[army.id]
        region = self.world.regions[army.at]
        if army.side != UNDEAD:
            region.deaths += army.max_health
            self.world.deaths += army.max_health
        if victor:
            self.give(victor, army.artifacts)
        else:
            region.artifacts += army.artifacts

    def hurt(self, army: Army, damage: int, cause: str, seat: int | None, user: Army | None = None) -> None:
        """By a seat's magic. Where no army used it, the seat's nearest counts as the victor."""
        army.health -= damage
        if army.health <= 0:
            self.report([army.side], "battle", f"{cause} destroyed {self.title(army)}.", army.at)
            self.destroy(army, user or self._nearest(seat, army))

    def _nearest(self, seat: int | None, victim: Army) -> Army | None:
        def distance(army: Army) -> int:
            here, there = self.world.regions[army.at], self.world.regions[victim.at]
            return steps_between((here.q, here.r), (there.q, there.r))

        own = [army for army in self.world.armies.values() if army.side == seat and army is not victim]
        return min(own, key=lambda army: (distance(army), -army.health), default=None)

    def give(self, army: Army, artifacts: tuple[str, ...]) -> None:
        army.artifacts += artifacts
        for key in artifacts:
            self.report(
                [army.side],
                "artifact",
                f"{self.title(army)} took {self.content.artifacts[key].name}.",
                army.at,
            )

    def sink(self, region: Region, count: int | None = None) -> None:
        """Lowers the highest `count` tiles, or all."""
        lowered = sorted(region.tiles, key=lambda tile: -tile.height)[:count]
        tiles = [tile._replace(height=tile.height - 1) if tile in lowered else tile for tile in region.tiles]
        region.tiles = tuple(tile for tile in tiles if tile.height)
        if fallen := len(tiles) - len(region.tiles):
            text = f"{fallen} tile{'s' * (fallen > 1)} of {region.name} fell into the sky."
            self.report_to_witnesses(region, "crumble", text)
