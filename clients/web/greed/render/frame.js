// What to draw in one frame.

import { keyOf, neighbours } from "../../sdk/greed/index.js";
import { Batch, UNLIT } from "./batch.js";

/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Patch } from "../scene/patches.js" */
/** @import { Point } from "./camera.js" */

// A pixel beside a higher rank becomes outline.
export const [BASE_RANK, TURRET_RANK] = [0.8, 1];

export class Frame {
  time = 0;
  /** The mech's place, and how far it sees. */
  sight = [0, 0, 0];
  /** @type {Patch[]} */
  patches = [];
  /** It is filled again only when the camera has moved. */
  scenery = new Batch();
  solids = new Batch();
  marks = new Batch();

  /** @param {(x: number, y: number) => Point} ground */
  constructor(ground) {
    this.ground = ground;
  }

  /**
   * Something see-through that lies on the ground.
   * @param {string} name @param {Point} at @param {Colour} colour @param {number} opacity
   */
  mark(name, at, colour, opacity, scale = 1, yaw = 0) {
    this.marks.add(name, at[0], at[1], at[2], yaw, colour, opacity, scale, UNLIT);
  }

  /** @param {string} name @param {Place} place @param {Colour} colour @param {number} opacity */
  markTile(name, place, colour, opacity, scale = 1) {
    this.mark(name, this.ground(...place), colour, opacity, scale);
  }

  /**
   * Mark an area, with a line round it.
   * @param {Place[]} places @param {Colour} colour @param {string} filling @param {number} opacity
   */
  outline(places, colour, filling, opacity) {
    const inside = new Set(places.map(keyOf));
    for (const place of places) {
      const at = this.ground(...place);
      this.mark(filling, at, colour, opacity);
      for (const [side, beside] of neighbours(place).entries()) {
        if (!inside.has(keyOf(beside))) this.mark("edge", at, colour, 0.75, 1, (side * Math.PI) / 2);
      }
    }
  }

  /** @param {string} name @param {Point} at @param {Colour} colour @param {number} scale */
  glow(name, at, colour, scale) {
    this.solids.add(name, at[0], at[1], at[2], 0, colour, 0, scale, UNLIT);
  }
}
