// Pointers to what is elsewhere: the quest's goal, the party and the great carrier.

import { placeOf, span } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { drawPointer, drawTag } from "./labels.js";
import { number } from "./wording.js";

/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Game } from "../game.js" */

const GOAL_RADIUS_TILES = 2.6;

/** On the screen, clockwise from the right. @param {Game} game @param {Place} place */
export function bearing({ scene }, [x, y]) {
  return Math.atan2(y - scene.me.y, x - scene.me.x) - scene.camera.yaw;
}

/** @param {Game} game @param {CanvasRenderingContext2D} pen */
export function drawPointers(game, pen) {
  const { view, scene } = game;
  for (const { name, online, place } of view.companions) {
    const mech = scene.mechs.find((each) => each.name === name);
    if (online && place && !(mech && onScreen(game, placeOf(mech))))
      pointFromEdge(game, pen, mech ? placeOf(mech) : place, P.PARTY, name);
  }
  const carrier = view.greatCarrier?.place;
  if (carrier && !onScreen(game, carrier)) pointFromEdge(game, pen, carrier, P.ORANGE, "Great carrier");
  const goal = game.destination?.place ?? game.task?.goal;
  if (!goal) return;
  const at = onScreen(game, goal);
  if (at) return drawPointer(pen, at[0], at[1] - 0.5 * scene.camera.tilePixels, Math.PI / 2, P.GOLD);
  if (scene.fight.length) return pointFromEdge(game, pen, goal, P.GOLD, "Goal");
  const [angle, [x, y]] = [bearing(game, goal), scene.camera.project(scene.me.x, scene.me.y, scene.me.z)];
  const radius = GOAL_RADIUS_TILES * scene.camera.tilePixels;
  drawTag(
    pen,
    number(game.stepsTo(goal)),
    x + (radius - 34) * Math.cos(angle),
    y + (radius - 26) * Math.sin(angle),
    P.GOLD,
  );
  drawPointer(pen, x + radius * Math.cos(angle), y + radius * Math.sin(angle), angle, P.GOLD);
}

/** Its pixel, if it is in view and clear of the panels. @param {Game} game @param {Place} place */
function onScreen({ view, scene }, place) {
  const [[x, y], { left, top, right, bottom }] = [
    scene.camera.project(...scene.ground(...place, 1.5)),
    scene.camera.area,
  ];
  const isSeen = span(place, placeOf(view.me)) <= view.catalog.view_radius;
  return isSeen && x > left && x < right && y > top && y < bottom ? [x, y] : null;
}

/**
 * @param {Game} game @param {CanvasRenderingContext2D} pen @param {Place} place @param {Colour} colour
 * @param {string} name
 */
function pointFromEdge(game, pen, place, colour, name) {
  const [angle, label, { left, top, right, bottom }] = [
    bearing(game, place),
    `${name} ${number(game.stepsTo(place))}`,
    game.scene.camera.area,
  ];
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  // An ellipse that passes inside the corners, which are taken.
  const [x, y] = [
    (left + right + across * (right - left - 30)) / 2,
    (top + bottom + down * (bottom - top - 30)) / 2,
  ];
  drawPointer(pen, x, y, angle, colour);
  drawTag(pen, label, x - across * (pen.measureText(label).width / 2 + 20), y - down * 26, colour);
}
