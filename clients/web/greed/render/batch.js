// Many models as one list of quads, placed, lit and culled here.
//
// A software renderer pays for each instance as for a whole draw call, and for every triangle that faces away.

import { COLOUR, FACE, IS_TINTED, MOTION, modelNamed, NORMAL, ROTOR } from "../art/models.js";
import { MAX_QUADS } from "../limits.js";

/** @import { Colour } from "../art/art.js" */
/** @import { Camera } from "./camera.js" */

/** As a `flash`: the model keeps its own colours. */
export const UNLIT = -1;

export class Batch {
  positions = new Float32Array(12 * MAX_QUADS);
  /** A colour for each corner. Its alpha is an outline's rank, or of a mark its opacity. */
  colours = new Uint32Array(4 * MAX_QUADS);
  count = 0;
  /** It rises each time that the batch is filled. */
  revision = 0;
  /** Positions are relative to this, which keeps them precise in a large world. */
  origin = [0, 0, 0];
  #eye = [0, 0, 1];
  #sun = [0, 0, 1];

  /** @param {Camera} camera */
  begin(camera) {
    const [cos, sin] = [Math.cos(camera.yaw), Math.sin(camera.yaw)];
    this.count = 0;
    this.revision += 1;
    this.origin = camera.focus;
    this.#eye = camera.eye;
    this.#sun = [-0.4 * cos - 0.36 * sin, -0.4 * sin + 0.36 * cos, 0.84];
  }

  /**
   * `phase` turns its rotors and swings its legs, by `stride`.
   * @param {string} name @param {number} x @param {number} y @param {number} z @param {number} yaw
   * @param {Colour} tint @param {number} alpha
   */
  add(name, x, y, z, yaw, tint, alpha, scale = 1, flash = 0, phase = 0, stride = 0) {
    const { positions, colours, origin } = this;
    const model = modelNamed(name);
    const left = x - origin[0];
    const top = y - origin[1];
    const base = z - origin[2];
    const eyeX = this.#eye[0] - left;
    const eyeY = this.#eye[1] - top;
    const eyeZ = this.#eye[2] - base;
    const sun = this.#sun;
    const stillCos = Math.cos(yaw);
    const stillSin = Math.sin(yaw);
    const swing = stride && stride * Math.sin(phase);
    const opacity = Math.round(255 * alpha) << 24;
    for (let at = 0; at < model.length && this.count < MAX_QUADS; at += FACE) {
      const motion = model[at + MOTION];
      const cos = motion === ROTOR ? Math.cos(yaw + phase) : stillCos;
      const sin = motion === ROTOR ? Math.sin(yaw + phase) : stillSin;
      const normalX = cos * model[at + NORMAL] + sin * model[at + NORMAL + 1];
      const normalY = sin * model[at + NORMAL] - cos * model[at + NORMAL + 1];
      const normalZ = model[at + NORMAL + 2];
      if (normalX * eyeX + normalY * eyeY + normalZ * eyeZ <= 0) continue;
      const forwards = motion === ROTOR ? 0 : motion * swing;
      for (let corner = 0, to = 12 * this.count; corner < 12; corner += 3, to += 3) {
        const across = model[at + corner];
        const along = model[at + corner + 1] + forwards;
        positions[to] = left + (cos * across + sin * along) * scale;
        positions[to + 1] = top + (sin * across - cos * along) * scale;
        positions[to + 2] = base + (model[at + corner + 2] + Math.max(0, forwards / 2)) * scale;
      }
      const light = Math.max(0, normalX * sun[0] + normalY * sun[1] + normalZ * sun[2]);
      const isTinted = model[at + IS_TINTED];
      const red = shade(model[at + COLOUR] * (isTinted ? tint[0] : 1), 0.5 + 0.6 * light, flash);
      const green = shade(model[at + COLOUR + 1] * (isTinted ? tint[1] : 1), 0.52 + 0.56 * light, flash);
      const blue = shade(model[at + COLOUR + 2] * (isTinted ? tint[2] : 1), 0.66 + 0.38 * light, flash);
      const first = 4 * this.count++;
      colours[first] =
        colours[first + 1] =
        colours[first + 2] =
        colours[first + 3] =
          red | (green << 8) | (blue << 16) | opacity;
    }
  }
}

/** @param {number} own @param {number} light @param {number} flash */
function shade(own, light, flash) {
  const lit = flash === UNLIT ? own : own * light * (1 - flash) + flash;
  return Math.min(255, 255 * lit + 0.5) | 0;
}
