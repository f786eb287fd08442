// The buttons that lie on the map: castles' names, armies, and where the chosen army can march.

import { h } from "../../common/ui/dom.js";
import { count } from "../../common/ui/text.js";
import { armyPoint } from "../map/scene.js";
import { state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { icon, kindIcon } from "../ui/icons.js";
import { withNames } from "../ui/text.js";
import { meter } from "../ui/widgets.js";
import { armyName, describeArmy, isMine, sideName, whereabouts } from "./lookups.js";
import { odds, options, toggle } from "./offers.js";
import { choose, isChosen } from "./selection.js";

/** @import { Scene, Site } from "../map/scene.js" */

const BESIDE_CASTLE = 44;
const BESIDE_EACH_OTHER = 18;

/** @param {string} key @param {Point} point @param {Child} content */
function pin(key, { x, y }, content) {
  return h("div.pin", { key, style: { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` } }, content);
}

/** Icons of the orders given here, apart from marches. @param {(order: Order) => boolean} isHere */
function orderIcons(isHere) {
  const given = state.plan?.given.filter(({ order }) => order.kind !== "move" && isHere(order)) ?? [];
  const icons = given.map(({ order }) => kindIcon(order.kind));
  return icons.length > 0 && h("span.order-icons", icons);
}

/** @param {Board} board @param {number} id @param {Site} site */
function placeMarker(board, id, site) {
  const region = board.regions.find((each) => each.id === id);
  const common = { "aria-pressed": isChosen("region", id), onclick: () => choose({ kind: "region", id }) };
  if (!region) {
    const unexplored = h("button.unexplored", { ...common, "aria-label": "Unexplored region" }, "?");
    return pin(`region ${id}`, site, unexplored);
  }
  const { name, node, level, owner, in_sight, artifacts } = region;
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
    node === "castle" && h("b", level),
    h("span.name", name),
    artifacts.length > 0 && icon("artifact"),
    board.report.some((happening) => happening.battle && happening.region === id) &&
      h("span.clash", icon("battle")),
    orderIcons((order) => order.castle === id),
  );
  return pin(`region ${id}`, site, plate);
}

/** @param {Army} army @param {Point} point @param {Army[]} stack all at that point */
function armyMarker(army, point, stack) {
  const { id, strength } = army;
  const isCrowded = stack.length > 2;
  const leader = stack.find((each) => isChosen("army", each.id)) ?? stack[0];
  if (isCrowded && army !== leader) return null;
  const spread = army.to === null ? BESIDE_CASTLE : stack.length > 1 ? BESIDE_EACH_OTHER : 0;
  const next = stack[(stack.indexOf(army) + 1) % stack.length];
  const others = h(
    "button.others",
    {
      style: { "--side": sideColour(next.owner, next.race), left: `${-spread}px` },
      "aria-label": `Next of ${stack.length} armies ${whereabouts(army)}`,
      onclick: () => choose({ kind: "army", id: next.id }),
    },
    `+${stack.length - 1}`,
  );
  const button = h(
    "button.army",
    {
      class: army.owner !== null && (isMine(army) ? "owned mine" : "owned"),
      style: {
        "--side": sideColour(army.owner, army.race),
        left: `${isCrowded || army === stack[0] ? spread : -spread}px`,
      },
      "aria-label": `${armyName(army)}, ${describeArmy(army)}${strength ? `, ${strength.health} health` : ""}`,
      "aria-pressed": isChosen("army", id),
      onclick: () => choose({ kind: "army", id }),
    },
    emblem(army.race),
    h("span.health", strength?.health ?? "?", strength && meter(strength.health, strength.max_health)),
    orderIcons((order) => (order.army ?? order.target) === id),
  );
  // A crowd keeps one marker whoever leads it, so that its button keeps the focus.
  return pin(`army ${isCrowded ? stack[0].id : id}`, point, [button, isCrowded && others]);
}

function marches() {
  const all = options((order) => order.kind === "move" && isChosen("army", order.army ?? -1));
  return all.filter((option) => option.isGiven || !option.obstacle);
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
    !isGiven && turns > 1 && h("small", count(turns, "turn")),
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
      const stack = armies.filter((other) => spot(other) === spot(army));
      return point && armyMarker(army, point, stack);
    }),
    marches().map((option) => marchMarker(scene, option)),
  ];
}
