// What floats over the world: names, labels, speech and the marks on the ground.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { Kind, Order, placeOf, threatenedTiles, unpackPlace } from "../../sdk/greed/index.js";
import { css, mix, P } from "../art/art.js";
import { badge } from "../art/pictures.js";
import { MAX_PIXEL_RATIO } from "../limits.js";
import { SHOWN_S } from "../scene/blows.js";
import { CAPTION_S } from "../scene/effects.js";
import { effectOf, holdingOf, isMonument, ownerOf, stanceColour } from "../scene/places.js";
import { barPlace, drawFight } from "./fight.js";
import { drawPicture, drawTag, FONT } from "./labels.js";
import { drawPointers } from "./pointers.js";
import { titleOf } from "./wording.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Game } from "../game.js" */
/** @import { Frame } from "../render/frame.js" */

const SPEECH_S = 5;
const SPEECH_CHARACTERS = 36;
const NAMED_WITHIN = 3;
// In pixels. Below it, counts would hide the land.
const SMALL_TILE = 28;

/** @param {Game} game @param {Frame} frame */
export function markGround(game, frame) {
  const { view, scene, cursor } = game;
  const pointed = game.entityAt(cursor);
  if (pointed && scene.foes.includes(pointed)) {
    const { inRange, afterMoving } = threatenedTiles(view, pointed);
    frame.outline(inRange, P.HOSTILE, "square", 0.4);
    frame.outline(afterMoving, P.HOSTILE, "square", 0.15);
  }
  for (const mech of scene.mechs) {
    // Another's hits only that player's army.
    const [{ barrage }, isMine] = [mech, mech === view.me];
    if (barrage) frame.outline(barrage.tiles, P.ORANGE, isMine ? "hazard" : "square", isMine ? 0.85 : 0.25);
  }
  frame.markTile("ring", [scene.me.x, scene.me.y], P.WHITE, 0.7);
  const target = scene.actors.get(view.me.target);
  if (target) frame.mark("brackets", [target.x, target.y, target.z], P.RED, 1, 1.15);
  for (const { id } of view.army) {
    const unit = view.entities.get(id);
    if (unit?.order === Order.GO && unit.goal)
      frame.markTile("ring", unpackPlace(unit.goal), P.YOURS, 0.9, 0.6);
  }
  if (cursor) frame.markTile("brackets", cursor, P.WHITE, 1, 1.12);
}

export class Overlay {
  canvas = h("canvas");
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** When something that it shows is due to go. */
  get nextChangeAt() {
    const { scene, speech, now } = this.#game;
    for (const [name, { at }] of speech) if (now - at >= SPEECH_S) speech.delete(name);
    const blows = [...scene.blows.tallies.values(), ...scene.blows.volleys.values()];
    return (
      Math.min(
        ...blows.map(({ landsAt }) => landsAt + SHOWN_S),
        ...[...speech.values()].map(({ at }) => at + SPEECH_S),
      ) + 0.1
    );
  }

