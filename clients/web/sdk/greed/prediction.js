// Client-side prediction: where the unconfirmed turns lead, so that a step shows at once.

import { turnMs } from "./fights.js";
import { Mobility, occupied } from "./navigation.js";
import { DIRECTIONS, isSame, keyOf, OFFSETS, placeOf } from "./places.js";

/** @import { Direction, Place } from "./places.js" */
/** @import { View } from "./view.js" */

/** Times are in seconds, on any clock. */
export class Prediction {
  /** The offset of the last move. @type {Place} */
  heading = [0, 0];
  beganAt = Number.NEGATIVE_INFINITY;
  #view;
  /** Where each unconfirmed turn should end. Null once the server has disagreed. @type {(Place | null)[]} */
  #predicted = [];
  /** How long the latest turn lasts. That depends on the tile, since roads are quicker. */
  #turnS = 0;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  get unconfirmed() {
    return this.#predicted.length;
  }

  get place() {
    return this.#predicted.at(-1) ?? placeOf(this.#view.me);
  }

  get hasRoom() {
    return this.unconfirmed < this.#view.catalog.queued_commands;
  }

  /** A held key stays at most one turn ahead, so that the mech stops when it is let go. @param {number} now */
  wantsRepeat(now) {
    return this.unconfirmed < 2 && now - this.beganAt >= this.#turnS * (this.unconfirmed ? 1 : 0.6);
  }

  /**
   * Note a move, or with null a wait. True if the mech should step.
   * @param {Direction | null} direction @param {number} now
   */
  predict(direction, now) {
    const start = this.place;
    let end = start;
    if (direction) {
      this.heading = OFFSETS[DIRECTIONS.indexOf(direction)];
      /** @type {Place} */
      const ahead = [start[0] + this.heading[0], start[1] + this.heading[1]];
      if (this.#looksOpen(start, ahead)) end = ahead;
    }
    this.#predicted.push(this.#predicted.at(-1) === null ? null : end);
    this.beganAt = now;
    this.#turnS = turnMs(this.#view, start) / 1000;
    return end !== start;
  }

  /** The oldest turn is confirmed or refused. Others may have been confirmed in the same frame. */
  reconcile() {
    const isAsExpected = this.#predicted.some((place) => isSame(place, placeOf(this.#view.me)));
    this.#predicted.shift();
    if (!isAsExpected) this.#predicted.fill(null);
  }

  /** @param {Place} start @param {Place} end */
  #looksOpen(start, end) {
    const view = this.#view;
    const [there, occupant] = [view.tile(...end), occupied(view).get(keyOf(end))];
    const isFree = !occupant || view.isMine(occupant);
    return there !== null && isFree && new Mobility(view, view.me).canStep(view.tile(...start), there);
  }
}
