// The season's tables with the hall of fame, and the leaders by XP.

import { h } from "../../common/ui/dom.js";
import { P } from "../art/art.js";
import { tone } from "./widgets.js";
import { duration, number } from "./wording.js";

/** @import { Score } from "../../sdk/greed/notices.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */

/** @param {string} caption @param {{cells: (string | number)[], colour: Colour}[]} rows */
function table(caption, rows) {
  const body = rows.map(({ cells, colour }) =>
    h(
      "tr",
      { style: tone(colour) },
      cells.map((cell) => h("td", { dir: "auto" }, cell)),
    ),
  );
  return h(
    "table",
    h("caption", caption),
    h("tbody", body.length ? body : h("tr", h("td.dim", "Nobody yet."))),
  );
}

/** @param {number} rank @param {boolean} isMine */
function colourOf(rank, isMine) {
  return isMine ? P.YOURS : rank <= 3 ? P.GOLD : P.WHITE;
}

/** @param {Score[]} all @param {string | null} own */
function scores(all, own) {
  return all.map(({ rank, name, points }) => ({
    cells: [rank, name, number(points)],
    colour: colourOf(rank, name === own),
  }));
}

/** @param {Game} game @returns {MenuPage} */
export function seasonPage(game) {
  return {
    render() {
      const { season, me, clan } = game.view;
      game.keepFresh("askSeason");
      if (!season) return h("p.empty", "No season is known.");
      const fame = season.hall_of_fame.flatMap((past) => [
        ...(past.mech ? [{ cells: [past.number, past.mech.name, "mech"], colour: P.GOLD }] : []),
        ...(past.clan ? [{ cells: [past.number, past.clan.name, "clan"], colour: P.SILVER }] : []),
      ]);
      const { mine } = season;
      return h(
        "div.scroll",
        { tabindex: 0 },
        h(
          "p.lead",
          h("b", `Season ${season.number}`),
          ` ends in ${duration(season.ends_s - game.worldTime)}. `,
          mine
            ? `You are number ${number(mine.rank)}, with ${number(mine.points)} points. `
            : "You have no points yet. ",
          "Holdings score for as long as they are held.",
        ),
        h(
          "div.tables",
          table("Mechs", scores(season.mechs, me.name)),
          table("Clans", scores(season.clans, clan.name)),
          table("Hall of fame", fame),
        ),
      );
    },
  };
}

/** @param {Game} game @returns {MenuPage} */
export function leadersPage(game) {
  return {
    render() {
      const { leaderboard } = game.view;
      game.keepFresh("askLeaderboard");
      if (!leaderboard) return h("p.empty", "Asking the world…");
      const { top, mine } = leaderboard;
      const standings = mine && !top.some(({ rank }) => rank === mine.rank) ? [...top, mine] : top;
      const rows = standings.map(({ rank, name, xp, level }) => ({
        cells: [rank, name, `${number(xp)} XP`, `level ${level}`],
        colour: colourOf(rank, rank === mine?.rank),
      }));
      return h("div.scroll", { tabindex: 0 }, h("div.tables", table("By XP", rows)));
    },
  };
}
