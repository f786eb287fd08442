// The places that maps mark, the picture of the land that has been seen, and the minimap.

import { h } from "../../common/ui/dom.js";
import { Kind, placeOf } from "../../sdk/greed/index.js";
import { PATCH_SIZE as SIDE } from "../../sdk/vocabulary.js";
import { css, legible, P } from "../art/art.js";
import { symbol } from "../art/pictures.js";
import { isUnit, tintOf } from "../scene/actors.js";
import { ownerOf } from "../scene/places.js";
import { drawPicture } from "./labels.js";
import { duration, hpText } from "./wording.js";

/** @import { MapHolding } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Terrain } from "../../sdk/operations.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Game } from "../game.js" */

/** @typedef {{rank: number, name: string, place: Place, shape: string, colour: Colour, about: string}} Marker */

// The order of the map's list. Those before the villages stay on the minimap's edge when they are beyond it.
const [GOAL, CARRIER, PARTY, OWN, VILLAGE, OTHER] = [0, 1, 2, 3, 4, 5];
const MINIMAP_TILES = 48;
const MINIMAP_SCALE = 3;

/** @param {Game} game @returns {Marker[]} */
export function markers(game) {
  const [{ task }, { greatCarrier: carrier, companions, worldMap }] = [game, game.view];
  /** @type {Marker[]} */
  const found = [];
  if (task?.goal)
    found.push({
      rank: GOAL,
      name: task.title,
      place: task.goal,
      shape: "goal",
      colour: P.GOLD,
      about: task.text,
    });
  if (carrier?.place) {
    const about = `The great carrier, level ${carrier.level}, ${hpText(carrier)} HP`;
    found.push({
      rank: CARRIER,
      name: carrier.name,
      place: carrier.place,
      shape: "carrier",
      colour: P.HOSTILE,
      about,
    });
  }
  for (const { name, place, level, ...health } of companions) {
    const about = `In your party, level ${level}, ${hpText(health)} HP`;
    if (place) found.push({ rank: PARTY, name, place, shape: "dot", colour: P.PARTY, about });
  }
  for (const { name, place, level, region } of worldMap?.villages ?? []) {
    const about = `A village${region ? ` in ${region}` : ""}, level ${level}`;
    found.push({ rank: VILLAGE, name, place, shape: "village", colour: P.WHITE, about });
  }
  return [...found, ...(worldMap?.holdings ?? []).map((holding) => holdingMarker(game, holding))];
}

/** @param {Game} game @param {MapHolding} holding @returns {Marker} */
function holdingMarker(game, holding) {
  const { name, place, level, owner, is_bot } = holding;
  const [isOwn, safeS] = [owner === game.view.me.name, holding.safe_until_s - game.worldTime];
  const state = [
    isOwn ? "yours" : owner ? `held by ${ownerOf(holding)}` : "unclaimed",
    is_bot && "a bot",
    safeS > 0 && `safe for ${duration(safeS)}`,
  ];
  const about = `Level ${level}, ${state.filter(Boolean).join(", ")}`;
  return {
    rank: isOwn ? OWN : OTHER,
    name,
    place,
    shape: "flag",
    colour: owner ? legible(holding.colour) : P.STEEL,
    about,
  };
}

/**
 * @param {CanvasRenderingContext2D} pen @param {string} shape @param {Colour} colour @param {number} x
 * @param {number} y
 */
export function drawMarker(pen, shape, colour, x, y, scale = 2) {
  drawPicture(pen, symbol(shape, colour), x, y, scale);
}

/** @type {WeakMap<Terrain, Uint8ClampedArray>} */
const patchPictures = new WeakMap();

