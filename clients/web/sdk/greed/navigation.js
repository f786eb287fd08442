// The client's copy of the step rule, and its path search. The server is authoritative.

import { TinyQueue } from "../vendor/tinyqueue.js";
import { directionOf, distinct, isSame, keyOf, neighbours, placeOf, span, steps } from "./places.js";
import { Kind } from "./vocabulary.js";

/** @import { Effects, Surface } from "./catalog.js" */
/** @import { Entity } from "./entity.js" */
/** @import { Thing } from "./notices.js" */
/** @import { Place } from "./places.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {Entity | Thing} Unit
 * @typedef {{surface: Surface, height: number}} Terrain
 */

// What the search expects a step to cost. Cheaper steps make it greedy: quicker, but its paths are longer.
export const STEP_COST = 3;
// A search ends this deep in unknown land, since the rest would be a straight line.
const MAX_UNKNOWN_DEPTH = 24;
const BEFORE_ALL = -1e6;

/** Those of its powerup, and of a rare base or turret. @param {View} view @param {Unit} unit */
export function effectsOf(view, unit) {
  /** @type {Effects} */
  const effects = { ...(unit.powerup ? view.content("items", unit.powerup).effects : {}) };
  for (const rare of raritiesOf(view, unit)) {
    for (const [name, more] of Object.entries(rare.effects)) effects[name] = (effects[name] ?? 0) + more;
  }
  return effects;
}

/** @param {View} view @param {{base: string | null, turret: string | null}} unit */
export function raritiesOf(view, { base, turret }) {
  const parts = [base ? view.content("bases", base) : null, turret ? view.content("turrets", turret) : null];
  return parts.flatMap((row) => row?.rare ?? []);
}

/** The terrain that a unit can cross, by its base and its powerup. */
export class Mobility {
  /** @param {View} view @param {Unit} unit */
  constructor(view, unit) {
    const { crosses, climb } = view.content("bases", unit.base);
    const effects = effectsOf(view, unit);
    /** @type {Surface[]} */
    this.surfaces = effects.amphibious ? [...crosses, "water"] : crosses;
    this.climb = climb + (effects.climb ?? 0);
  }

  /** An unknown `start` is taken to be level with the `end`. @param {Terrain | null} start @param {Terrain} end */
  canStep(start, end) {
    // A unit whose pontoons have run out can wade ashore.
    const isWading = end.surface === "water" && start?.surface === "water";
    const isCrossable = isWading || this.surfaces.includes(end.surface);
    return isCrossable && Math.abs(end.height - (start ?? end).height) <= this.climb;
  }
}

/**
 * @template {Terrain} T
 * @typedef {object} Search
 * @property {Mobility} mobility
 * @property {(x: number, y: number) => T | null} terrainAt
 * @property {(place: Place, tile: T | null) => number | null} costOf of a step that the terrain allows, or null if it may not go there
 * @property {number} limit the most tiles to expand
 * @property {number} [slack] it may end so many steps from the goal
 * @property {boolean} [bumpsGoal] something stands on the goal, and the last move is into that
 * @property {boolean} [orNearest] a failed search leads as near as it got
 * @property {number} [exact] it is greedy, except so near the start, where it finds every cheap detour
 */

/**
 * A*: the tiles to move into, or null.
 * @template {Terrain} T @param {Place} start @param {Place} goal @param {Search<T>} search
 */