  draw() {
    const [game, { canvas }, ratio] = [this.#game, this, Math.min(MAX_PIXEL_RATIO, devicePixelRatio)];
    const { camera, effects } = game.scene;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, camera.width + 1, camera.height + 1);
    [pen.font, pen.imageSmoothingEnabled] = [FONT, false];
    this.#drawFixtures(pen);
    drawFight(game, pen);
    this.#drawNames(pen);
    for (const { text, at, colour, born } of effects.captions) {
      const [[x, y], age] = [camera.project(...at), Math.max(0, game.now - born) / CAPTION_S];
      pen.globalAlpha = Math.max(0, Math.min(1, 4 - 4 * age));
      drawTag(pen, text, x, y - camera.tilePixels * (0.9 + 0.6 * Math.sqrt(age)), colour);
    }
    pen.globalAlpha = 1;
    if (!game.top) drawPointers(game, pen);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawNames(pen) {
    const { view, scene, speech, now } = this.#game;
    for (const mech of scene.mechs) {
      const actor = scene.actors.get(mech.id);
      if (!actor?.isOnScreen) continue;
      const [[x, y], line] = [barPlace(scene.camera, actor), speech.get(mech.name)];
      if (mech !== view.me) drawTag(pen, mech.name, x, y - 15, mix(actor.tint, P.WHITE, 0.4));
      if (!line || now - line.at >= SPEECH_S) continue;
      const letters = [...line.text];
      const text =
        letters.length > SPEECH_CHARACTERS ? `${letters.slice(0, SPEECH_CHARACTERS).join("")}…` : line.text;
      drawTag(pen, text, x, y - (mech === view.me ? 17 : 35), P.INK, css(P.WHITE, 0.92));
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawFixtures(pen) {
    const game = this.#game;
    const { view, scene } = game;
    const { camera } = scene;
    const away = (/** @type {Entity} */ entity) => game.stepsTo(placeOf(entity));
    const near =
      game.top || scene.fight.length
        ? []
        : scene.fixtures.filter((each) => each.trigger && away(each) <= NAMED_WITHIN);
    const isSmall = camera.tilePixels < SMALL_TILE;
    const [nearest] = near.sort((one, other) => away(one) - away(other));
    for (const entity of scene.fixtures) {
      const at = scene.ground(entity.x, entity.y, entity.kind === Kind.LOOT ? 0.5 : 1.5);
      if (!camera.sees(...at)) continue;
      const [x, y] = camera.project(...at);
      if (entity.item)
        drawPicture(pen, badge(view, entity.item), x, y - 6, camera.tilePixels >= 44 ? 2 : isSmall ? 1 : 1.5);
      if (entity.count > 1 && !isSmall) drawTag(pen, `x${entity.count}`, x + 0.4 * camera.tilePixels, y + 12);
      if (!entity.trigger) continue;
      const [label, { sells }] = [standingLabel(view, entity), view.content("triggers", entity.trigger)];
      const top = y - (effectOf(view, entity) === "flag" ? 0.7 : 0.35) * camera.tilePixels;
      // Close to the mech, words go on the side away from it.
      const [feet, mech] = [placeOf(entity), game.prediction.place].map(
        (place) => camera.project(...scene.ground(...place))[1],
      );
      const isBelow = away(entity) <= NAMED_WITHIN + 1 && feet >= mech - 2;
      const [first, next] = isBelow ? [feet + 0.5 * camera.tilePixels + 8, 19] : [top, -19];
      if (label) drawTag(pen, label.text, x, first, label.colour);
      if (entity === nearest && label && sells) drawTag(pen, capital(sells), x, first + next, P.SILVER);
      if (entity === nearest && !label) drawTag(pen, titleOf(view, entity), x, first);
      const task = view.quests.tasks.find(
        ({ action, subject }) => action === "talk" && subject === entity.trigger,
      );
      if (task && task !== game.task)
        drawTag(pen, task.taken ? "?" : "!", x, top - (label ? 19 : 0), P.INK, css(P.GOLD));
    }
  }
}

/** For what is named from afar: a shop, a village's monument and a flag. @param {View} view @param {Entity} trigger */
function standingLabel(view, trigger) {
  // Inside a village, the plate names it.
  if (isMonument(trigger))
    return view.tile(view.me.x, view.me.y)?.safe ? null : { text: trigger.name, colour: P.GOLD };
  if (effectOf(view, trigger) === "shop") return { text: titleOf(view, trigger), colour: P.FROST };
  if (effectOf(view, trigger) !== "flag") return null;
  const holding = holdingOf(view, trigger);
  if (holding) return { text: ownerOf(holding), colour: mix(stanceColour(holding), P.WHITE, 0.3) };
  return trigger.owner ? null : { text: "Unclaimed", colour: P.WHITE };
}
