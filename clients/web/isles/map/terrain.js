// Isles: columns of land, and the rock that hangs under them.

import { mix } from "../ui/colours.js";
import { at, fade, line, shape } from "./paint.js";
import { drawProps } from "./props.js";
import { CORNERS, HALF_WIDTH, RISE, seededRandom } from "./scene.js";

/** @import { Cell, Isle } from "./scene.js" */
/** @typedef {(colour: string) => string} Tint */

const LANDS = {
  grass: { high: "#9fd162", low: "#c2b668", soil: "#a9784e", rock: "#8a6652" },
  forest: { high: "#4f9f55", low: "#7d9450", soil: "#8a6444", rock: "#6f5a4c" },
  snow: { high: "#f6fbff", low: "#c9dbea", soil: "#8ea6c2", rock: "#6d7fa3" },
  lava: { high: "#5c4247", low: "#74493f", soil: "#6b3a34", rock: "#4f343c" },
  waste: { high: "#77707f", low: "#67606c", soil: "#57505f", rock: "#4a4458" },
};
const FOOT = 8;
const SHADE = "#251d3d";

/** @param {boolean} isInSight @returns {Tint} */
export function tintOf(isInSight) {
  return (colour) => (isInSight ? colour : mix(colour, "#7482a3", 0.55));
}

/** @param {Pen} pen @param {Cell} cell @param {number} lean towards the isle's middle */
function drawRoot(pen, cell, lean) {
  const roll = seededRandom(cell.r, cell.q);
  const rock = tintOf(cell.region.in_sight)(LANDS[cell.region.land].rock);
  const depth = 26 + cell.inland * 95 + cell.height * 5 + roll() * 22;
  const tip = [lean + (roll() - 0.5) * 12, depth];
  const [, , right, front, left] = CORNERS;
  const knee = depth * (0.42 + roll() * 0.16) + 10;
  const ridge = [lean * 0.4 + (roll() - 0.5) * 14, knee + 8];
  const lit = fade(pen, 10, depth, rock, mix(rock, SHADE, 0.45));
  const dark = fade(pen, 10, depth, mix(rock, SHADE, 0.35), mix(rock, SHADE, 0.7));
  const [west, east] = [lean * 0.4 - 14 - roll() * 7, lean * 0.4 + 13 + roll() * 7];
  shape(pen, lit, [left.x, 0, left.x, left.y + FOOT, west, knee, ...tip, ...ridge, 1, front.y, 1, 0]);
  shape(pen, dark, [right.x, 0, right.x, right.y + FOOT, east, knee - 5, ...tip, ...ridge, 0, front.y, 0, 0]);
  shape(pen, "#ffffff14", [left.x, left.y + FOOT, west, knee, 0, front.y + FOOT]);
  shape(pen, "#00000018", [west, knee, ...ridge, ...tip]);
  if (cell.region.land === "lava") line(pen, "#ff7a3399", 1.2, [0, front.y, ...ridge, tip[0], depth - 12]);
  if (roll() < 0.4) {
    const [x, y] = [tip[0] + (roll() - 0.5) * 26, depth + 6 + roll() * 12];
    shape(pen, mix(rock, SHADE, 0.2), [x - 5, y, x, y - 3, x + 5, y + 1, x + 1, y + 10]);
    shape(pen, mix(rock, SHADE, 0.55), [x, y + 1, x + 5, y + 1, x + 1, y + 10]);
  }
}

/** @param {Pen} pen @param {Cell} cell @param {number} height @param {string} turf @param {Tint} tint */
function drawCliffs(pen, cell, height, turf, tint) {
  const roll = seededRandom(cell.q + 7, cell.r);
  const drop = height * RISE + FOOT;
  for (const [side, shade] of [
    [2, 0.38],
    [3, 0.05],
  ]) {
    const [from, to] = [CORNERS[side], CORNERS[side + 1]];
    const soil = mix(tint(LANDS[cell.region.land].soil), SHADE, shade);
    shape(pen, soil, [from.x, from.y - 1, to.x, to.y - 1, to.x, to.y + drop, from.x, from.y + drop]);
    // One stratum for each step of height, so that it can be counted.
    for (let down = drop - FOOT + 3; down > 4; down -= RISE) {
      line(pen, mix(soil, SHADE, 0.22), 0.9, [from.x, from.y + down, to.x, to.y + down]);
    }
    const fringe = [1, 0.8, 0.6, 0.4, 0.2, 0].flatMap((share) => [
      from.x + (to.x - from.x) * share,
      from.y + (to.y - from.y) * share + 2 + roll() * 4,
    ]);
    shape(pen, mix(turf, SHADE, shade + 0.15), [from.x, from.y - 1, to.x, to.y - 1, ...fringe]);
  }
}

