// What the mech carries, and the workshop: giving, merging, swapping turrets and loading carriers.

import { h } from "../../common/ui/dom.js";
import { Entity, placeOf } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { card } from "./inspector.js";
import { askNumber, listWithCard, popup, rowFor } from "./menu.js";
import { give, isHelpfulItem, stow, stowFocused } from "./slots.js";
import { deployPicker } from "./tile-picker.js";
import { stacked, titleOf } from "./wording.js";

/** @import { Unit } from "../../sdk/greed/navigation.js" */
/** @import { Thing } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { MaybeRow, Row } from "./menu.js" */

/** @param {Game} game @returns {MenuPage} */
export function inventoryPage(game) {
  const { view } = game;
  /** @param {Thing[]} things @param {number} depth @returns {Row[]} */
  const listed = (things, depth) =>
    stacked(things).flatMap(([thing, ...others]) => {
      const unload = {
        label: "Take it out",
        act: () => game.send((session) => session.load(thing, view.me)),
      };
      const open = () => game.open(depth ? menuOf(game, thing, [unload]) : thingMenu(game, thing));
      const row = rowFor(game, thing, open, depth ? "inside" : thing.slot ? `slot ${thing.slot}` : "");
      const label = others.length ? `${row.label} x${others.length + 1}` : row.label;
      return [{ ...row, label, depth }, ...listed(thing.cargo, depth + 1)];
    });
  const openMech = () => game.open(menuOf(game, view.me, workshop(game, view.me)));
  return {
    press: (control) => stowFocused(game, control),
    render: () => listWithCard(game, [rowFor(game, view.me, openMech, "you"), ...listed(game.carried, 0)]),
  };
}

/** @param {Game} game @param {Unit} subject @param {MaybeRow[]} rows */
function menuOf(game, subject, rows) {
  const title = subject === game.view.me ? "Your mech" : titleOf(game.view, subject);
  return popup(game, title, rows, { above: () => h("div.scroll.subject", card(game, subject)) });
}

/** @param {Game} game @param {Thing} thing */
export function thingMenu(game, thing) {
  const carried = game.carried.filter(({ base, id }) => base && id !== thing.id);
  const isUsable = thing.slot > 0 && isHelpfulItem(game, thing);
  function deploy() {
    game.close();
    game.open(deployPicker(game, thing));
  }
  const waiting = "Empty slots fill at random after a turn. Use or stow what is in one.";
  const panel = menuOf(game, thing, [
    isUsable && { label: "Use on your mech", act: () => give(game, thing, game.view.me) },
    isUsable &&
      pick(game, "Give to", [...carried.filter(({ slot }) => slot), ...withinReach(game)], (taker) =>
        give(game, thing, taker),
      ),
    thing.slot && { label: thing.item ? "Drop…" : "Deploy…", act: deploy },
    thing.slot
      ? { label: "Stow in the inventory", act: () => stow(game, thing) }
      : { label: "Not in a slot yet", about: waiting, colour: P.STEEL },
    ...(thing.base ? workshop(game, thing) : []),
    pick(game, "Load into", carried, (carrier) => game.send((session) => session.load(thing, carrier))),
  ]);
  panel.press = (control) => {
    if (control !== "stow") return;
    game.close(panel);
    stow(game, thing);
  };
  return panel;
}

/** @param {Game} game */
function withinReach(game) {
  return game.allies.filter((each) => game.stepsTo(placeOf(each)) <= game.view.me.reach);
}

/** @param {Game} game @param {Unit} unit */
function workshop(game, unit) {
  const { view } = game;
  const classOf = (/** @type {Unit} */ each) => view.content("bases", each.base).class;
  const others = [view.me, ...game.carried, ...withinReach(game)].filter(
    ({ base, id }) => base && id !== unit.id,
  );
  const alike = others.filter((each) => !(each instanceof Entity) && classOf(each) === classOf(unit));
  /** @param {Unit} receiver */
  const share = (receiver) =>
    askNumber(
      game,
      "How many shots?",
      (shots) => game.send((session) => session.moveShots(unit, receiver, shots)),
      unit.shots,
    );
  return [
    pick(
      game,
      "Merge in",
      alike,
      (other) => game.send((session) => session.merge(unit, other)),
      "You carry no other unit of its class.",
    ),
    pick(game, "Swap turrets with", others, (other) =>
      game.send((session) => session.swapTurrets(unit, other)),
    ),
    pick(
      game,
      "Move shots to",
      others.filter(({ turret }) => turret),
      share,
    ),
  ];
}

/**
 * A row that asks for one of the units, and acts on it.
 * @param {Game} game @param {string} title @param {Unit[]} units @param {(unit: Unit) => unknown} act
 * @returns {Row}
 */
function pick(game, title, units, act, empty = "You have no unit for that.") {
  const rows = () => units.map((unit) => rowFor(game, unit, () => act(unit)));
  return { label: `${title}…`, act: () => game.open(popup(game, title, rows(), { empty })) };
}
