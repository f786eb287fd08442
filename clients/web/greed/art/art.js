// The desktop client's art, as the build has exported it.

import { unpackMap } from "../../sdk/bytes.js";

/** @import { Surface } from "../../sdk/greed/catalog.js" */

/**
 * @typedef {readonly number[]} Colour red, green and blue, from 0 to 1
 * @typedef {object} Look
 * @property {Colour} colour
 * @property {Record<Surface, Colour>} mapColours
 * @property {boolean} isBuilt whether its edges are straight
 * @property {string[]} props one of these stands on each tile
 * @property {Uint8Array} colours
 * @property {Uint8Array} runs a square of the pattern: each is a length less 1, and a place in `colours`
 *
 * @typedef {object} Art
 * @property {number} tile a tile's side in pixels of the art
 * @property {number} level the height of a level of terrain, likewise
 * @property {number} swatch
 * @property {number} steps
 * @property {Uint8Array} shapes
 * @property {Uint8Array} paints
 * @property {Record<string, Uint8Array>} models
 * @property {Record<string, [deck: number, altitude: number, turretScale: number]>} chassis
 * @property {Look[]} looks
 * @property {Record<string, number>} tileLooks
 * @property {Record<Surface, number>} plainLooks
 * @property {Record<string, Record<string, number>>} villageLooks
 * @property {Record<string, string>} regionOfGround
 * @property {string} usualRegion
 * @property {string[]} aligned
 * @property {string[]} low
 * @property {number} largestHouse
 * @property {number} houseVariants
 * @property {Record<string, number[][]>} symbols
 * @property {Record<string, number[][]>} markers
 * @property {Record<string, Uint8Array[]>} badgeFrames
 * @property {Record<string, Colour>} palette
 * @property {Colour[]} coats
 * @property {number[]} clanColours
 * @property {Record<string, Colour>} shotColours
 * @property {Record<string, [count: number, size: number, arc: number]>} volleys
 */

/** @param {string} name */
export async function fetchGenerated(name) {
  const response = await fetch(new URL(`../generated/${name}.msgpack`, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be fetched: ${response.status}`);
  return unpackMap(new Uint8Array(await response.arrayBuffer()));
}

/** @type {Art} */
export const art = await fetchGenerated("art");
export const P = art.palette;

/** @param {Colour} first @param {Colour} second @param {number} share @returns {Colour} */
export function mix(first, second, share) {
  return first.map((part, index) => part + (second[index] - part) * share);
}

/** @param {number} rgb 0xRRGGBB @returns {Colour} */
export function fromNumber(rgb) {
  return [16, 8, 0].map((shift) => ((rgb >> shift) & 0xff) / 255);
}

/** Lightened if need be, since a player may choose one that would vanish on a dark panel. @param {number} rgb */
export function legible(rgb) {
  const colour = fromNumber(rgb);
  return mix(colour, P.WHITE, Math.max(0, 0.65 - (0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2])));
}

/** @param {Colour} colour */
export function css([red, green, blue], opacity = 1) {
  return `rgb(${Math.round(255 * red)} ${Math.round(255 * green)} ${Math.round(255 * blue)} / ${opacity})`;
}
