// Travel to a far place, step by step and without I/O, over land that may not have been seen yet.

import { closeEnemies, isAttacking } from "./fights.js";
import { KnownLand } from "./known-land.js";
import { findPath, Mobility, occupied, STEP_COST } from "./navigation.js";
import { directionOf, keyOf, placeOf, steps } from "./places.js";
import { Kind } from "./vocabulary.js";

/** @import { Search } from "./navigation.js" */
/** @import { Place } from "./places.js" */
/** @import { View } from "./view.js" */

/** @typedef {"arrived" | "enemy" | "no_way" | "destroyed" | "cancelled"} Stop */

// A road is also the safer way, so it is prized above the time that it saves.
const ROAD_COST = 1;
// What passing something adds to a path's cost. The path ends at a door, a gate or an enemy.
const UNIT_PENALTY = 8;
const OBSTACLE_PENALTY = 60;
// It plans again after so many steps, as the land that has come into view may have a road.
const STEPS_PER_PLAN = 8;
const MAX_FAR_SEARCH = 40_000;
// A goal is taken to be shut off if so many tiles round it show no way out. No site has more.
const MAX_POCKET_SEARCH = 2000;
// It gives up after so many steps that bring it no nearer, which is enough to round a lake.
const MAX_STEPS_ASTRAY = 300;

/** Keep one for a session, since it remembers the land. It attacks, bumps and opens nothing. */
export class Traveller {
  /** Null unless it is on its way. @type {Place | null} */
  goal = null;
  /** Why the last journey ended. @type {Stop | null} */
  stopped = null;
  /** The tiles that it means to walk, as far as it has planned. @type {Place[]} */
  path = [];
  #view;
  #land;
  /** The enemies that were close at the start, with their packs. @type {Set<bigint>} */
  #met = new Set();
  #wasAttacked = false;
  #deaths = 0;
  #nearest = 0;
  #stepsAstray = 0;
  #stepsPlanned = 0;

  /** @param {View} view */
  constructor(view, land = new KnownLand(view)) {
    this.#view = view;
    this.#land = land;
  }

  /**
   * Enemies that are close already, and those beside them, stop it only if they begin to attack.
   * @param {Place} goal
   */
  start(goal) {
    const view = this.#view;
    const close = closeEnemies(view);
    Object.assign(this, { goal, stopped: null, path: [] });
    this.#wasAttacked = close.some((each) => isAttacking(view, each));
    this.#met = new Set(close.flatMap((one) => closeEnemies(view, placeOf(one))).map(({ id }) => id));
    this.#deaths = view.me.deaths;
    this.#nearest = steps(placeOf(view.me), goal);
    this.#stepsAstray = 0;
  }

  cancel() {
    if (this.goal) this.#stop("cancelled");
  }

  /** The move to send, or null once it has `stopped`. @param {Place} here where unconfirmed moves should lead */
  nextStep(here = placeOf(this.#view.me)) {
    const reason = this.goal && this.#reasonToStop(here, this.goal);
    if (reason) this.#stop(reason);
    const next = this.path.shift();
    this.#stepsPlanned -= 1;
    return (next && directionOf(here, next)) ?? null;
  }

  /** @param {Stop} stopped */
  #stop(stopped) {
    Object.assign(this, { goal: null, stopped, path: [] });
  }

  /**
   * If there is none, the path begins with a step that can be taken.
   * @param {Place} here @param {Place} goal @returns {Stop | null}
   */
  #reasonToStop(here, goal) {
    const [view, away, taken] = [this.#view, steps(here, goal), occupied(this.#view)];
    if (view.me.deaths !== this.#deaths || !view.me.hp) return "destroyed";
    taken.delete(keyOf(placeOf(view.me)));
    if (away === 0 || (away === 1 && taken.has(keyOf(goal)))) return "arrived";
    const close = closeEnemies(view, here);
    if (close.some((each) => !this.#met.has(each.id) || (!this.#wasAttacked && isAttacking(view, each)))) {
      return "enemy";
    }
    this.#stepsAstray = away >= this.#nearest ? this.#stepsAstray + 1 : 0;
    this.#nearest = Math.min(this.#nearest, away);
    this.#land.look();
    const penalties = new Map(
      [...taken].map(([key, each]) => [
        key,
        each.kind === Kind.TRIGGER || view.isHostile(each) ? OBSTACLE_PENALTY : UNIT_PENALTY,
      ]),
    );
    if (!this.#isClear(here, penalties)) {
      this.path = this.#plan(here, goal, penalties) ?? [];
      this.#stepsPlanned = STEPS_PER_PLAN;
    }
    const isStuck = !this.path.length || penalties.get(keyOf(this.path[0])) === OBSTACLE_PENALTY;
    return isStuck || this.#stepsAstray > MAX_STEPS_ASTRAY ? "no_way" : null;
  }

  /** @param {Place} here @param {Map<number, number>} penalties */
  #isClear(here, penalties) {
    const [next] = this.path;
    if (this.#stepsPlanned <= 0 || !next || steps(here, next) !== 1 || penalties.has(keyOf(next)))
      return false;
    const mobility = new Mobility(this.#view, this.#view.me);
    const tiles = [here, ...this.path.slice(0, STEPS_PER_PLAN - 1)].map((place) => this.#land.tile(...place));
    return tiles.slice(1).every((end, index) => !end || mobility.canStep(tiles[index], end));
  }

  /** @param {Place} here @param {Place} goal @param {Map<number, number>} penalties */
  #plan(here, goal, penalties) {
    const [land, { size, view_radius: radius }] = [this.#land, this.#view.catalog];
    /** @type {Search<NonNullable<ReturnType<KnownLand["tile"]>>>} */
    const search = {
      mobility: new Mobility(this.#view, this.#view.me),
      terrainAt: (x, y) => land.tile(x, y),
      costOf(place, tile) {
        if (!tile) return Math.min(...place) >= 0 && Math.max(...place) < size ? STEP_COST : null;
        const landmark = land.landmarks.get(keyOf(place));
        if (landmark && !["door", "gate"].includes(landmark.effect)) return null;
        const penalty = landmark ? OBSTACLE_PENALTY : (penalties.get(keyOf(place)) ?? 0);
        return (tile.isRoad ? ROAD_COST : STEP_COST) + penalty;
      },
      limit: MAX_POCKET_SEARCH,
    };
    const isTaken = penalties.has(keyOf(goal)) || land.landmarks.has(keyOf(goal));
    const tile = land.tile(...goal);
    const canBeOn = isTaken || (tile && search.mobility.surfaces.includes(tile.surface));
    const isShutOff = tile && !(canBeOn && findPath(goal, here, search)?.length);
    if (isShutOff && steps(here, goal) <= 2 * radius) {
      /** @type {typeof search.costOf} */
      const costOf = (place, known) => known && search.costOf(place, known);
      return findPath(here, goal, { ...search, costOf, orNearest: true });
    }
    const slack = isShutOff ? 2 * radius : 0;
    return findPath(here, goal, {
      ...search,
      limit: MAX_FAR_SEARCH,
      slack,
      bumpsGoal: isTaken,
      exact: radius,
    });
  }
}
