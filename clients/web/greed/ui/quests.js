// The quest log.

import { h } from "../../common/ui/dom.js";
import { P } from "../art/art.js";
import { list, popup } from "./menu.js";
import { number, progress } from "./wording.js";

/** @import { Task } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */

/** @param {Game} game @returns {MenuPage} */
export function questsPage(game) {
  /** @param {string} quest */
  function travel(quest) {
    game.follow(quest);
    game.travelOn();
    return true;
  }
  /** @param {Task} task */
  function taskRow(task) {
    const { quest, title, goal, level } = task;
    const isFollowed = task === game.task;
    const choices = [
      { label: "Follow it", act: () => game.follow(quest) },
      goal && { label: "Travel there", act: () => travel(quest) },
    ];
    return {
      key: quest,
      label: title,
      about: `${progress(task)} Level ${level}${goal ? `, ${number(game.stepsTo(goal))} tiles away` : ""}.`,
      note: isFollowed
        ? "followed"
        : quest.startsWith("contract:")
          ? "contract"
          : task.taken
            ? "begun"
            : "new",
      colour: isFollowed ? P.GOLD : P.WHITE,
      act: () => game.open(popup(game, title, choices, { text: progress(task) })),
    };
  }
  return {
    press: (control) =>
      control === "travel" &&
      game.view.quests.tasks.some(({ quest }) => quest === game.focusedRow) &&
      travel(game.focusedRow),
    render() {
      const { tasks, keys, finished, total } = game.view.quests;
      const rows = [
        ...tasks.map(taskRow),
        ...keys.map((label) => ({ label, note: "key", about: "It opens a gate.", colour: P.SKY })),
        ...finished.map((label) => ({ label, note: "done", colour: P.STEEL })),
      ];
      return [
        h("p.lead", `You have finished ${finished.length} of ${total} quests.`),
        list(game, rows, "You have no quests. Talk to the people in a village."),
      ];
    },
  };
}
