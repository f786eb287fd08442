// The orders that the server offers, as buttons that give them and take them back.

import { h } from "../../common/ui/dom.js";
import { count, sentence } from "../../common/ui/text.js";
import { sendCommand } from "../session.js";
import { state } from "../state.js";
import { icon, kindIcon } from "../ui/icons.js";
import { withNames } from "../ui/text.js";
import { goods } from "../ui/widgets.js";

/** @typedef {Offer & {isGiven: boolean}} Option */

export const CASTLE_ORDERS = ["recruit", "upgrade", "harvest"];
const KINDS = ["recruit", "move", "explore", "heal", "merge", "upgrade", "harvest", "power", "spell"];

/** @param {Order} order */
function keyOf({ kind, army, castle, target, spell }) {
  return [kind, spell, army, castle, target].join();
}

/**
 * Given and not, in an order that giving one does not change.
 * @param {(order: Order) => boolean} wanted @returns {Option[]}
 */
export function options(wanted) {
  const given = state.plan?.given.map((offer) => ({ ...offer, isGiven: true })) ?? [];
  const open = state.plan?.offers.map((offer) => ({ ...offer, isGiven: false })) ?? [];
  return [...given, ...open]
    .filter((option) => wanted(option.order))
    .sort(
      (one, other) =>
        KINDS.indexOf(one.order.kind) - KINDS.indexOf(other.order.kind) ||
        one.turns - other.turns ||
        keyOf(one.order).localeCompare(keyOf(other.order)),
    );
}

/** The one thing that it has been told to do this turn, besides its power. @param {Army} army */
export function actionOf(army) {
  return state.plan?.given.find(({ order }) => order.army === army.id && order.kind !== "power");
}

/** @param {Army} army one of mine */
export function isIdle(army) {
  return army.to === null && !actionOf(army);
}

/** @param {Option} option */
export function toggle({ order, isGiven }) {
  return sendCommand({ do: isGiven ? "undo" : "order", turn: state.plan?.turn ?? 0, order });
}

/** @param {Forecast} forecast */
export function odds({ win_percent }) {
  return win_percent >= 75 ? "fair" : win_percent >= 40 ? "even" : "poor";
}

/** @param {Order} move @param {Forecast} forecast */
function forecastLine({ army, castle }, forecast) {
  const hasHelp = state.plan?.given.some(
    ({ order }) => order.kind === "move" && order.castle === castle && order.army !== army,
  );
  const { win_percent, health_left, is_certain } = forecast;
  const words = [
    `${is_certain ? "" : "Perhaps "}${win_percent}% to win${hasHelp ? " alone" : ""}`,
    win_percent > 0 && `~${health_left} health left`,
    !is_certain && "their strength is hidden",
  ];
  return h("small.forecast", { class: odds(forecast) }, icon("battle"), words.filter(Boolean).join(", "));
}

/** @param {Option} option @param {Child} note */
export function optionButton(option, note = null) {
  const { order, text, cost, turns, forecast, obstacle, isGiven } = option;
  return h(
    "button.option",
    {
      key: keyOf(order),
      "data-kind": order.kind,
      "aria-pressed": isGiven,
      disabled: obstacle !== null && !isGiven,
      onclick: () => toggle(option),
    },
    isGiven ? icon("check") : kindIcon(order.kind),
    h(
      "span.grow",
      h("span", withNames(text)),
      note && h("small", note),
      forecast && forecastLine(order, forecast),
      obstacle && h("small.obstacle", sentence(obstacle)),
    ),
    h(
      "span.price",
      goods(cost),
      turns > 0 && h("small", count(turns, "turn")),
      isGiven && h("small.undo", icon("undo"), "Undo"),
    ),
  );
}
