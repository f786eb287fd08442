// The two cameras. Places are in tiles, with x east, y south and z up. Pixels are CSS's, from the top left.

import { MAX_HEIGHT } from "../../sdk/vocabulary.js";
import { art } from "../art/art.js";

/** @import { Place } from "../../sdk/greed/places.js" */

/**
 * @typedef {[number, number, number]} Point
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 */

// How far up the screen the flat view moves what is one tile high, so that things show their fronts.
const FLAT_LIFT = 0.55;
const PITCH = (58 * Math.PI) / 180;
const DISTANCE_IN_SCREENS = 1.6;
// The side of a square screen of the same area, in tiles.
const TILES_ACROSS = 20;
// A finger needs this much of a tile.
const SMALLEST_NATURAL_TILE = 32;
const ZOOM_STEP = 1.25;
const LOOK_AHEAD = 1.2;
const [SMALLEST_SHARE, LARGEST_SHARE] = [0.5, 1.6];
// It magnifies only a fight of so many, and closes in only to gain this much, so that it does not pump.
const [CROWD, WORTH_CLOSING_IN] = [10, 1.2];
const JUMP_TILES = 14;

/** The shortest turn from one angle to another. @param {number} from @param {number} to */
export function turnBetween(from, to) {
  return to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));
}

export class Camera {
  isSlanted = false;
  /** The direction that is up in the slanted view: 0 is north and 1 east. */
  quarterTurns = 0;
  /** By the player, who then wants no fight to move it. */
  isZoomedIn = false;
  /** While a finger or a cursor is choosing a tile, the land keeps still under it. */
  isHeld = false;
  isMoving = true;
  x = 0;
  y = 0;
  z = 0;
  yaw = 0;
  width = 1;
  height = 1;
  /** The world is drawn in squares of this size. */
  pixel = 1;
  /** What the panels leave clear. @type {Area} */
  area = { left: 0, top: 0, right: 1, bottom: 1 };
  /** From a place relative to `focus` to clip space, row by row. */
  rows = [0, 1, 2, 3].map(() => [0, 0, 0, 1]);
  /** As (x, y, z), but the flat view keeps to whole pixels of the art. @type {Point} */
  focus = [0, 0, 0];
  #tile = 1;
  #lead = [0, 0];
  /** Where the focus is on the screen. */
  #centre = [0, 0];
  /** Of the chosen zoom. It changes to fit a fight to the screen. */
  #share = 1;
  #shareGoal = 1;

  get up() {
    return this.isSlanted ? ((this.quarterTurns % 4) + 4) % 4 : 0;
  }

  get levelHeight() {
    return this.isSlanted ? art.level / art.tile : 0;
  }

  /** A tile's width on the screen, at the focus. */
  get tilePixels() {
    const size = this.#tile * this.#share;
    return this.isSlanted ? size : Math.round(size / this.pixel) * this.pixel;
  }

  /** The steps in a tile. The flat view moves by whole pixels, and perspective has none to keep to. */
  get grid() {
    return this.isSlanted ? 1024 : Math.round(this.tilePixels / this.pixel);
  }

  /** Relative to the focus. @returns {Point} */
  get eye() {
    if (!this.isSlanted) return [0, 1e5 * FLAT_LIFT, 1e5];
    const back = this.#distance * Math.cos(PITCH);
    return [-back * Math.sin(this.yaw), back * Math.cos(this.yaw), this.#distance * Math.sin(PITCH)];
  }

  get #distance() {
    return (DISTANCE_IN_SCREENS * Math.max(this.height, this.width / 2)) / this.tilePixels;
  }

