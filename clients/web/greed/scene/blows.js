// Who has just hit whom, and what each unit lost in all. It stays to be read while the player thinks.

import { MAX_TALLIES, MAX_VOLLEYS } from "../limits.js";

/** @import { Actor } from "./actors.js" */

/**
 * @typedef {{unit: Actor, arrivedAt: number, landsAt: number}} Timed
 * @typedef {Timed & {change: number, isFatal: boolean}} Tally the change in one unit's HP in one turn
 * @typedef {Timed & {repairs: boolean, targets: Set<Actor>}} Volley one unit's shots in one turn
 */

/** Unless the player's next turn comes first. */
export const SHOWN_S = 4;
const LEAST_SHOWN_S = 0.3;
// Of a turn. Blows from across a shard's border come a tick after the rest.
const SUMMED_SHARE = 0.75;

export class Blows {
  /** Each is by its unit's id, and a later turn's replaces it. @type {Map<bigint, Tally>} */
  tallies = new Map();
  /** @type {Map<bigint, Volley>} */
  volleys = new Map();

  /** @param {number} now @param {number} turnBeganAt */
  forgetOld(now, turnBeganAt) {
    const moment = Math.max(now - SHOWN_S, Math.min(turnBeganAt, now - LEAST_SHOWN_S));
    for (const records of [this.tallies, this.volleys]) {
      for (const [id, { landsAt }] of records) if (landsAt <= moment) records.delete(id);
    }
  }

  /**
   * @param {Actor | null} source @param {Actor} target @param {number} change
   * @param {{arrivedAt: number, landsAt: number}} times @param {number} turnS
   */
  add(source, target, change, times, turnS) {
    const summedS = SUMMED_SHARE * turnS;
    keep(this.tallies, { ...times, unit: target, change: 0, isFatal: false }, summedS, MAX_TALLIES).change +=
      change;
    if (!source || source === target) return;
    const volley = { ...times, unit: source, repairs: change > 0, targets: new Set() };
    keep(this.volleys, volley, summedS, MAX_VOLLEYS).targets.add(target);
  }

  /** @param {bigint} id */
  markFatal(id) {
    const tally = this.tallies.get(id);
    if (tally) tally.isFatal = true;
  }
}

/**
 * The unit's record of this turn, or else the fresh one.
 * @template {Timed} T @param {Map<bigint, T>} records @param {T} fresh @param {number} summedS @param {number} most
 */
function keep(records, fresh, summedS, most) {
  const { id } = fresh.unit.entity;
  const last = records.get(id);
  if (last && fresh.arrivedAt - last.arrivedAt <= summedS) return last;
  records.delete(id);
  records.set(id, fresh);
  if (records.size > most) records.delete(records.keys().next().value ?? id);
  return fresh;
}
