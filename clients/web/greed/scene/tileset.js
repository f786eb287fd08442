// The looks of a world's tiles, by their place in the catalog, with villages in one region's style.

import { art, fromNumber } from "../art/art.js";

/** @import { Tile } from "../../sdk/greed/catalog.js" */
/** @import { Colour, Look } from "../art/art.js" */

/** @typedef {Look & {pixels: Uint8Array, isWater: boolean, isHouse: boolean, mapColour: Colour}} TileLook */

/** @param {Tile[]} rows @param {string} region @returns {TileLook[]} */
export function makeTileset(rows, region) {
  const known = new Map(Object.entries({ ...art.tileLooks, ...art.villageLooks[region] }));
  return rows.map((row) => {
    const look = art.looks[known.get(row.key) ?? -1] ?? tinted(row);
    const [isWater, isHouse] = [row.surface === "water", look.props.includes("house")];
    return {
      ...look,
      pixels: expanded(look.runs),
      isWater,
      isHouse,
      mapColour: look.mapColours[row.surface] ?? look.colour,
    };
  });
}

/** @param {Uint8Array} runs */
function expanded(runs) {
  const pixels = new Uint8Array(art.swatch ** 2);
  for (let run = 0, at = 0; run < runs.length; at += runs[run] + 1, run += 2) {
    pixels.fill(runs[run + 1], at, at + runs[run] + 1);
  }
  return pixels;
}

/** For a tile that the art has never heard of. @param {Tile} row @returns {Look} */
function tinted({ surface, colour }) {
  const look = art.looks[art.plainLooks[surface] ?? art.plainLooks.ground];
  const own = fromNumber(Number.parseInt(colour.slice(1), 16));
  /** @param {number} part @param {number} at */
  const tint = (part, at) => (part * own[at % 3]) / look.colour[at % 3];
  return {
    ...look,
    colour: own,
    colours: new Uint8Array(Uint8ClampedArray.from(look.colours, tint)),
    mapColours: { ...look.mapColours, [surface]: (look.mapColours[surface] ?? look.colour).map(tint) },
  };
}
