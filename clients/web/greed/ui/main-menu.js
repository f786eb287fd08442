// The menu whose tabs hold the larger pages.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { play } from "../art/speaker.js";
import { clanPage } from "./clan.js";
import { holdingsPage } from "./estate.js";
import { inventoryPage } from "./inventory.js";
import { accountPage, helpPage, optionsPage } from "./options.js";
import { armyPage } from "./orders.js";
import { partyPage } from "./party.js";
import { questsPage } from "./quests.js";
import { leadersPage, seasonPage } from "./rankings.js";
import { beside, tabs } from "./widgets.js";
import { credits } from "./wording.js";
import { mapPage } from "./world-map.js";

/** @import { Game } from "../game.js" */
/** @import { Panel } from "./panels.js" */

/** @typedef {Pick<Panel, "render" | "press" | "onRender">} MenuPage */

/** Those that have a key are named as its control. @type {Record<string, (game: Game) => MenuPage>} */
export const PAGES = {
  inventory: inventoryPage,
  army: armyPage,
  quests: questsPage,
  map: mapPage,
  holdings: holdingsPage,
  party: partyPage,
  clan: clanPage,
  season: seasonPage,
  leaders: leadersPage,
  account: accountPage,
  options: optionsPage,
  help: helpPage,
};

/** @param {Game} game @param {string} first @returns {Panel} */
export function mainMenu(game, first) {
  const names = Object.keys(PAGES);
  let [name, page] = [first, PAGES[first](game)];
  /** @param {string} chosen */
  function show(chosen) {
    if (chosen !== name) [name, page] = [chosen, PAGES[chosen](game)];
    play("tick", 0.3);
    return true;
  }
  return {
    kind: "menu",
    title: "Menu",
    aside: () => credits(game.view.me.credits),
    page: () => name,
    press(control) {
      if (control === name) return game.close();
      const other = control in PAGES ? control : beside(names, name, control);
      return other ? show(other) : page.press?.(control);
    },
    onRender: () => page.onRender?.(),
    render: () => [
      tabs(names, name, show, capital),
      h("div.page", { key: name, role: "tabpanel", "aria-label": capital(name) }, page.render()),
    ],
  };
}
