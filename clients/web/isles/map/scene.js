// Lays a board out in map units: what stands where, and what has changed since the board before.

import { sideColour } from "../ui/colours.js";

const HEX = 30;
export const HALF_WIDTH = (HEX * Math.sqrt(3)) / 2;
/** The map is seen from above at an angle. */
export const SQUASH = 0.68;
export const RISE = 6;
/** In the order of the edges that follow each of `CORNERS`. */
const NEIGHBOURS = [
  [1, -1],
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
];
/** Clockwise from the top. */
export const CORNERS = [
  [0, -1],
  [1, -0.5],
  [1, 0.5],
  [0, 1],
  [-1, 0.5],
  [-1, -0.5],
].map(([x, y]) => ({ x: x * HALF_WIDTH, y: y * HEX * SQUASH }));

/**
 * @typedef {Pick<Region, "id" | "isle" | "q" | "r" | "in_sight" | "land" | "tiles" | "node" | "race" | "owner" | "level">} Plot
 * @typedef {Plot & {sphere?: Sphere}} Ground `sphere` stands in for a race where there is no catalog
 * @typedef {{regions: Ground[], frontier: Frontier[], bridges: Bridge[], is_winter: boolean}} Lands
 * @typedef {Tile & Point & {region: Ground, was: number, isSeat: boolean}} Placed `was` is its last height
 * @typedef {Placed & {inland: number, borders: boolean[], colour: string | null}} Cell
 * @typedef {{id: number, cells: Cell[], box: Box, centre: Point, hasShifted: boolean}} Isle
 * @typedef {Point & {region: Ground | null, sunk: number}} Site where a castle stands, or fog if unexplored
 * @typedef {{isles: Isle[], sites: Map<number, Site>, fallen: Cell[], bridges: Bridge[], isWinter: boolean}} Scene
 */

/** @param {{q: number, r: number}} hex */
function centreOf({ q, r }) {
  return { x: HALF_WIDTH * (2 * q + r), y: HEX * 1.5 * SQUASH * r };
}

/**
 * The same numbers from 0 to 1 for the same place, so that the land keeps its looks.
 * @param {number} a @param {number} b
 */
export function seededRandom(a, b) {
  let seed = Math.imul(a, 374761393) + Math.imul(b, 668265263) + 1013;
  return () => {
    seed = Math.imul(seed ^ (seed >>> 15), 1274126177) + 40503;
    seed = Math.imul(seed ^ (seed >>> 13), 1103515245);
    return (seed >>> 8) / 2 ** 24;
  };
}

/** @param {Point[]} points @returns {Box} */
export function boxAround(points, across = 0, above = across, below = above) {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  return {
    left: Math.min(...xs) - across,
    right: Math.max(...xs) + across,
    top: Math.min(...ys) - above,
    bottom: Math.max(...ys) + below,
  };
}

/** @param {{q: number, r: number}} hex */
const keyOf = ({ q, r }) => `${q},${r}`;

/** A castle keeps a rock to stand on, whatever falls. @param {Ground} region @param {Map<string, Cell>} before */
function place(region, before) {
  const isSeat = (/** @type {Tile} */ tile) => tile.q === region.q && tile.r === region.r;
  const height = Math.max(1, ...region.tiles.map((tile) => tile.height));
  const rock = region.tiles.some(isSeat) ? [] : [{ q: region.q, r: region.r, height, feature: null }];
  return [...region.tiles, ...rock].map((tile) => ({
    ...tile,
    ...centreOf(tile),
    region,
    isSeat: isSeat(tile),
    was: before.get(keyOf(tile))?.height ?? tile.height,
  }));
}

/** @param {number} id @param {Placed[]} placed @returns {Isle} */
function isleOf(id, placed) {
  const byKey = new Map(placed.map((cell) => [keyOf(cell), cell]));
  const around = (/** @type {Placed} */ cell) =>
    NEIGHBOURS.map(([q, r]) => byKey.get(keyOf({ q: cell.q + q, r: cell.r + r })));
  const cells = placed.map((cell) => {
    const near = around(cell);
    const { owner } = cell.region;
    return {
      ...cell,
      inland: near.flatMap((other) => (other ? around(other) : [])).filter(Boolean).length / 36,
      borders: near.map((other) => other?.region !== cell.region),
      colour: owner === null ? null : sideColour(owner),
    };
  });
  cells.sort((one, other) => one.y - other.y || one.x - other.x);
  const box = boxAround(cells, 40, 80, 190);
  const centre = { x: (box.left + box.right) / 2, y: (cells[0].y + cells[cells.length - 1].y) / 2 };
  return { id, cells, box, centre, hasShifted: cells.some((cell) => cell.was !== cell.height) };
}

/** @param {Lands} lands @param {Scene | null} previous @returns {Scene} */
export function sceneOf(lands, previous) {
  const before = new Map(previous?.isles.flatMap((isle) => isle.cells).map((cell) => [keyOf(cell), cell]));
  const placed = lands.regions.flatMap((region) => place(region, before));
  const cellsOf = (/** @type {number} */ id) => placed.filter((cell) => cell.region.isle === id);
  const isles = [...new Set(lands.regions.map((region) => region.isle))]
    .map((id) => isleOf(id, cellsOf(id)))
    .sort((one, other) => one.centre.y - other.centre.y);
  /** @type {Map<number, Site>} */
  const sites = new Map(lands.frontier.map((fog) => [fog.id, { ...centreOf(fog), region: null, sunk: 0 }]));
  for (const { region, x, y, height, was } of placed.filter((cell) => cell.isSeat)) {
    sites.set(region.id, { x, y: y - height * RISE, region, sunk: (was - height) * RISE });
  }
  for (const cell of placed) before.delete(keyOf(cell));
  return { isles, sites, fallen: [...before.values()], bridges: lands.bridges, isWinter: lands.is_winter };
}

/** A point on the sagging bridge between two sites. @param {Point} from @param {Point} to @param {number} share */
export function alongBridge(from, to, share) {
  const sag = Math.abs(to.x - from.x) * 0.07 * 4 * share * (1 - share);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share + sag + 4 };
}

/** @param {Scene} scene @param {Army} army @returns {Point | undefined} */
export function armyPoint({ sites }, army) {
  const from = sites.get(army.at);
  const to = army.to === null ? undefined : sites.get(army.to);
  return from && to ? alongBridge(from, to, 0.2 + army.progress * 0.006) : (from ?? to);
}

/** @param {Scene} scene @param {Point} point */
export function regionAt(scene, { x, y }) {
  const isUnder = (/** @type {Cell} */ cell) =>
    Math.hypot(cell.x - x, (cell.y - cell.height * RISE - y) / SQUASH) < HEX;
  return scene.isles.flatMap((isle) => isle.cells).findLast(isUnder)?.region.id;
}