/** @param {Pen} pen @param {Cell} cell @param {number} height @param {boolean} isWinter */
function drawColumn(pen, cell, height, isWinter) {
  const { land, in_sight } = cell.region;
  const tint = tintOf(in_sight);
  const roll = seededRandom(cell.q, cell.r);
  const parched = mix(LANDS[land].low, LANDS[land].high, Math.min(1, (cell.height - 1) / 3));
  const frost = isWinter ? (land === "lava" ? 0.18 : 0.68) : 0;
  const turf = tint(mix(mix(parched, "#eef6ff", frost), SHADE, roll() * 0.09));
  pen.translate(0, -height * RISE);
  drawCliffs(pen, cell, height, turf, tint);
  const top = CORNERS.flatMap(({ x, y }) => [x, y]);
  shape(pen, fade(pen, -20, 20, mix(turf, "#ffffff", 0.12), turf), top);
  line(pen, mix(turf, SHADE, 0.14), 0.7, [...top, top[0], top[1]]);
  if (cell.height === 1 && !cell.isSeat) {
    const crack = mix(turf, SHADE, 0.6);
    line(pen, crack, 1.1, [-HALF_WIDTH, 3, -14, 0, -8, 6, 2, 2, 9, 8, 13, 15]);
    line(pen, crack, 0.8, [2, 2, 5, -6, 14, -9, 16, -13]);
  }
  cell.borders.forEach((isBorder, side) => {
    if (!isBorder) return;
    const edge = [CORNERS[side], CORNERS[(side + 1) % 6]].flatMap(({ x, y }) => [x * 0.96, y * 0.96]);
    line(pen, cell.colour ? "#141a3080" : "#ffffff55", cell.colour ? 4 : 1.2, edge);
    if (cell.colour) line(pen, tint(cell.colour), 2.6, edge);
  });
  if (!cell.isSeat) drawProps(pen, cell, tint, isWinter);
}

/** @param {Pen} pen @param {Isle} isle @param {boolean} isWinter @param {number} settled from 0 to 1 */
export function drawIsle(pen, isle, isWinter, settled) {
  for (const cell of isle.cells) {
    const lean = Math.max(-18, Math.min(18, (isle.centre.x - cell.x) * 0.25));
    at(pen, cell, () => drawRoot(pen, cell, lean));
  }
  for (const cell of isle.cells) {
    const shudder = cell.was > cell.height ? Math.sin(settled * 50 + cell.q) * (1 - settled) * 1.6 : 0;
    const height = cell.was + (cell.height - cell.was) * settled;
    at(pen, { x: cell.x + shudder, y: cell.y }, () => drawColumn(pen, cell, height, isWinter));
  }
}

/**
 * A tile on its way down into the clouds.
 * @param {Pen} pen @param {Cell} cell @param {boolean} isWinter @param {number} time from 0 to 1
 */
export function drawFalling(pen, cell, isWinter, time) {
  const roll = seededRandom(cell.q, cell.r + 3);
  const fall = Math.max(0, time - 0.12 - roll() * 0.25) / 0.63;
  const shudder = fall ? 0 : Math.sin(time * 120 + cell.q) * 1.6;
  at(pen, { x: cell.x + shudder, y: cell.y + fall ** 2 * 260, scale: 1 - fall * 0.35 }, () => {
    pen.globalAlpha = Math.max(0, 1 - fall ** 3);
    pen.rotate((roll() - 0.5) * fall * 1.4);
    drawRoot(pen, { ...cell, inland: 0 }, 0);
    drawColumn(pen, { ...cell, borders: [] }, cell.height, isWinter);
  });
}

/** Stones shaken off a tile that sinks or falls. @param {Pen} pen @param {Cell} cell @param {number} time */
export function drawRubble(pen, cell, time) {
  const roll = seededRandom(cell.q + 11, cell.r);
  for (let stone = 0; stone < 5; stone++) {
    const fall = Math.max(0, time - roll() * 0.4) / 0.6;
    const [x, size] = [cell.x + (roll() - 0.5) * 50 * (1 + fall * 0.4), 2 + roll() * 3];
    const y = cell.y + 20 + fall ** 2 * (150 + roll() * 110);
    pen.globalAlpha = fall ? Math.max(0, 1 - fall ** 2) : 0;
    shape(pen, LANDS[cell.region.land].rock, [x - size, y, x, y - size, x + size, y + 1, x, y + size * 1.5]);
  }
  pen.globalAlpha = 1;
}
