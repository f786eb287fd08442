// Great moments, shown large and one at a time.

import { MAX_WAITING_BANNERS } from "../limits.js";

/** @typedef {{kind: string, title: string, text: string}} Banner */

const [LEAST_S, CHARACTERS_PER_S] = [2.5, 25];

/** @param {string} text */
export function readingTime(text) {
  return LEAST_S + text.length / CHARACTERS_PER_S;
}

export class Banners {
  /** @type {Banner | null} */
  current = null;
  /** @type {Banner[]} */
  #waiting = [];
  #now = 0;
  #beganAt = 0;
  #endsAt = 0;

  /** @param {Banner} banner */
  add(banner) {
    if (banner.kind === "death") {
      // The player must not wake in a village and wonder why.
      this.#waiting = [banner, ...this.#waiting].slice(0, MAX_WAITING_BANNERS);
      this.#endsAt = 0;
    } else {
      this.#waiting = [...this.#waiting, banner].slice(-MAX_WAITING_BANNERS);
    }
  }

  /** Not at once, since the player may still be pressing keys for the fight. */
  dismiss() {
    if (this.#now - this.#beganAt > LEAST_S) this.#endsAt = 0;
  }

  /** Returns one that begins now. An ending stays until it is dismissed. @param {number} now */
  update(now) {
    this.#now = now;
    if (now < this.#endsAt) return null;
    this.current = this.#waiting.shift() ?? null;
    if (this.current) {
      this.#beganAt = now;
      this.#endsAt =
        this.current.kind === "ending" ? Number.POSITIVE_INFINITY : now + readingTime(this.current.text);
    }
    return this.current;
  }
}
