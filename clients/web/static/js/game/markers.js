// The buttons that lie on the map: castles' names, armies, and where the chosen army can march.

import { armyPoint } from "../map/scene.js";
import { state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { emblem } from "../ui/emblems.js";
import { icon, kindIcon } from "../ui/icons.js";
import { meter } from "../ui/parts.js";
import { count, withNames } from "../ui/words.js";
import { armyName, armyOf, choose, desk, isChosen, isMine, sideName, whereabouts } from "./desk.js";
import { odds, options, toggle } from "./offers.js";

/** @import { Scene, Site } from "../map/scene.js" */

const ARMY_SPACING = 36;
const ARMIES_IN_A_ROW = 4;

/** @param {string} key @param {Point} point @param {Child} content */
function pin(key, { x, y }, content) {
  return h("div.pin", { key, style: { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` } }, content);
}

/** Icons of the orders given here, apart from marches. @param {(order: Order) => boolean} isHere */
function seals(isHere) {
  const given = state.plan?.given.filter(({ order }) => order.kind !== "move" && isHere(order)) ?? [];
  return (
    given.length > 0 &&
    h(
      "span.seals",
      {},
      given.map(({ order }) => kindIcon(order.kind)),
    )
  );
}

/** @param {Board} board @param {number} id @param {Site} site */
function placeMarker(board, id, site) {
  const region = board.regions.find((each) => each.id === id);
  const common = { "aria-pressed": isChosen("region", id), onclick: () => choose({ kind: "region", id }) };
  if (!region)
    return pin(
      `region ${id}`,
      site,
      h("button.unexplored", { ...common, "aria-label": "Unexplored region" }, "?"),
    );
  const { name, node, level, owner, in_sight, artifact } = region;
  const plate = h(
    "button.plate",
    {
      ...common,
      class: [isMine(region) && "mine", owner !== null && "owned", !in_sight && "remembered"]
        .filter(Boolean)
        .join(" "),
      style: { "--side": sideColour(owner) },
      "aria-label": `${name}, ${node === "castle" ? `level ${level} castle, ${sideName(region)}` : node}`,
    },
    node === "castle" && h("b", {}, level),
    h("span.name", {}, name),
    artifact && icon("artifact"),
    board.report.some((happening) => happening.battle && happening.region === id) &&
      h("span.clash", {}, icon("battle")),
    seals((order) => order.castle === id),
  );
  return pin(`region ${id}`, site, plate);
}

/** @param {Army} army @param {Point} point @param {number} index among those at that point @param {number} total */
function armyMarker(army, point, index, total) {
  const { id, strength } = army;
  const [column, row] = [index % ARMIES_IN_A_ROW, Math.floor(index / ARMIES_IN_A_ROW)];
  // At a castle they stand to either side of it, and on a bridge in a line.
  const beside = (column % 2 ? -1 : 1) * (42 + Math.floor(column / 2) * ARMY_SPACING);
  const inLine = (column - (Math.min(total, ARMIES_IN_A_ROW) - 1) / 2) * ARMY_SPACING;
  const button = h(
    "button.army",
    {
      class: isMine(army) && "mine",
      style: {
        "--side": sideColour(army.owner, army.race),
        left: `${army.to === null ? beside : inLine}px`,
        top: `${row * -48}px`,
      },
      "aria-label": `${armyName(army)}, ${sideName(army)}, ${whereabouts(army)}${strength ? `, ${strength.health} health` : ""}`,
      "aria-pressed": isChosen("army", id),
      onclick: () => choose({ kind: "army", id }),
    },
    emblem(army.race),
    h("span.health", {}, strength?.health ?? "?", strength && meter(strength.health, strength.max_health)),
    seals((order) => (order.army ?? order.target) === id),
  );
  return pin(`army ${id}`, point, button);
}

/** The chosen army's marches over one bridge. Longer ones would bury the map, so the panels offer those. @param {Board} board */
function marches(board) {
  const army = desk.chosen?.kind === "army" ? armyOf(desk.chosen.id) : undefined;
  if (!army) return [];
  const near = board.bridges.flatMap(({ ends }) => (ends.includes(army.at) ? ends : []));
  return options((order) => order.kind === "move" && order.army === army.id).filter(
    ({ isGiven, obstacle, order }) => isGiven || (!obstacle && near.includes(order.castle ?? -1)),
  );
}

/** @param {Scene} scene @param {import("./offers.js").Option} option */
function marchMarker(scene, option) {
  const { order, forecast, turns, isGiven, text } = option;
  const site = scene.sites.get(order.castle ?? -1);
  const chance = forecast && `${forecast.win_percent}%${forecast.is_certain ? "" : "?"}`;
  const button = h(
    "button.march",
    {
      class: forecast && odds(forecast),
      "aria-pressed": isGiven,
      "aria-label": [withNames(text), chance && `${chance} to win`].filter(Boolean).join(", "),
      onclick: () => toggle(option),
    },
    icon(isGiven ? "undo" : forecast ? "battle" : "flag"),
    isGiven ? "Undo" : (chance ?? "March"),
    !isGiven && h("small", {}, count(turns, "turn")),
  );
  return site && pin(`march ${order.castle}`, site, button);
}

/** @param {Board} board @param {Scene} scene */
export function markers(board, scene) {
  const armies = board.armies.toSorted((one, other) => one.id - other.id);
  const spot = (/** @type {Army} */ army) => [army.at, army.to, army.progress].join();
  return [
    [...scene.sites].map(([id, site]) => placeMarker(board, id, site)),
    armies.map((army) => {
      const point = armyPoint(scene, army);
      const company = armies.filter((other) => spot(other) === spot(army));
      return point && armyMarker(army, point, company.indexOf(army), company.length);
    }),
    marches(board).map((option) => marchMarker(scene, option)),
  ];
}