/** At a pixel a tile. @param {Game} game @param {Terrain} patch */
function patchPicture(game, patch) {
  let pixels = patchPictures.get(patch);
  if (!pixels) {
    const tileset = game.scene.land.tileset();
    pixels = Uint8ClampedArray.from({ length: 4 * SIDE * SIDE }, (_, at) =>
      at % 4 === 3
        ? 255
        : 255 * tileset[patch.tiles[at >> 2]].mapColour[at % 4] * (0.79 + 0.03 * patch.heights[at >> 2]),
    );
    patchPictures.set(patch, pixels);
  }
  return new ImageData(/** @type {Uint8ClampedArray<ArrayBuffer>} */ (pixels), SIDE);
}

const scratch = h("canvas");

/**
 * The land that has been seen, over the whole of a canvas whose corner is at this place.
 * @param {Game} game @param {CanvasRenderingContext2D} pen @param {number} left @param {number} top
 * @param {number} width @param {number} height @param {number} scale pixels in a tile
 */
export function drawSeenLand(game, pen, left, top, width, height, scale) {
  const [firstColumn, firstRow] = [left, top].map((each) => Math.floor(each / SIDE));
  const [columns, rows] = [width, height].map((side) => Math.ceil(side / scale / SIDE) + 1);
  [scratch.width, scratch.height] = [columns * SIDE, rows * SIDE];
  const patches = scratch.getContext("2d", { willReadFrequently: true });
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const patch = game.scene.land.known.patch(firstColumn + column, firstRow + row);
      if (patch) patches?.putImageData(patchPicture(game, patch), column * SIDE, row * SIDE);
    }
  }
  pen.imageSmoothingEnabled = false;
  pen.drawImage(
    scratch,
    (firstColumn * SIDE - left) * scale,
    (firstRow * SIDE - top) * scale,
    scratch.width * scale,
    scratch.height * scale,
  );
}

/** North up, with the mech in the middle. */
export class Minimap {
  canvas = h("canvas.picture", {
    width: MINIMAP_TILES * MINIMAP_SCALE,
    height: MINIMAP_TILES * MINIMAP_SCALE,
  });

  #looks = -1;

  /** @param {Game} game */
  draw(game) {
    const [pen, side, { view }] = [this.canvas.getContext("2d"), this.canvas.width, game];
    if (!pen || this.#looks === game.scene.looks) return;
    this.#looks = game.scene.looks;
    const [x, y] = game.prediction.place;
    pen.fillStyle = css(P.INK);
    pen.fillRect(0, 0, side, side);
    drawSeenLand(game, pen, x - MINIMAP_TILES / 2, y - MINIMAP_TILES / 2, side, side, MINIMAP_SCALE);
    /** What is off the map sits on its edge, in the right direction. @param {Place} place */
    function pixel([east, south]) {
      const shrink = Math.max(1, Math.max(Math.abs(east - x), Math.abs(south - y)) / (MINIMAP_TILES / 2 - 3));
      return {
        left: side / 2 + ((east - x) * MINIMAP_SCALE) / shrink,
        top: side / 2 + ((south - y) * MINIMAP_SCALE) / shrink,
        isBeyond: shrink > 1,
      };
    }
    /** @param {Place} place @param {Colour} colour */
    const dot = (place, colour) => {
      const { left, top } = pixel(place);
      pen.fillStyle = css(colour);
      pen.fillRect(Math.round(left), Math.round(top), MINIMAP_SCALE + 1, MINIMAP_SCALE + 1);
    };
    for (const each of view.entities.values())
      dot(placeOf(each), isUnit(each) ? tintOf(view, each) : each.kind === Kind.LOOT ? P.GOLD : P.WHITE);
    for (const posting of view.army) if (!view.entities.has(posting.id)) dot(placeOf(posting), P.YOURS);
    for (const { rank, place, shape, colour } of markers(game).reverse()) {
      const { left, top, isBeyond } = pixel(place);
      if (rank < VILLAGE || !isBeyond) drawMarker(pen, shape, colour, left + 1, top + 1);
    }
    drawMarker(pen, "dot", P.YOURS, side / 2 + 1, side / 2 + 1);
  }
}
