// Turning a square of tiles into a picture of the ground, its shape, and the scenery on it.

import { PATCH_SIZE as SIDE } from "../../sdk/vocabulary.js";
import { art, P } from "../art/art.js";

/** @import { Colour } from "../art/art.js" */
/** @import { TileLook } from "./tileset.js" */

/**
 * @typedef {{name: string, x: number, y: number, level: number, yaw: number, tint: Colour, rank: number, scale: number}} Prop
 * @typedef {{left: number, top: number, picture: Uint8Array, corners: Float32Array, props: Prop[]}} Patch
 * @typedef {{looks: TileLook[], levels: number[]}} Grid a patch's tiles, and MARGIN more on every side
 */

export const MARGIN = 6;
export const WIDE = SIDE + 2 * MARGIN;
const TILE = art.tile;
const PIXELS = SIDE * TILE;
// In tiles. Without it, specks show where one quad's corner meets another's side.
const OVERLAP = 0.012;
const SIDES = [
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 0],
];
const [SLOPE_SHADE, CLIFF_SHADE, BRINK_LIGHT] = [[0.68, 0.86], [0.3, 0.45, 0.38, 0.7], [1.22]];

/** @param {number} x @param {number} y */
function noise(x, y) {
  const mixed = Math.imul(Math.imul(x, 73856093) ^ Math.imul(y, 19349663), 0x9e3779b1);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return (again ^ (again >>> 13)) >>> 1;
}

/** The place in a grid of a tile of the patch, or near it. @param {number} column @param {number} row */
function cell(column, row) {
  return (row + MARGIN) * WIDE + column + MARGIN;
}

/** @param {Grid} grid @param {number} left @param {number} top @param {string} region @returns {Patch} */
export function buildPatch(grid, left, top, region) {
  const light = new Float32Array(PIXELS * PIXELS).fill(1);
  /** @type {Prop[]} */
  const props = [];
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const [x, y] = [left + column, top + row];
      const [look, level] = [grid.looks[cell(column, row)], grid.levels[cell(column, row)]];
      // A faint chequer lets a player count tiles, and higher ground is brighter.
      darken(light, column * TILE, row * TILE, TILE, TILE, 0.92 + 0.025 * ((x + y) % 2) + 0.028 * level);
      for (const [side, [east, south]] of SIDES.entries()) {
        const other = grid.levels[cell(column + east, row + south)];
        if (other !== level) shadeEdge(light, column, row, east, south, level - other);
        for (let step = other; step < level; step++) {
          const face = { x, y, level: step, yaw: (side * Math.PI) / 2, tint: look.colour, rank: 0, scale: 1 };
          props.push({ name: "cliff", ...face });
          if (step === level - 1) props.push({ name: "brink", ...face });
        }
      }
      const name = look.props[noise(x, y) % look.props.length];
      if (name && !look.isHouse) props.push({ name, level, tint: look.colour, ...plant(name, x, y, light) });
    }
  }
  const houses = grid.looks.map(({ isHouse }) => isHouse);
  for (const [across, down, columns, rows] of rectangles(houses, WIDE, art.largestHouse)) {
    const [column, row] = [across - MARGIN, down - MARGIN];
    darken(light, column * TILE + 3, row * TILE + 3, columns * TILE, rows * TILE, 0.7);
    if (Math.min(column, row) < 0 || Math.max(column, row) >= SIDE) continue;
    const name = `house/${columns}/${rows}/${noise(left + column, top + row) % art.houseVariants}/${region}`;
    const [x, y] = [left + column + (columns - 1) / 2, top + row + (rows - 1) / 2];
    props.push({
      name,
      x,
      y,
      level: grid.levels[cell(column, row)],
      yaw: 0,
      tint: P.WHITE,
      rank: 0.55,
      scale: 1,
    });
  }
  return { left, top, picture: paint(grid, light), corners: shape(grid), props };
}

/**
 * @param {Float32Array} light @param {number} left @param {number} top @param {number} width
 * @param {number} height @param {number} share
 */
function darken(light, left, top, width, height, share) {
  for (let y = Math.max(0, top); y < Math.min(PIXELS, top + height); y++) {
    for (let x = Math.max(0, left); x < Math.min(PIXELS, left + width); x++) light[y * PIXELS + x] *= share;
  }
}

/**
 * Mark a change of height: a bright brink above, and shade below, deeper for cliffs.
 * @param {Float32Array} light @param {number} column @param {number} row @param {number} east
 * @param {number} south @param {number} drop
 */
function shadeEdge(light, column, row, east, south, drop) {
  for (const [depth, share] of (drop > 0 ? BRINK_LIGHT : drop === -1 ? SLOPE_SHADE : CLIFF_SHADE).entries()) {
    const [x, y] = [east, south].map((way) => (way > 0 ? TILE - 1 - depth : way < 0 ? depth : 0));
    darken(light, column * TILE + x, row * TILE + y, east ? 1 : TILE, south ? 1 : TILE, share);
  }
}

/**
 * Where it stands, with its shadow.
 * @param {string} name @param {number} x @param {number} y @param {Float32Array} light
 */
