"""The quest log."""

from functools import partial

from clients.desktop.art import palette as p
from clients.desktop.ui.menu import Menu, Row
from clients.python_bot import notices


def progress(task: notices.Task) -> str:
    return f"{task.text} ({task.done}/{task.count})" if task.count > 1 else task.text


class Quests(Menu):
    title = "Quests"
    empty = "You have no quests. Talk to the people in a village."
    row_height = 14

    def press(self, control: str) -> None:
        game, tasks = self.game, self.game.view.quests.tasks
        if control == "travel" and self.index < len(tasks):
            game.follow(tasks[self.index].quest)
            game.travel_on()
        else:
            super().press(control)

    def rows(self) -> list[Row]:
        game, quests, rows = self.game, self.game.view.quests, []
        for task in quests.tasks:
            way = (
                f"\n\n{game.steps_to(task.goal):,} tiles away. {game.key('travel')} travels."
                if task.goal
                else ""
            )
            about = f"{progress(task)}{way}\n\nMeant for level {task.level}. Choose it to follow it."
            followed, is_contract = task is game.task, task.quest.startswith("contract:")
            note = "followed" if followed else "contract" if is_contract else "begun" if task.taken else "new"
            follow = partial(game.follow, task.quest)
            rows.append(Row(task.title, follow, note, colour=p.GOLD if followed else p.WHITE, about=about))
        summary = f"You have finished {len(quests.finished)} of {quests.total} quests."
        rows += [Row(name, None, "key", colour=p.SKY, about="It opens a gate.") for name in quests.keys]
        return rows + [Row(title, None, "done", colour=p.STEEL, about=summary) for title in quests.finished]
