"""What a board offers on a day, and how a contract is stored and worded."""

from collections.abc import Iterator
from typing import NamedTuple

from protocol.greed.notices import Task
from shard.games.greed.content import Content
from shard.games.greed.content.schema.contracts import Contracts, Job
from shard.games.greed.worldgen.dice import Dice, Purpose
from shard.games.greed.worldgen.land import ScatteredSite

DAY_S = 86_400

OfferId = tuple[int, int, int]
"""The start of its day, its board's place, and its position on the board."""


class Contract(NamedTuple):
    """It is stored, as a list."""

    offer: OfferId
    job: str
    site: str
    place: tuple[int, int]
    radius: int
    level: int
    done: int = 0
    lured_to: tuple[int, int] | None = None
    """Where the wanted enemy has come out."""

    def covers(self, x: int, y: int, slack: int = 0) -> bool:
        return max(abs(x - self.place[0]), abs(y - self.place[1])) <= self.radius + slack


def day_length_s(content: Content) -> int:
    return content.holdings.day_s if content.holdings else DAY_S


def offers(settings: Contracts, sites: list[ScatteredSite], board: int, day_s: int) -> Iterator[Contract]:
    """The same for everyone. No site and no job comes twice while there are others."""
    used: set[str] = set()
    first = Dice(board, Purpose.CONTRACT, day_s).below(len(sites) or 1)
    for position in range(settings.per_day if sites else 0):
        name, box, level = sites[(first + position) % len(sites)]
        jobs = [key for key, job in settings.jobs.items() if job.min_level <= level <= job.max_level]
        if jobs := [key for key in jobs if key not in used] or jobs:
            used.add(job := jobs[Dice(board, Purpose.CONTRACT, day_s, position).below(len(jobs))])
            middle = (box.left + box.right) // 2, (box.top + box.bottom) // 2
            radius = max(box.right - middle[0], box.bottom - middle[1]) + settings.margin
            yield Contract((day_s, board, position), job, name, middle, radius, level)


def with_jobs(content: Content, contracts: list[Contract]) -> list[tuple[Contract, Job]]:
    """One whose job the content no longer has is passed over."""
    jobs = content.contracts.jobs if content.contracts else {}
    return [(contract, jobs[contract.job]) for contract in contracts if contract.job in jobs]


def title_of(contract: Contract, job: Job) -> str:
    return f"{job.title}: {contract.site}"


def task_of(content: Content, contract: Contract, job: Job) -> Task:
    key, title = "contract:{}:{}:{}".format(*contract.offer), title_of(contract, job)
    wanted = content.enemies[job.wanted].name if job.wanted else None
    if wanted and contract.lured_to:
        text = f"Defeat {wanted}."
        return Task(key, title, text, True, "defeat", job.wanted, 0, 1, contract.level, contract.lured_to)
    text = f"Defeat {job.count} enemies at or near the {contract.site}"
    text += f", to draw out {wanted}." if wanted else "."
    return Task(
        key, title, text, True, "defeat", None, contract.done, job.count, contract.level, contract.place
    )
