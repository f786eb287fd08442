// The panels that list what a player has, and what they have ordered.

import { h } from "../../common/ui/dom.js";
import { capital, count } from "../../common/ui/text.js";
import { isPlaying, mySeat, raceOf, state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { icon } from "../ui/icons.js";
import { goods } from "../ui/widgets.js";
import { armyRow, attributed, group, threats } from "./inspector.js";
import { isMine, placeName, whereabouts } from "./lookups.js";
import { actionOf, CASTLE_ORDERS, isIdle, options, toggle } from "./offers.js";
import { choose } from "./selection.js";

/** @import { Option } from "./offers.js" */

/** @param {Army} army */
function armyStatus(army) {
  const action = actionOf(army);
  if (action?.order.kind === "move") return `Marching to ${placeName(action.order.castle)}`;
  return action?.text ?? capital(isIdle(army) ? `idle ${whereabouts(army)}` : whereabouts(army));
}

/**
 * A castle's order in brief, so that a large realm need not be visited castle by castle.
 * @param {Region} region @param {Option} option
 */
function shortcut(region, option) {
  const { order, text, cost, obstacle, isGiven } = option;
  const isRisky = order.kind === "harvest" && region.tiles.some((tile) => tile.height === 1);
  return h(
    "button",
    {
      key: order.kind,
      title: obstacle ?? text,
      "aria-label": `${text} at ${region.name}`,
      "aria-pressed": isGiven,
      disabled: obstacle !== null && !isGiven,
      onclick: () => toggle(option),
    },
    capital(order.kind),
    isRisky ? h("small.risk", "Tiles fall") : h("small", goods(cost) || "Land sinks"),
  );
}

/** @param {Region} region */
function castleRow(region) {
  const { id, name, race, level, owner, income } = region;
  const orders = options((order) => order.castle === id && CASTLE_ORDERS.includes(order.kind));
  const shortcuts = orders.map((option) => shortcut(region, option));
  return h(
    "div.holding",
    { key: id },
    h(
      "button.row",
      { style: { "--side": sideColour(owner) }, onclick: () => choose({ kind: "region", id }) },
      emblem(race),
      h("span.grow", h("span", name), h("small", `Level ${level} ${raceOf(race)?.name}`)),
      goods(income, "+"),
    ),
    h("div.shortcuts", shortcuts),
  );
}

/** @param {Board} board @param {SpellEntry} spell */
function spellRow(board, { key, name, text, sphere, mana }) {
  const wait = board.cooldowns[key];
  return h(
    "button.row",
    { key, onclick: () => choose({ kind: "spell", id: key }) },
    icon("spell"),
    h("span.grow", h("span", name), h("small", wait ? `Ready in ${count(wait, "turn")}` : text)),
    goods({ [sphere]: mana }),
  );
}

/** @param {Board} board */
export function realmPanel(board) {
  if (!isPlaying()) return h("p.empty", "Choose an army or a castle on the map to look at it.");
  const sphere = raceOf(mySeat()?.race ?? null)?.sphere;
  const castles = board.regions.filter(isMine).sort((one, other) => one.name.localeCompare(other.name));
  const armyRows = board.armies.filter(isMine).map((army) => armyRow(army, armyStatus(army)));
  const spellRows = state.catalog.spells
    .filter((spell) => spell.sphere === sphere)
    .map((spell) => spellRow(board, spell));
  return [
    threats(board),
    group("Your armies", armyRows),
    group("Your castles", castles.map(castleRow)),
    group("Your spells", spellRows),
  ];
}

export function ordersPanel() {
  const given = state.plan?.given.map((offer) => attributed({ ...offer, isGiven: true })) ?? [];
  const advice = isPlaying()
    ? "No orders yet. Choose an army or a castle to give one."
    : "You give no more orders in this match.";
  return group("This turn's orders", given) || h("p.empty", advice);
}
