// Choosing a tile, with a finger, the mouse or the direction keys.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import {
  isSame,
  neighbours,
  Outcome,
  placeOf,
  placesToDeploy,
  REASONS,
  span,
} from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { ARROWS, keyName } from "../input/bindings.js";
import { isUnit } from "../scene/actors.js";
import { deploy, isHelpfulItem, stow } from "./slots.js";
import { nameOf } from "./wording.js";

/** @import { Thing } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */
/** @import { Panel } from "./panels.js" */

/**
 * @typedef {object} Picking
 * @property {string} [verb] of the button that takes the tile under the cursor
 * @property {(cursor: Place, ahead: Place) => Place} [moved] where a key takes the cursor
 * @property {{label: string, act: () => void}} [instead] what the stowing key does
 * @property {boolean} [staysOpen]
 */

/** @param {Place[]} places @param {Place} goal */
export function nearestTo(places, [x, y]) {
  const distance = (/** @type {Place} */ place) => Math.hypot(place[0] - x, place[1] - y);
  return places.toSorted((one, other) => distance(one) - distance(other)).at(0);
}

/**
 * @param {Game} game @param {string} title @param {Place} start @param {(place: Place) => void} done
 * @param {Picking} options @returns {Panel}
 */
export function tilePicker(game, title, start, done, { verb = "Choose", moved, instead, staysOpen } = {}) {
  const { view } = game;
  game.cursor = start;
  /** @param {() => void} act */
  function finish(act) {
    if (!staysOpen) game.close(panel);
    act();
    return true;
  }
  /** @type {Panel} */
  const panel = {
    kind: "picker",
    title,
    usesLand: true,
    click: (place) => finish(() => done(place)),
    press(control) {
      const cursor = game.cursor ?? start;
      if (control === "confirm") return finish(() => done(cursor));
      if (control === "stow" && instead) return finish(instead.act);
      if (!ARROWS.includes(control)) return false;
      const ahead = neighbours(cursor)[(ARROWS.indexOf(control) + game.scene.camera.up) % 4];
      const isSeen = span(ahead, placeOf(view.me)) <= view.catalog.view_radius && view.tile(...ahead);
      game.cursor = moved ? moved(cursor, ahead) : isSeen ? ahead : cursor;
      return true;
    },
    render: () => [
      instead &&
        h("button", { onclick: () => panel.press?.("stow") }, h("kbd", keyName("stow")), instead.label),
      h("button.primary", { onclick: () => panel.press?.("confirm") }, h("kbd", keyName("confirm")), verb),
    ],
  };
  return panel;
}

/** Shows the mech's reach, and starts on the tile that most likely is meant. @param {Game} game @param {Thing} thing */
export function deployPicker(game, thing) {
  const { view, prediction } = game;
  const places = () => placesToDeploy(view, thing, prediction.place);
  const [[x, y], [east, south], [foe]] = [prediction.place, prediction.heading, game.scene.foes];
  const start = nearestTo(places(), foe ? placeOf(foe) : [x + 9 * east, y + 9 * south]) ?? prediction.place;
  const takesMech = isHelpfulItem(game, thing);
  const verb = thing.item ? "Drop" : "Deploy";
  function title() {
    const [taker, name] = [takesMech && game.entityAt(game.cursor), nameOf(view, thing)];
    if (taker === view.me) return `Use the ${name}`;
    if (taker && isUnit(taker)) return `Give it the ${name}`;
    const isBarred = !places().length && view.tile(...prediction.place)?.safe;
    return isBarred ? capital(REASONS[Outcome.IN_VILLAGE]) : `${verb} the ${name}`;
  }
  /** A finger is wider than a tile, and an item that missed its unit would be lost. @param {Place} place */
  const snap = (place) => (thing.item || !game.isTouch ? place : (nearestTo(places(), place) ?? place));
  const panel = tilePicker(game, title(), start, (place) => deploy(game, thing, snap(place)), {
    verb,
    instead: { label: "Stow", act: () => stow(game, thing) },
    moved(cursor, ahead) {
      const [left, top] = prediction.place;
      const isWithin = !isSame(ahead, prediction.place) && game.stepsTo(ahead) <= view.me.reach;
      return isWithin ? ahead : [left + ahead[0] - cursor[0], top + ahead[1] - cursor[1]];
    },
  });
  panel.isOpen = () => view.slots.some(({ id }) => id === thing.id);
  panel.mark = (frame) => {
    for (const place of places()) frame.markTile("square", place, P.SKY, 0.55);
  };
  Object.defineProperty(panel, "title", { get: title });
  return Object.assign(panel, {
    snap,
    takesMech,
    framed: () => [...places(), ...game.scene.fight.map(placeOf)],
  });
}