export function findPath(start, goal, search) {
  const { mobility, terrainAt, costOf, limit, slack = 0, exact = 0 } = search;
  /** @typedef {{place: Place, cost: number, estimate: number, depth: number, parent: Node | null}} Node */
  /** @type {Node} */
  const first = { place: start, cost: 0, estimate: 0, depth: 0, parent: null };
  const queue = new TinyQueue(
    [first],
    (one, other) =>
      one.estimate - other.estimate ||
      one.cost - other.cost ||
      one.place[0] - other.place[0] ||
      one.place[1] - other.place[1],
  );
  const costs = new Map([[keyOf(start), 0]]);
  const closed = new Set();
  let nearest = first;
  for (let node = queue.pop(); node && closed.size < limit; node = queue.pop()) {
    if (closed.has(keyOf(node.place))) continue;
    closed.add(keyOf(node.place));
    if (steps(node.place, goal) <= slack || node.depth >= MAX_UNKNOWN_DEPTH) return pathTo(node);
    const here = terrainAt(...node.place);
    for (const place of neighbours(node.place)) {
      if (closed.has(keyOf(place))) continue;
      const there = terrainAt(...place);
      const isBump = search.bumpsGoal && isSame(place, goal);
      const step = isBump ? STEP_COST : !there || mobility.canStep(here, there) ? costOf(place, there) : null;
      const cost = node.cost + (step ?? Number.POSITIVE_INFINITY);
      if (cost >= (costs.get(keyOf(place)) ?? Number.POSITIVE_INFINITY)) continue;
      costs.set(keyOf(place), cost);
      // The last term keeps a path near the diagonal, where most detours are free.
      const rest =
        span(place, start) < exact ? BEFORE_ALL : STEP_COST * steps(place, goal) + 0.3 * span(place, goal);
      const next = { place, cost, estimate: cost + rest, depth: there ? 0 : node.depth + 1, parent: node };
      if (steps(place, goal) < steps(nearest.place, goal) || isSame(place, nearest.place)) nearest = next;
      queue.push(next);
    }
  }
  return search.orNearest ? pathTo(nearest) : null;

  /** @param {Node} end */
  function pathTo(end) {
    const path = [];
    for (let node = end; node.parent; node = node.parent) path.push(node.place);
    return path.reverse();
  }
}

/** All that stands in the way, by `keyOf` its place. Loot does not. @param {View} view */
export function occupied(view) {
  const standing = [...view.entities.values()].filter(({ kind }) => kind !== Kind.LOOT);
  return new Map(standing.map((each) => [keyOf(placeOf(each)), each]));
}

/**
 * The first step of a shortest path within the view, to bump into or step on a goal.
 * @param {View} view @param {Place} goal
 */
export function stepTowards(view, goal) {
  const [start, radius, taken] = [placeOf(view.me), view.catalog.view_radius, occupied(view)];
  const path = findPath(start, goal, {
    mobility: new Mobility(view, view.me),
    terrainAt: (x, y) => view.tile(x, y),
    costOf: (place, tile) =>
      tile && span(place, start) <= radius && !taken.has(keyOf(place)) ? STEP_COST + 1 : null,
    limit: (2 * radius + 1) ** 2,
    bumpsGoal: taken.has(keyOf(goal)),
  });
  return (path?.[0] && directionOf(start, path[0])) ?? null;
}

/** @param {View} view @param {Unit} unit */
export function isWall(view, unit) {
  return !unit.turret && view.content("bases", unit.base).fixed;
}

/**
 * Where the mech could deploy from `start`, nearest first, were the tiles free and fit.
 * @param {View} view @param {Place} start
 */
export function placesInReach(view, start) {
  const barriers = [...view.entities.values()]
    .filter((each) => each.kind === Kind.TRIGGER || (each.kind === Kind.HOSTILE && isWall(view, each)))
    .map(placeOf);
  const reached = [start];
  let edge = [start];
  for (let step = 0; step < view.me.reach; step++) {
    edge = distinct(edge.flatMap(neighbours), reached).filter(
      (at) => (view.tile(...at)?.surface ?? "solid") !== "solid",
    );
    reached.push(...edge);
    edge = distinct(edge, barriers);
  }
  return reached.slice(1);
}

/** The tiles on which a thing from a slot can be put. @param {View} view @param {Thing} thing @param {Place} start */
export function placesToDeploy(view, thing, start) {
  const [taken, surfaces] = [occupied(view), thing.base ? new Mobility(view, thing).surfaces : null];
  return placesInReach(view, start).filter((place) => {
    const tile = view.tile(...place);
    return tile && !tile.safe && (!surfaces || (surfaces.includes(tile.surface) && !taken.has(keyOf(place))));
  });
}