function plant(name, x, y, light) {
  const chance = noise(x, y) >> 8;
  if (art.aligned.includes(name)) return { x, y, yaw: (chance % 2) * Math.PI, rank: 0.5, scale: 1 };
  const [spread, radius] = art.low.includes(name) ? [4, 3] : [2, 5];
  const [east, south] = [chance, chance >> 4].map((each) => (each % (2 * spread + 1)) - spread);
  const [across, down] = [(x % SIDE) * TILE + 9 + east, (y % SIDE) * TILE + 9 + south];
  darken(light, across - radius, down - radius + 2, 2 * radius, 2 * radius - 4, 0.86);
  darken(light, across - radius + 1, down - radius + 1, 2 * radius - 2, 2 * radius - 2, 0.86);
  const [rank, scale] = [0.1 + 0.03 * (y % 8) + 0.015 * (x % 2), 0.88 + ((chance >> 8) % 4) * 0.07];
  return { x: x + east / TILE, y: y + south / TILE, yaw: ((chance >> 10) % 4) * 0.4, rank, scale };
}

/**
 * Each as its column, row, width and height. It uses `taken` up.
 * @param {boolean[]} taken @param {number} side @param {number} longest
 */
function* rectangles(taken, side, longest) {
  for (let start = 0; start < taken.length; start++) {
    if (!taken[start]) continue;
    const [column, row] = [start % side, Math.floor(start / side)];
    let [columns, rows] = [1, 1];
    while (columns < longest && column + columns < side && taken[start + columns]) columns++;
    const isWhole = () => taken.slice(start + rows * side, start + rows * side + columns).every(Boolean);
    while (rows < longest && row + rows < side && isWhole()) rows++;
    for (let line = 0; line < rows; line++)
      taken.fill(false, start + line * side, start + line * side + columns);
    yield [column, row, columns, rows];
  }
}

/**
 * Each pixel's look, with a border of one. Where natural tiles meet, it looks a little aside for it.
 * @param {Grid} grid
 */
function raggedLooks({ looks, levels }) {
  /** @type {TileLook[]} */
  const found = new Array((PIXELS + 2) ** 2);
  for (let y = -1, at = 0; y <= PIXELS; y++) {
    for (let x = -1; x <= PIXELS; x++, at++) {
      const chance = noise(Math.floor(x / 3), Math.floor(y / 3));
      const own = cell(Math.floor(x / TILE), Math.floor(y / TILE));
      const near = cell(
        Math.floor((x + (chance % 5) - 2) / TILE),
        Math.floor((y + ((chance >> 8) % 5) - 2) / TILE),
      );
      const isStraight = looks[own].isBuilt || looks[near].isBuilt || levels[own] !== levels[near];
      found[at] = looks[isStraight ? own : near];
    }
  }
  return found;
}

/** @param {Grid} grid @param {Float32Array} light */
function paint(grid, light) {
  const [looks, row, picture] = [raggedLooks(grid), PIXELS + 2, new Uint8ClampedArray(4 * PIXELS * PIXELS)];
  for (let y = 0; y < PIXELS; y++) {
    for (let x = 0; x < PIXELS; x++) {
      const at = (y + 1) * row + x + 1;
      const to = y * PIXELS + x;
      const { isWater, isBuilt, colours, pixels } = looks[at];
      const isFoam =
        isWater &&
        !(
          looks[at - 1].isWater &&
          looks[at + 1].isWater &&
          looks[at - row].isWater &&
          looks[at + row].isWater
        );
      const isKerb =
        isBuilt &&
        !(
          looks[at - 1].isBuilt &&
          looks[at + 1].isBuilt &&
          looks[at - row].isBuilt &&
          looks[at + row].isBuilt
        );
      const colour = 3 * pixels[(y % art.swatch) * art.swatch + (x % art.swatch)];
      for (let part = 0; part < 3; part++) {
        picture[4 * to + part] =
          (isFoam ? 255 * P.FROST[part] : colours[colour + part]) * light[to] * (isKerb ? 0.8 : 1);
      }
      const glint = isWater ? noise(x >> 3, y) : 0;
      if (isFoam || (isWater && glint % 13 === 0)) picture[4 * to + 3] = 3 + ((glint >> 8) % 253);
    }
  }
  return new Uint8Array(picture.buffer);
}

/** One quad for each rectangle of level ground, since software rendering pays by the triangle. @param {Grid} grid */
function shape({ levels }) {
  const own = Array.from({ length: SIDE * SIDE }, (_, at) => levels[cell(at % SIDE, Math.floor(at / SIDE))]);
  const corners = [];
  for (const level of new Set(own)) {
    const isLevel = own.map((each) => each === level);
    for (const [x, y, columns, rows] of rectangles(isLevel, SIDE, SIDE)) {
      const [left, top, right, bottom] = [
        x - OVERLAP,
        y - OVERLAP,
        x + columns + OVERLAP,
        y + rows + OVERLAP,
      ];
      corners.push(left, top, level, left, bottom, level, right, bottom, level, right, top, level);
    }
  }
  return Float32Array.from(corners);
}
