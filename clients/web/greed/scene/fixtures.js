// Showing triggers and loot.

import { isSame, Kind, placeOf } from "../../sdk/greed/index.js";
import { fromNumber, P } from "../art/art.js";
import { baseName, coatOf, triggerName } from "../art/models.js";
import { BASE_RANK } from "../render/frame.js";
import { holdingOf, stanceColour } from "./places.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Frame } from "../render/frame.js" */

/**
 * Each turns its front to the camera, whose `yaw` is in quarter turns.
 * @param {Frame} frame @param {View} view @param {Entity} entity @param {number} yaw
 */
export function showFixture(frame, view, entity, yaw) {
  const [at, phase] = [frame.ground(entity.x, entity.y), frame.time * 2];
  frame.mark("disc", at, P.INK, 0.25, 0.8);
  if (entity.kind === Kind.LOOT) {
    const isUnit = entity.base && !entity.item;
    const name = isUnit ? baseName(view, entity.base) : entity.item ? "crate" : "coins";
    frame.solids.add(name, ...at, yaw, P.GOLD, BASE_RANK, isUnit ? 0.7 : 1);
  }
  if (!entity.trigger) return;
  const { effect } = view.content("triggers", entity.trigger);
  let [name, coat, turn] = [triggerName(entity.trigger, effect), coatOf(entity.trigger), yaw];
  if (effect === "flag") {
    const holding = holdingOf(view, entity);
    [name, coat] = [
      triggerName(entity.owner ? "flag" : "wild_flag", effect),
      holding ? fromNumber(holding.colour) : P.SILVER,
    ];
    turn += 0.15 * Math.sin(phase);
    frame.mark("ring", at, stanceColour(holding), 0.9);
  } else if (effect === "chest" && view.quests.opened.some((place) => isSame(place, placeOf(entity)))) {
    name = triggerName(`open_${entity.trigger}`, "open_chest");
  } else if (effect === "door" || effect === "gate") {
    const [east, north] = [view.tile(entity.x + 1, entity.y), view.tile(entity.x, entity.y - 1)];
    turn = north?.surface === "solid" && east?.surface !== "solid" ? Math.PI / 2 : 0;
  }
  frame.solids.add(name, ...at, turn, coat, BASE_RANK, 1, 0, phase);
}
