// The villages and the holdings that the player is near.

import { keyOf, steps, unpackPlace } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Holding } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { View } from "../../sdk/greed/view.js" */

const MONUMENT = "monument_";
// From a village's middle to beyond its corners, and far less than to the next village.
const VILLAGE_STEPS = 64;
const STANCE_COLOURS = { wild: P.WHITE, own: P.YOURS, friendly: P.PARTY, safe: P.NEUTRAL, enemy: P.HOSTILE };

/** A monument bears its village's name, and has the village's middle as its goal. @param {Entity} entity */
export function isMonument(entity) {
  return Boolean(entity.goal && entity.trigger?.startsWith(MONUMENT));
}

/** Those whose monuments the player has seen. */
export class Villages {
  /** @type {Map<number, {name: string, region: string, middle: Place}>} */
  known = new Map();

  /** @param {Entity[]} entities */
  learn(entities) {
    for (const { goal, name, trigger } of entities.filter(isMonument)) {
      const middle = unpackPlace(goal);
      this.known.set(keyOf(middle), { name, region: trigger?.slice(MONUMENT.length) ?? "", middle });
    }
  }

  /** @param {Place} place */
  at(place) {
    return [...this.known.values()].find(({ middle }) => steps(middle, place) <= VILLAGE_STEPS);
  }
}

/** @param {View} view @param {Entity} entity */
export function effectOf(view, entity) {
  return entity.trigger && view.content("triggers", entity.trigger).effect;
}

/**
 * Null for a wild flag. A notice may be of an earlier visit, so the flag itself has the last word.
 * @param {View} view @param {Entity} flag
 */
export function holdingOf(view, flag) {
  const known = view.holdings.get(flag.id);
  return known && flag.owner && known.stance !== "wild" ? known : null;
}

/** @param {Holding | null} holding */
export function stanceColour(holding) {
  return STANCE_COLOURS[holding?.stance ?? "wild"] ?? P.NEUTRAL;
}

/** @param {{owner: string | null, clan: string | null}} holding */
export function ownerOf({ owner, clan }) {
  return clan ? `${owner} [${clan}]` : (owner ?? "");
}
