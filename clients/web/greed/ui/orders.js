// What the player can do with the slots, and with whatever stands on a tile.

import { closeEnemies, directionOf, Kind, placeOf, stepTowards } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { keyName } from "../input/bindings.js";
import { thingMenu } from "./inventory.js";
import { listWithCard, popup, questionRow, rowFor } from "./menu.js";
import { playerMenu } from "./players.js";
import { isHelpfulItem, stowFocused } from "./slots.js";
import { deployPicker, nearestTo, tilePicker } from "./tile-picker.js";
import { number, titleOf } from "./wording.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Posting } from "../../sdk/greed/view.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { Row } from "./menu.js" */

/** @param {Game} game @param {string} control */
function keyNote(game, control) {
  return game.isTouch ? "" : keyName(control);
}

/** @param {Game} game @param {number} slot */
export function chooseSlot(game, slot) {
  const thing = game.view.slots.find((each) => each.slot === slot);
  if (!thing) return game.showError("that slot is empty");
  game.close();
  game.open(isHelpfulItem(game, thing) ? thingMenu(game, thing) : deployPicker(game, thing));
}

/** @param {Game} game */
export function commandMenu(game) {
  const { view, nextDestination } = game;
  const rows = [
    ...view.slots.map((thing) =>
      rowFor(game, thing, () => chooseSlot(game, thing.slot), keyNote(game, `slot_${thing.slot}`)),
    ),
    { label: "Order, target or inspect", act: () => pickUnit(game), note: keyNote(game, "orders") },
    { label: "Wait a turn", act: () => game.takeTurn(null), note: keyNote(game, "wait") },
    nextDestination && {
      label: `Travel to ${nextDestination.name}`,
      act: () => game.travelOn(),
      note: keyNote(game, "travel"),
    },
    view.army.length > 0 && recallRow(game),
  ];
  return popup(game, "Command", rows, { press: (control) => stowFocused(game, control) && game.close() });
}

/** @param {Game} game */
export function recall(game) {
  game.send((session) => session.recall(), "recalled");
}

/** @param {Game} game @returns {Row} */
export function recallRow(game, about = "Collects all your units nearby, if no enemy is close.") {
  return { label: "Recall the army", act: () => recall(game), note: keyNote(game, "recall"), about };
}

/** @param {Game} game */
function nearestEnemy(game) {
  return game.scene.foes.slice(0, 1).map(placeOf).at(0);
}

/** @param {Game} game */
export function pickUnit(game) {
  const here = game.prediction.place;
  const start = nearestTo(game.allies.map(placeOf), here) ?? nearestEnemy(game) ?? here;
  game.open(
    tilePicker(game, "Pick a unit to order, or an enemy to target", start, (place) => actOn(game, place)),
  );
}

/** @param {Game} game @param {Place} place */
export function actOn(game, place) {
  const [{ view }, entity, isFar] = [game, game.entityAt(place), game.stepsTo(place) > 1];
  if (entity === view.me) {
    game.open(commandMenu(game));
  } else if (entity?.kind === Kind.ALLY && view.isMine(entity)) {
    game.open(ordersMenu(game, entity));
  } else if (entity?.kind === Kind.MECH) {
    game.open(playerMenu(game, entity.name));
  } else if (entity && isFar && (view.isHostile(entity) || entity.kind === Kind.ALLY)) {
    game.send((session) => session.target(view.me.target === entity.id ? null : entity));
  } else if (isFar && !closeEnemies(view).length) {
    game.travelTo({ name: entity ? view.label(entity) : place.join(", "), place });
  } else if (!game.prediction.unconfirmed) {
    const step = stepTowards(view, place);
    if (step) game.takeTurn(step);
  }
}

/** @param {Game} game @param {Entity} unit */
function ordersMenu(game, unit) {
  /** @param {Place} place */
  function attack(place) {
    const enemy = game.entityAt(place);
    if (enemy) game.send((session) => session.orderAttack(unit, enemy));
    else game.showError("there is nobody there");
  }
  /** @param {Place} place */
  function step(place) {
    const direction = directionOf(placeOf(unit), place);
    if (direction) game.send((session) => session.orderStep(unit, direction));
    else game.showError("a step goes to a tile beside the unit");
  }
  /** @param {string} label @param {string} question @param {(place: Place) => void} done */
  const picking = (label, question, done, start = placeOf(unit)) => ({
    label,
    act: () => game.open(tilePicker(game, question, start, done)),
  });
  const towards = stepTowards(game.view, placeOf(unit));
  return popup(game, titleOf(game.view, unit), [
    picking("Attack…", "Attack whom?", attack, nearestEnemy(game)),
    picking("Go to…", "Go where?", (place) => game.send((session) => session.orderGo(unit, ...place))),
    picking("Step…", "Step where?", step),
    { label: "Hold for a move", act: () => game.send((session) => session.orderHold(unit)) },
    towards &&
      game.stepsTo(placeOf(unit)) === 1 && { label: "Collect it", act: () => game.takeTurn(towards) },
    disbandRow(game, unit),
  ]);
}

/** @param {Game} game @param {Entity | Posting} unit */
function disbandRow(game, unit) {
  return questionRow(game, "Disband…", "It will be gone for good", "Destroy it", () =>
    game.send((session) => session.disband(unit)),
  );
}

/** @param {Game} game @returns {MenuPage} */
export function armyPage(game) {
  const { view } = game;
  /** @param {Posting} posting */
  function unitRow(posting) {
    const seen = view.entities.get(posting.id);
    const unit = seen ?? posting;
    function command() {
      if (seen) game.close();
      game.open(seen ? ordersMenu(game, seen) : popup(game, titleOf(view, unit), [disbandRow(game, unit)]));
    }
    const row = rowFor(game, unit, command, `${number(game.stepsTo(placeOf(unit)))} away`);
    return seen ? row : { ...row, about: `Out of sight, near ${unit.x}, ${unit.y}.` };
  }
  function giveUp() {
    game.close();
    game.send((session) => session.giveUp());
  }
  const nobody = {
    label: "None of your units is in the field",
    about: "Deploy one from a slot.",
    colour: P.STEEL,
  };
  const cost = "You wake in the nearest village. It costs as much as a defeat: some credits, or some cargo.";
  return {
    render: () =>
      listWithCard(game, [
        ...view.army.map(unitRow),
        view.army.length ? recallRow(game) : nobody,
        questionRow(game, "Give up…", "Give up?", "Give up", giveUp, cost),
      ]),
  };
}