  /**
   * @param {number} width @param {number} height @param {number} zoomSteps
   * @param {number} ratio device pixels in one
   */
  fit(width, height, zoomSteps, ratio) {
    const natural = Math.max(
      SMALLEST_NATURAL_TILE,
      8 * Math.round(Math.sqrt(width * height) / TILES_ACROSS / 8),
    );
    this.#tile = natural * ZOOM_STEP ** zoomSteps;
    this.pixel = Math.max(1, Math.round((0.6 * ratio * Math.min(natural, this.#tile)) / art.tile)) / ratio;
    [this.width, this.height] = [width, height].map((side) => Math.ceil(side / this.pixel) * this.pixel);
    this.isZoomedIn = zoomSteps > 0;
  }

  /**
   * It looks ahead, or else keeps the places in `shown` on the screen.
   * @param {Point} at @param {Place} heading @param {number} seconds @param {Point[]} shown
   */
  follow([x, y, z], heading, seconds, shown) {
    const { left, top, right, bottom } = this.area;
    const centre = [(left + right) / 2, (top + bottom) / 2];
    if (Math.abs(x - this.x) + Math.abs(y - this.y) > JUMP_TILES + Math.hypot(...this.#lead) * 1.5) {
      [this.x, this.y, this.z, this.#lead, this.#centre] = [x, y, z, [0, 0], centre];
    }
    this.isMoving = false;
    /**
     * @param {number} value @param {number} goal @param {number} rate
     * @param {number} near it is there, as far as can be seen
     */
    const ease = (value, goal, rate, near) => {
      if (this.isHeld) return value;
      if (Math.abs(goal - value) <= near) return goal;
      this.isMoving = true;
      // The last stretch is not left to creep, so that drawing can stop.
      const step = Math.max(Math.abs(goal - value) * (1 - Math.exp(-rate * seconds)), 12 * near * seconds);
      return value + Math.sign(goal - value) * Math.min(step, Math.abs(goal - value));
    };
    let ahead = heading.map((each) => each * LOOK_AHEAD);
    if (shown.length) ahead = this.#frame([[x, y, z], ...shown]);
    else this.#shareGoal = 1;
    this.#share = ease(this.#share, this.#shareGoal, shown.length ? 4 : 2, 0.004);
    this.#lead = this.#lead.map((each, axis) => ease(each, ahead[axis], 2.4, 0.02));
    this.#centre = this.#centre.map((each, axis) => ease(each, centre[axis], 8, 1));
    this.x = ease(this.x, x + this.#lead[0], 8, 0.01);
    this.y = ease(this.y, y + this.#lead[1], 8, 0.01);
    this.z = this.isSlanted ? ease(this.z, z, 5, 0.01) : 0;
    const yaw = this.yaw + turnBetween(this.yaw, (this.up * Math.PI) / 2);
    this.yaw = this.isSlanted ? ease(this.yaw, yaw, 10, 0.003) : 0;
    this.#aim();
  }

  /** Returns the way from the first place to the middle of them all. @param {Point[]} places */
  #frame(places) {
    this.#aim(); // The screen or the view may have changed.
    const middle = [0, 1, 2].map((axis) => {
      const all = places.map((each) => each[axis]);
      return (Math.min(...all) + Math.max(...all)) / 2;
    });
    const { left, top, right, bottom } = this.area;
    const room = [right - left, bottom - top].map((side) => Math.max(40, (side - this.tilePixels) / 2));
    let overshoot = 0.1;
    for (const place of places) {
      const [x, y, z] = place.map((each, axis) => each - middle[axis] + this.focus[axis]);
      const pixel = this.project(x, y, z);
      for (const axis of [0, 1])
        overshoot = Math.max(overshoot, Math.abs(pixel[axis] - this.#centre[axis]) / room[axis]);
    }
    const fitting = Math.min(Math.max(SMALLEST_SHARE, this.#share / overshoot), LARGEST_SHARE);
    const closer = places.length >= CROWD ? fitting : Math.min(1, fitting);
    if (fitting < 0.97 * this.#shareGoal) this.#shareGoal = fitting;
    else if (closer > WORTH_CLOSING_IN * this.#shareGoal) this.#shareGoal = closer;
    return [middle[0] - places[0][0], middle[1] - places[0][1]];
  }

  #aim() {
    const { grid, pixel, tilePixels, yaw } = this;
    const [across, down] = [(2 * tilePixels) / this.width, (2 * tilePixels) / this.height];
    this.focus = [Math.round(this.x * grid) / grid - 0.001, Math.round(this.y * grid) / grid - 0.001, this.z];
    let rows = [
      [across, 0, 0, 0],
      [0, -down, down * FLAT_LIFT, 0],
      [0, -0.003, -0.005, 0],
      [0, 0, 0, 1],
    ];
    if (this.isSlanted) {
      const [cos, sin, high, level] = [Math.cos(yaw), Math.sin(yaw), Math.sin(PITCH), Math.cos(PITCH)];
      const depth = [...[sin * level, -cos * level, -high].map((each) => each / this.#distance), 1];
      rows = [
        [cos * across, sin * across, 0, 0],
        [sin * high * down, -cos * high * down, level * down, 0],
        // Clipped at a fifth of the distance to the focus, and at four times it.
        depth.map((each, axis) => 1.105 * each - (axis === 3 ? 0.421 : 0)),
        depth,
      ];
    }
    const [x, y] = this.#centre.map((each) => Math.round(each / pixel) * pixel);
    const shifts = [(2 * x) / this.width - 1, 1 - (2 * y) / this.height, 0, 0];
    this.rows = rows.map((row, index) => row.map((each, axis) => each + shifts[index] * rows[3][axis]));
  }

  /** The pixel of a place. @param {number} x @param {number} y @param {number} z @returns {[number, number]} */
  project(x, y, z) {
    const { rows, focus } = this;
    const [east, south, up] = [x - focus[0], y - focus[1], z - focus[2]];
    const depth = Math.max(0.01, rows[3][0] * east + rows[3][1] * south + rows[3][2] * up + rows[3][3]);
    const across = (rows[0][0] * east + rows[0][1] * south + rows[0][2] * up + rows[0][3]) / depth;
    const high = (rows[1][0] * east + rows[1][1] * south + rows[1][2] * up + rows[1][3]) / depth;
    return [((1 + across) * this.width) / 2, ((1 - high) * this.height) / 2];
  }

  /**
   * Whether something of this size in tiles, at this place, may be on the screen.
   * @param {number} x @param {number} y @param {number} z
   */
  sees(x, y, z, size = 1.8) {
    const [across, down] = this.project(x, y, z);
    const slack = size * this.tilePixels;
    return across > -slack && across < this.width + slack && down > -slack && down < this.height + slack;
  }

  /**
   * The tile under a pixel, were all the land higher by `lift`.
   * @param {number} x @param {number} y @param {(x: number, y: number) => number} levelOf @returns {Place}
   */
  tileAt(x, y, levelOf, lift = 0) {
    const [one, other] = [(2 * x) / this.width - 1, 1 - (2 * y) / this.height].map((clip, index) =>
      this.rows[index].map((each, axis) => each - clip * this.rows[3][axis]),
    );
    const determinant = one[0] * other[1] - one[1] * other[0];
    for (let level = MAX_HEIGHT; ; level--) {
      const z = level * this.levelHeight + lift - this.z;
      const [first, second] = [one, other].map((row) => -row[2] * z - row[3]);
      const east = Math.round(this.focus[0] + (first * other[1] - one[1] * second) / determinant);
      const south = Math.round(this.focus[1] + (one[0] * second - first * other[0]) / determinant);
      if (levelOf(east, south) >= level) return [east, south];
    }
  }
}
