// What the guns in view can reach.

import { gunRange, isExposed, placeOf, steps } from "../../sdk/greed/index.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { View } from "../../sdk/greed/view.js" */

/** @typedef {{unit: Entity, near: number, far: number}} Gun */

/**
 * The foes within a step of trading shots with the mech, and all that fight with or for its army.
 * @param {View} view @param {Gun[]} foes
 */
export function combatants(view, foes) {
  const [here, reach] = [placeOf(view.me), gunRange(view, view.me)[1]];
  const army = [...view.entities.values()].filter((each) => view.isMine(each));
  const [ours, targets] = [new Set(army.map(({ id }) => id)), new Set(army.map(({ target }) => target))];
  const engaged = foes.filter(
    ({ unit, far }) =>
      ours.has(unit.target) || targets.has(unit.id) || steps(placeOf(unit), here) <= Math.max(reach, far) + 1,
  );
  return engaged.length ? [...engaged.map(({ unit }) => unit), ...army.filter(({ target }) => target)] : [];
}

/**
 * The tiles in view, where something could stand, that any of these could strike without a step.
 * @param {View} view @param {Gun[]} guns
 */
export function coveredTiles(view, guns) {
  const [{ me }, radius] = [view, view.catalog.view_radius];
  /** @type {Place[]} */
  const places = [];
  for (let y = me.y - radius; y <= me.y + radius && guns.length; y++) {
    for (let x = me.x - radius; x <= me.x + radius; x++) {
      const isCovered = guns.some(({ unit, near, far }) => {
        const away = Math.abs(unit.x - x) + Math.abs(unit.y - y);
        return away >= near && away <= far;
      });
      if (isCovered && isExposed(view, [x, y])) places.push([x, y]);
    }
  }
  return places;
}
