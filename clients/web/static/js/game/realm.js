// The panels that list what a player has, and what they have ordered.

import { isPlaying, mySeat, raceOf, state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { emblem } from "../ui/emblems.js";
import { icon } from "../ui/icons.js";
import { goods } from "../ui/parts.js";
import { capital, count } from "../ui/words.js";
import { choose, isMine, placeName, whereabouts } from "./desk.js";
import { armyRow, attributed, group } from "./inspector.js";
import { options } from "./offers.js";

/** @param {Army} army */
function errand(army) {
  const move = state.plan?.given.find(({ order }) => order.army === army.id && order.kind === "move");
  return move ? `Marching to ${placeName(move.order.castle)}` : capital(whereabouts(army));
}

/** @param {Region} region */
function castleRow({ id, name, race, level, owner, income }) {
  const [recruit] = options((order) => order.castle === id && order.kind === "recruit");
  const news = recruit?.isGiven ? ", recruiting" : recruit?.obstacle === null ? ", can recruit" : "";
  return h(
    "button.row",
    { key: id, style: { "--side": sideColour(owner) }, onclick: () => choose({ kind: "region", id }) },
    emblem(race),
    h("span.grow", {}, h("span", {}, name), h("small", {}, `Level ${level}${news}`)),
    goods(income, "+"),
  );
}

/** @param {Board} board @param {SpellEntry} spell */
function spellRow(board, { key, name, text, sphere, mana }) {
  const wait = board.cooldowns[key];
  return h(
    "button.row",
    { key, onclick: () => choose({ kind: "spell", id: key }) },
    icon("spell"),
    h("span.grow", {}, h("span", {}, name), h("small", {}, wait ? `Ready in ${count(wait, "turn")}` : text)),
    goods({ [sphere]: mana }),
  );
}

/** @param {Board} board */
export function realmPanel(board) {
  if (!isPlaying()) return h("p.empty", {}, "Choose an army or a castle on the map to look at it.");
  const sphere = raceOf(mySeat()?.race ?? null)?.sphere;
  const castles = board.regions.filter((region) => isMine(region) && region.node === "castle");
  return [
    group(
      "Your armies",
      board.armies.filter(isMine).map((army) => armyRow(army, errand(army))),
    ),
    group("Your castles", castles.map(castleRow)),
    group(
      "Your spells",
      state.catalog.spells.filter((spell) => spell.sphere === sphere).map((spell) => spellRow(board, spell)),
    ),
  ];
}

export function ordersPanel() {
  const given = state.plan?.given.map((offer) => attributed({ ...offer, isGiven: true })) ?? [];
  const advice = isPlaying()
    ? "No orders yet. Choose an army or a castle to give one."
    : "You give no more orders in this match.";
  return group("This turn's orders", given) || h("p.empty", {}, advice);
}
