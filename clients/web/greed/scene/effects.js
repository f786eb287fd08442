// Shots, sparks, explosions and rising words. They only decorate, so nothing waits for them.

import { art, P } from "../art/art.js";
import { MAX_CAPTIONS, MAX_SPARKS } from "../limits.js";

/** @import { Colour } from "../art/art.js" */
/** @import { Point } from "../render/camera.js" */
/** @import { Frame } from "../render/frame.js" */

/**
 * @typedef {object} Spark
 * @property {string} model
 * @property {Point} start
 * @property {Point} offset
 * @property {number} arc
 * @property {number} born
 * @property {number} life
 * @property {Colour[]} colours
 * @property {number} size
 * @property {boolean} shrinks
 */

export const CAPTION_S = 1;
export const SHOT_S = 0.14;

/** @param {number} low @param {number} high */
const between = (low, high) => low + Math.random() * (high - low);

/** @param {Point} start @param {Point} offset @param {number} share @returns {Point} */
function along(start, offset, share) {
  return [start[0] + offset[0] * share, start[1] + offset[1] * share, start[2] + offset[2] * share];
}

export class Effects {
  now = 0;
  /** @type {{text: string, at: Point, colour: Colour, born: number}[]} */
  captions = [];
  /** @type {Spark[]} */
  #sparks = [];
  /** @type {{at: number, action: () => void}[]} */
  #due = [];

  get isBusy() {
    return this.#due.length + this.#sparks.length + this.captions.length > 0;
  }

  /** @param {number} at @param {() => void} action */
  schedule(at, action) {
    this.#due.push({ at, action });
  }

  /** @param {number} now */
  update(now) {
    this.now = now;
    const due = this.#due.filter(({ at }) => at <= now);
    if (due.length) this.#due = this.#due.filter(({ at }) => at > now);
    for (const { action } of due) action();
    this.captions = this.captions.filter(({ born }) => born + CAPTION_S > now).slice(-MAX_CAPTIONS);
    this.#sparks = this.#sparks.filter(({ born, life }) => born + life > now).slice(-MAX_SPARKS);
  }

  /** @param {string} text @param {Point} at @param {Colour} colour */
  caption(text, [x, y, z], colour) {
    const crowd = this.captions.filter(
      ({ at, born }) => Math.hypot(at[0] - x, at[1] - y) < 0.6 && this.now - born < 0.15,
    );
    this.captions.push({ text, at: [x, y, z + 0.6 * crowd.length], colour, born: this.now });
  }

  /** @param {Point} start @param {Point} end @param {string} turretClass */
  shoot(start, end, turretClass) {
    const [offset, colour] = [along(end, start, -1), art.shotColours[turretClass] ?? P.GOLD];
    const length = Math.hypot(...offset);
    if (turretClass === "laser" || turretClass === "tool") {
      for (let step = 0; step < 7 * length; step++) {
        this.#add("spark", along(start, offset, step / (7 * length)), [P.WHITE, colour], 0.2, 0.3);
      }
      return;
    }
    const [count, size, arc] = art.volleys[turretClass] ?? [1, 0.24, 0];
    for (let index = 0; index < count; index++) {
      this.#add("spark", start, [colour], size, SHOT_S, {
        offset,
        arc,
        born: this.now + 0.025 * index,
        shrinks: false,
      });
    }
    this.#add("ball", along(start, offset, 0.6 / Math.max(1, length)), [P.WHITE, P.GOLD], 0.4, 0.12);
  }

  /** @param {Point} start @param {Point} end @param {Colour} colour */
  toss(start, end, colour) {
    const flight = { offset: along(end, start, -1), arc: 0.8, shrinks: false };
    for (const delay of [0, 0.02, 0.04, 0.06]) {
      this.#add("ball", start, [colour], 0.3, 0.16, { ...flight, born: this.now + delay });
    }
  }

  /** @param {Point} at @param {Colour[]} colours @param {number} count */
  scatter(at, colours, count, rise = 0) {
    for (let index = 0; index < count; index++) {
      const [angle, reach] = [between(0, 2 * Math.PI), between(0.4, 0.9)];
      /** @type {Point} */
      const offset = [reach * Math.cos(angle), reach * Math.sin(angle), rise];
      this.#add("spark", at, colours, 0.17, between(0.3, 0.55), { offset, arc: 0.5 });
    }
  }

  /** @param {Point} at */
  explode(at) {
    const fire = [P.GOLD, P.ORANGE, P.RED, P.SLATE, P.IRON];
    for (let index = 0; index < 8; index++) {
      /** @type {Point} */
      const offset = [between(-0.45, 0.45), between(-0.45, 0.45), between(0.1, 0.7)];
      const born = this.now + 0.01 * index;
      this.#add("ball", at, fire.slice(index % 3), between(0.25, 0.5), between(0.35, 0.6), { offset, born });
    }
    this.#add("ball", at, [P.GOLD, P.ORANGE], 0.6, 0.2, { offset: [0, 0, 0.5] });
    this.scatter(at, [P.GOLD, P.NIGHT], 6, -0.3);
  }

  /** @param {Frame} frame */
  show(frame) {
    for (const { model, start, offset, arc, born, life, colours, size, shrinks } of this.#sparks) {
      const share = (this.now - born) / life;
      if (share < 0 || share >= 1) continue;
      const at = along(start, offset, shrinks ? Math.sqrt(share) : share);
      at[2] += 4 * arc * share * (1 - share);
      frame.glow(
        model,
        at,
        colours[Math.floor(share * colours.length)],
        shrinks ? size * (1 - share * share) : size,
      );
    }
  }

  /**
   * @param {string} model @param {Point} start @param {Colour[]} colours @param {number} size
   * @param {number} life @param {Partial<Spark>} more
   */
  #add(model, start, colours, size, life, more = {}) {
    this.#sparks.push({
      model,
      start,
      colours,
      size,
      life,
      offset: [0, 0, 0],
      arc: 0,
      born: this.now,
      shrinks: true,
      ...more,
    });
  }
}
