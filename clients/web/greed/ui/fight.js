// A fight, drawn over the land: an arrow for each shot, bars, and one number for each unit.

import { Intent, Kind } from "../../sdk/greed/index.js";
import { css, fromNumber, mix, P } from "../art/art.js";
import { badge, symbol } from "../art/pictures.js";
import { isFoe } from "../scene/actors.js";
import { SHOT_S } from "../scene/effects.js";
import { drawPicture, drawTag } from "./labels.js";

/** @import { Colour } from "../art/art.js" */
/** @import { Game } from "../game.js" */
/** @import { Camera } from "../render/camera.js" */
/** @import { Actor } from "../scene/actors.js" */

// In tiles. All bars but a player's or a giant's float at one height, so that those of a crowd form rows.
const [BAR_HEIGHT, BODY_HEIGHT, GIANT_HEIGHT] = [0.55, 0.3, 1];
const [FOE_SHOT, FRIEND_SHOT] = [fromNumber(0xff6a4d), fromNumber(0x8fe3ff)];
// In tiles: an arrow's gaps at its source and its target, and how far it keeps right of one that comes back.
const [TAIL_GAP, TIP_GAP, KEEP_RIGHT] = [0.05, 0.24, 0.16];
const SMALL_TILE = 40;
const [SHAFT, HEAD_LENGTH, HEAD_WIDTH] = [0.035, 0.24, 0.13];

/** @param {Camera} camera @param {Actor} actor */
export function barPlace(camera, actor) {
  const height = actor.top > GIANT_HEIGHT || actor.entity.name ? actor.top : BAR_HEIGHT;
  const [x, y] = camera.project(actor.x, actor.y, actor.z + height);
  return [Math.round(x), Math.round(y - 0.27 * camera.tilePixels)];
}

/** @param {Game} game @param {CanvasRenderingContext2D} pen */
export function drawFight(game, pen) {
  drawBars(game, pen);
  drawArrows(game, pen);
  drawTallies(game, pen);
}

/** @param {Game} game @param {CanvasRenderingContext2D} pen */
function drawBars({ scene: { camera, actors }, view }, pen) {
  const dot = 1 + Math.floor(camera.tilePixels / 42);
  const half = Math.round((camera.tilePixels * 0.33) / dot) * dot;
  const shown = [...actors.values()]
    .filter(({ isOnScreen }) => isOnScreen)
    .map((actor) => ({ actor, at: barPlace(camera, actor) }));
  /** By colour, since changing it costs more than a rectangle. @type {Map<Colour, number[][]>} */
  const boxes = new Map([[P.INK, []]]);
  /** @param {Colour} colour @param {number[]} box */
  const fill = (colour, ...box) => boxes.get(colour)?.push(box) ?? boxes.set(colour, [box]);
  const thick = Math.max(3, 2 * dot);
  for (const {
    actor,
    at: [x, y],
  } of shown) {
    const savesTime = actor.entity.kind !== Kind.MECH;
    fill(P.INK, x - half - dot, y - 2 * dot, 2 * (half + dot), thick + (savesTime ? 3 * dot + 1 : 2 * dot));
    fill(actor.tint, x - half, y - dot, Math.max(dot, Math.round(2 * half * actor.health)), thick);
    // One part for each of its moves at once.
    const [saved, part] = [
      savesTime ? (2 * half * actor.entity.readiness) / 100 : 0,
      (2 * half) / actor.movesAtOnce,
    ];
    for (let from = 0; from < saved; from += part) {
      fill(
        actor.actsNext ? P.GOLD : P.SILVER,
        Math.round(x - half + from),
        y + thick,
        Math.round(Math.min(part - dot, saved - from)),
        dot + 1 - (dot >> 1),
      );
    }
  }
  for (const [colour, all] of boxes) {
    pen.fillStyle = css(colour);
    for (const [left, top, width, height] of all) pen.fillRect(left, top, width, height);
  }
  for (const {
    actor,
    at: [x, y],
  } of shown) {
    const { intent, powerup } = actor.entity;
    if (actor.actsNext && intent === Intent.ATTACK)
      drawPicture(pen, symbol("attack", P.GOLD), x - half - 3 * dot, y, Math.max(1.5, dot));
    if (actor.isRare) drawPicture(pen, symbol("rare", P.GOLD), x - half, y + 10 * dot, 1);
    if (powerup) drawPicture(pen, badge(view, powerup), x + half + 7, y, 1);
  }
}

