// The patches of land round the mech, built as they come near.

import { KnownLand, keyOf } from "../../sdk/greed/index.js";
import { PATCH_SIZE as SIDE } from "../../sdk/vocabulary.js";
import { art } from "../art/art.js";
import { buildPatch, MARGIN, WIDE } from "./patches.js";
import { Villages } from "./places.js";
import { makeTileset } from "./tileset.js";

/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Terrain } from "../../sdk/operations.js" */
/** @import { Camera } from "../render/camera.js" */
/** @import { Frame } from "../render/frame.js" */
/** @import { Patch } from "./patches.js" */
/** @import { TileLook } from "./tileset.js" */

// Beyond the view, the land fades over this many tiles.
const HAZE_TILES = 3;

export class Land {
  villages = new Villages();
  /** Whether a patch is still to be built. */
  isBuilding = false;
  #view;
  /** Each with what it was built from. @type {Map<number, {patch: Patch, sources: unknown[]}>} */
  #built = new Map();
  /** @type {Map<string, TileLook[]>} */
  #tilesets = new Map();
  #tileRows = "";
  /** @type {unknown} */
  #catalog = null;
  #builds = 0;
  #culledFor = "";

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
    this.known = new KnownLand(view);
  }

  /** @param {number} x @param {number} y */
  level(x, y) {
    const patch = this.known.patch(Math.floor(x / SIDE), Math.floor(y / SIDE));
    return patch ? patch.heights[(y % SIDE) * SIDE + (x % SIDE)] : 0;
  }

  tileset(region = art.usualRegion) {
    const tileset = this.#tilesets.get(region) ?? makeTileset(this.#view.catalog.tiles, region);
    this.#tilesets.set(region, tileset);
    return tileset;
  }

  /** Take in what the view says. */
  look() {
    const { catalog } = this.#view;
    this.known.look();
    this.isBuilding = true;
    if (catalog === this.#catalog) return;
    const rows = JSON.stringify(catalog.tiles);
    if (rows !== this.#tileRows) this.#tilesets.clear();
    [this.#catalog, this.#tileRows] = [catalog, rows];
  }

  /** Walking uncovers a row of patches in the haze, and those can take a frame each. */
  build() {
    if (!this.isBuilding) return;
    const { me, catalog } = this.#view;
    const reach = catalog.view_radius + HAZE_TILES;
    const [left, top, right, bottom] = [-reach, reach].flatMap((way) =>
      [me.x, me.y].map((at) => Math.floor((at + way) / SIDE)),
    );
    const before = this.#built;
    let allowed = before.has(keyOf([Math.floor(me.x / SIDE), Math.floor(me.y / SIDE)]))
      ? 1
      : Number.POSITIVE_INFINITY;
    this.#built = new Map();
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const terrain = this.known.patch(column, row);
        if (!terrain) continue;
        const around = [-1, 0, 1].flatMap((y) =>
          [-1, 0, 1].map((x) => this.known.patch(column + x, row + y)),
        );
        const village = this.villages.at([(column + 0.5) * SIDE, (row + 0.5) * SIDE]);
        const sources = [...around, village?.region, this.tileset()];
        let built = before.get(keyOf([column, row]));
        if (!built?.sources.every((each, index) => each === sources[index]) && allowed-- > 0) {
          built = { patch: this.#buildPatch(terrain, around, village?.region), sources };
          this.#builds += 1;
        }
        if (built) this.#built.set(keyOf([column, row]), built);
      }
    }
    this.isBuilding = allowed < 0;
  }

  /**
   * The scenery is placed again only once the camera has moved by more than its slack.
   * @param {Frame} frame @param {Camera} camera
   */
  show(frame, camera) {
    frame.patches = [...this.#built.values()].map(({ patch }) => patch);
    const [across, down] = camera.project(camera.x, camera.y, camera.z);
    const pose = [
      camera.x * 2,
      camera.y * 2,
      camera.z * 2,
      camera.yaw * 50,
      camera.tilePixels,
      across / 16,
      down / 16,
    ];
    const key = [
      pose.map(Math.round),
      camera.isSlanted,
      camera.width,
      camera.height,
      this.#builds,
      [...this.#built.keys()],
    ].join();
    if (key === this.#culledFor) return;
    this.#culledFor = key;
    frame.scenery.begin(camera);
    const { levelHeight } = camera;
    for (const { props } of frame.patches) {
      for (const { name, x, y, level, yaw, tint, rank, scale } of props) {
        // Only the faces of cliffs have no rank, and the flat view has no cliffs.
        if (
          (rank || camera.isSlanted) &&
          camera.sees(x, y, level * levelHeight, name.startsWith("house") ? 4 : 1.8)
        ) {
          frame.scenery.add(name, x, y, level * levelHeight, yaw, tint, rank, scale);
        }
      }
    }
  }

  /** @param {Terrain} terrain @param {(Terrain | null)[]} around @param {string | undefined} village its region */
  #buildPatch(terrain, around, village) {
    /** @type {number[][]} */
    const [rows, levels] = [[], []];
    const within = (/** @type {number} */ at) => Math.max(0, Math.min(SIDE - 1, at));
    for (let index = 0; index < WIDE * WIDE; index++) {
      const [x, y] = [(index % WIDE) - MARGIN, Math.floor(index / WIDE) - MARGIN];
      const neighbour = around[3 * Math.floor(y / SIDE) + Math.floor(x / SIDE) + 4];
      // Until a neighbour is known, it is taken to go on as this patch ends.
      const at = neighbour ? ((y + SIDE) % SIDE) * SIDE + ((x + SIDE) % SIDE) : within(y) * SIDE + within(x);
      rows.push((neighbour ?? terrain).tiles[at]);
      levels.push((neighbour ?? terrain).heights[at]);
    }
    const wanted = village ?? this.#guessRegion(around);
    const region = Object.hasOwn(art.villageLooks, wanted) ? wanted : art.usualRegion;
    const tileset = this.tileset(region);
    return buildPatch(
      { looks: rows.map((row) => tileset[row]), levels },
      terrain.x * SIDE,
      terrain.y * SIDE,
      region,
    );
  }

  /**
   * Until a village's monument is seen, its region is told from the ground round about.
   * @param {(Terrain | null)[]} around
   */
  #guessRegion(around) {
    const rows = this.#view.catalog.tiles;
    const counts = new Uint16Array(rows.length);
    for (const terrain of around) for (const row of terrain?.tiles ?? []) counts[row] += 1;
    if (!this.tileset().some(({ isHouse }, row) => isHouse && counts[row])) return art.usualRegion;
    const countOf = (/** @type {string} */ ground) =>
      counts[rows.findIndex(({ key }) => key === ground)] ?? 0;
    const [commonest] = Object.keys(art.regionOfGround).sort((one, other) => countOf(other) - countOf(one));
    return art.regionOfGround[commonest];
  }
}
