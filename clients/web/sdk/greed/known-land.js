// A memory of the land and the triggers that a player has seen. It outlasts the view's.

import { PATCH_SIZE } from "../vocabulary.js";
import { keyOf, placeOf, span } from "./places.js";
import { Kind } from "./vocabulary.js";

/** @import { Terrain } from "../operations.js" */
/** @import { Place } from "./places.js" */
/** @import { View } from "./view.js" */

// About 6 MB, and several times what the whole quest tree shows.
const MAX_KNOWN_PATCHES = 8192;

export class KnownLand {
  /** By `keyOf` their column and row. @type {Map<number, Terrain>} */
  #patches = new Map();
  /** The triggers, by `keyOf` their place. @type {Map<number, {place: Place, effect: string}>} */
  landmarks = new Map();
  /** It rises when a patch is new or has changed. */
  revision = 0;
  #view;
  #tileKeys = "";
  /** @type {unknown} */
  #catalog = null;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {number} column @param {number} row */
  patch(column, row) {
    return this.#patches.get(keyOf([column, row])) ?? null;
  }

  /** @param {number} x @param {number} y */
  tile(x, y) {
    const patch = this.patch(Math.floor(x / PATCH_SIZE), Math.floor(y / PATCH_SIZE));
    if (!patch || Math.max(x, y) >= this.#view.catalog.size) return null;
    const index = (y % PATCH_SIZE) * PATCH_SIZE + (x % PATCH_SIZE);
    const row = this.#view.catalog.tiles[patch.tiles[index]];
    return { surface: row.surface, height: patch.heights[index], isRoad: Boolean(row.speed_percent) };
  }

  /** Take in what is in view. */
  look() {
    const view = this.#view;
    if (this.#catalog !== view.catalog) this.#checkCatalog();
    const here = placeOf(view.me);
    const [column, row] = here.map((each) => Math.floor(each / PATCH_SIZE));
    for (let y = Math.max(0, row - 1); y <= row + 1; y++) {
      for (let x = Math.max(0, column - 1); x <= column + 1; x++) this.#keep(view.patch(x, y));
    }
    // Doors open and pedlars move on, so only what is out of view is taken on trust.
    for (const [key, { place }] of this.landmarks) {
      if (span(place, here) <= view.catalog.view_radius) this.landmarks.delete(key);
    }
    for (const each of view.entities.values()) {
      if (each.kind !== Kind.TRIGGER) continue;
      const place = placeOf(each);
      this.landmarks.set(keyOf(place), { place, effect: view.content("triggers", each.trigger).effect });
    }
  }

  /** Patches name their tiles by position, which new content may change. */
  #checkCatalog() {
    this.#catalog = this.#view.catalog;
    const keys = this.#view.catalog.tiles.map(({ key }) => key).join();
    if (keys !== this.#tileKeys) this.#patches.clear();
    this.#tileKeys = keys;
  }

  /** @param {Terrain | null} patch */
  #keep(patch) {
    if (!patch) return;
    const key = keyOf([patch.x, patch.y]);
    const known = this.#patches.get(key);
    const isSame = (/** @type {Terrain} */ old) =>
      old.tiles.every((tile, at) => tile === patch.tiles[at] && old.heights[at] === patch.heights[at]);
    if (known === patch || (known && isSame(known))) return;
    this.#patches.set(key, patch);
    this.revision += 1;
    if (this.#patches.size > MAX_KNOWN_PATCHES)
      this.#patches.delete(this.#patches.keys().next().value ?? key);
  }
}