/** @param {Game} game @param {CanvasRenderingContext2D} pen */
function drawArrows(game, pen) {
  const [{ camera, blows, actors }, { now }] = [game.scene, game];
  const chosen = actors.get(game.entityAt(game.cursor)?.id ?? 0n);
  const tile = camera.tilePixels;
  [pen.strokeStyle, pen.lineWidth] = [css(P.INK), 1];
  for (const { unit, landsAt, repairs, targets } of blows.volleys.values()) {
    const flown = Math.min(1, 1 + (now - landsAt) / SHOT_S);
    pen.fillStyle = css(repairs ? P.MINT : isFoe(unit.tint) ? FOE_SHOT : FRIEND_SHOT);
    for (const target of flown > 0 ? targets : []) {
      const [from, to] = [unit, target].map(({ x, y, z }) => camera.project(x, y, z + BODY_HEIGHT));
      const length = Math.max(1, Math.hypot(to[0] - from[0], to[1] - from[1]));
      const [cos, sin] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
      const tip = TAIL_GAP + (length / tile - TAIL_GAP - TIP_GAP) * flown;
      const side = [
        [TAIL_GAP, SHAFT],
        [tip - HEAD_LENGTH, SHAFT],
        [tip - HEAD_LENGTH, HEAD_WIDTH],
      ];
      pen.globalAlpha = !chosen || chosen === unit || chosen === target ? 1 : 0.2;
      pen.beginPath();
      for (const [along, across] of [...side, [tip, 0], ...side.toReversed().map(([a, b]) => [a, -b])]) {
        pen.lineTo(
          from[0] + tile * (along * cos - (across + KEEP_RIGHT) * sin),
          from[1] + tile * (along * sin + (across + KEEP_RIGHT) * cos),
        );
      }
      pen.closePath();
      pen.fill();
      pen.stroke();
    }
  }
  pen.globalAlpha = 1;
}

/** @param {Game} game @param {CanvasRenderingContext2D} pen */
function drawTallies({ scene: { camera, blows }, now }, pen) {
  // A number must not hide its unit.
  const scale = camera.tilePixels < SMALL_TILE ? 0.8 : 1;
  for (const { unit, landsAt, change, isFatal } of blows.tallies.values()) {
    if (landsAt > now) continue;
    const [x, y] = camera.project(unit.x, unit.y, unit.z + BODY_HEIGHT);
    if (isFatal) drawCross(pen, x, y, 0.34 * camera.tilePixels, unit.tint);
    if (!change) continue;
    const [colour, plate] = [change > 0 ? P.MINT : P.WHITE, css(mix(unit.tint, P.INK, 0.55))];
    pen.save();
    pen.translate(Math.round(x), Math.round(y) + 4);
    pen.scale(scale, scale);
    drawTag(pen, `${change > 0 ? "+" : "−"}${Math.abs(change)}`, 0, 0, colour, plate);
    pen.restore();
  }
}

/**
 * Where a unit has just been destroyed.
 * @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} reach
 * @param {Colour} colour
 */
function drawCross(pen, x, y, reach, colour) {
  pen.beginPath();
  for (const side of [-1, 1]) {
    pen.moveTo(x - reach, y - side * reach);
    pen.lineTo(x + reach, y + side * reach);
  }
  [pen.strokeStyle, pen.lineWidth] = [css(P.INK), reach / 2 + 3];
  pen.stroke();
  [pen.strokeStyle, pen.lineWidth] = [css(colour), reach / 2];
  pen.stroke();
}
