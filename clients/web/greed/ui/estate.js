// The player's holdings, wherever they are, and the reports of what became of them.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { isSame } from "../../sdk/greed/index.js";
import { mix, P } from "../art/art.js";
import { focusedRow, list, popup, questionRow } from "./menu.js";
import { duration, number } from "./wording.js";

/** @import { Report } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { Row } from "./menu.js" */
/** @import { Panel } from "./panels.js" */

const HEADLINES = {
  repelled: { headline: "Raid repelled", colour: P.MINT },
  looted: { headline: "Looted", colour: P.ORANGE },
  captured: { headline: "Captured", colour: P.RED },
  wild: { headline: "Gone wild", colour: P.ORANGE },
  season: { headline: "Season over", colour: P.GOLD },
};
const HOW_TO_CLAIM =
  "Factories, keeps, outposts and war plants have a flag. Beat the guard and walk into it, and the site " +
  "earns for you. Leave a garrison, since others may raid it.";

/** @param {Game} game @param {string} name @param {Place} place */
export function abandonRow(game, name, place) {
  const abandon = () => game.send((session) => session.abandon(...place));
  return questionRow(
    game,
    "Abandon…",
    `Abandon ${name}?`,
    "Abandon it",
    abandon,
    "It goes wild. Its garrison and its store come back to you.",
  );
}

/** @param {Game} game @param {Report} report @param {number} index @returns {Row} */
function reportRow(game, { kind, name, place, at_s, text }, index) {
  const { headline, colour } = HEADLINES[kind] ?? { headline: "News", colour: P.WHITE };
  return {
    key: `report ${index}`,
    label: `${headline}: ${name}`,
    about: text,
    note: `${duration(game.worldTime - at_s)} ago`,
    colour: index < game.view.estate.unread ? colour : mix(colour, P.STEEL, 0.6),
    act: () =>
      game.open(
        popup(game, name, [{ label: "Travel there", act: () => game.travelTo({ name, place }) }], { text }),
      ),
  };
}

/** @param {Game} game @param {Place} place @returns {Row} */
function holdingRow(game, place) {
  const known = game.view.worldMap?.holdings.find((each) => isSame(each.place, place));
  const name = known?.name ?? `the holding at ${place.join(", ")}`;
  const safeS = (known?.safe_until_s ?? 0) - game.worldTime;
  const state = known
    ? `Level ${known.level}, ${safeS > 0 ? `safe for ${duration(safeS)}` : "open to raids"}. `
    : "";
  const choices = [
    { label: "Travel there", act: () => game.travelTo({ name, place }) },
    abandonRow(game, name, place),
  ];
  return {
    key: String(place),
    label: capital(name),
    about: `${state}Walk into its flag to collect its store, to arrange its garrison and to pay its upkeep.`,
    note: `${number(game.stepsTo(place))} away`,
    colour: P.YOURS,
    act: () => game.open(popup(game, capital(name), choices)),
  };
}

/** @param {Game} game @returns {Row} */
function claimRow(game) {
  const { worldMap, me } = game.view;
  const free = (worldMap?.holdings ?? []).filter(({ owner, level }) => !owner && level <= me.level);
  const nearest = free.sort((one, other) => game.stepsTo(one.place) - game.stepsTo(other.place)).at(0);
  if (!nearest) return { label: "Claim one", about: HOW_TO_CLAIM, colour: P.STEEL };
  const note = `level ${nearest.level}, ${number(game.stepsTo(nearest.place))} away`;
  return {
    label: `Unclaimed: ${nearest.name}`,
    about: HOW_TO_CLAIM,
    note,
    act: () => game.travelTo(nearest),
  };
}

/** @param {Game} game @returns {MenuPage} */
export function holdingsPage(game) {
  return {
    render() {
      const { estate, maxHoldings } = game.view;
      const held = estate.places.length;
      game.learned.add("holdings");
      game.keepFresh("askMap");
      return [
        h(
          "p.lead",
          held ? `You hold ${held} of the ${maxHoldings} that your level allows.` : "You hold no land.",
        ),
        list(game, [
          ...estate.places.map((place) => holdingRow(game, place)),
          (!held || held < maxHoldings) && claimRow(game),
          ...estate.reports.map((report, index) => reportRow(game, report, index)),
        ]),
      ];
    },
  };
}

/** The unread reports. They count as read once the player has closed it. @param {Game} game @returns {Panel} */
export function reportsPanel(game) {
  const unread = () => game.view.estate.reports.slice(0, game.view.estate.unread);
  const rows = () => unread().map((report, index) => ({ ...reportRow(game, report, index), report }));
  /** @type {Panel} */
  const panel = {
    kind: "popup wide",
    title: "News of your holdings",
    isOpen: () => unread().length > 0,
    onClose: () => game.quietly(game.session.readReports()),
    press(control) {
      const chosen = control === "travel" && rows().find(({ key }) => key === focusedRow(game, rows())?.key);
      return chosen && game.travelTo(chosen.report);
    },
    render: () => [list(game, rows()), h("button.primary", { onclick: () => game.close(panel) }, "Done")],
  };
  return panel;
}
