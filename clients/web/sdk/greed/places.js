// Tiles by their coordinates. x grows east and y grows south.

import { OFFSETS } from "../vocabulary.js";

/**
 * @typedef {[number, number]} Place
 * @typedef {"north" | "east" | "south" | "west"} Direction
 */

/** In the order of OFFSETS. @type {Direction[]} */
export const DIRECTIONS = ["north", "east", "south", "west"];
const SIDE = 2 ** 16;

export { OFFSETS };

/** As the wire has it, which is never 0. @param {Place} place */
export function packPlace([x, y]) {
  return y * SIDE + x + 1;
}

/** @param {number | bigint} packed @returns {Place} */
export function unpackPlace(packed) {
  return [(Number(packed) - 1) % SIDE, Math.floor((Number(packed) - 1) / SIDE)];
}

/** For a Map or a Set. Unlike a packed place, it also serves beyond the world's edges. @param {Place} place */
export function keyOf([x, y]) {
  return y * 4 * SIDE + x;
}

/** @param {{x: number, y: number}} entity @returns {Place} */
export function placeOf({ x, y }) {
  return [x, y];
}

/** @param {Place | null | undefined} one @param {Place | null | undefined} other */
export function isSame(one, other) {
  return Boolean(one && other && one[0] === other[0] && one[1] === other[1]);
}

/** @param {Place} one @param {Place} other */
export function steps(one, other) {
  return Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]);
}

/**
 * How far apart they are on the axis where that is further, as the view measures.
 * @param {Place} one @param {Place} other
 */
export function span(one, other) {
  return Math.max(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]));
}

/** In the order of DIRECTIONS. @param {Place} place @returns {Place[]} */
export function neighbours([x, y]) {
  return OFFSETS.map(([east, south]) => [x + east, y + south]);
}

/** @param {Place} start @param {Place} neighbour @returns {Direction | undefined} */
export function directionOf(start, neighbour) {
  return DIRECTIONS[neighbours(start).findIndex((each) => isSame(each, neighbour))];
}

/** The tiles from `near` to `far` steps away. @param {Place} centre @param {number} near @param {number} far */
export function ring([x, y], near, far) {
  /** @type {Place[]} */
  const places = [];
  for (let east = -far; east <= far; east++) {
    const rest = far - Math.abs(east);
    for (let south = -rest; south <= rest; south++) {
      if (Math.abs(east) + Math.abs(south) >= near) places.push([x + east, y + south]);
    }
  }
  return places;
}

/** Without repeats, and without any of `excluded`. @param {Place[]} places @param {Place[]} excluded */
export function distinct(places, excluded = []) {
  const seen = new Set(excluded.map(keyOf));
  return places.filter((place) => !seen.has(keyOf(place)) && seen.add(keyOf(place)));
}
