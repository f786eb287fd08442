// Castles, which grow towers with their level and are built in their sphere's style, and tombs.

import { raceOf } from "../state.js";
import { mix, sideColour } from "../ui/colours.js";
import { at, glow, line, oval, shape, sprite, stamp } from "./paint.js";
import { tintOf } from "./terrain.js";

/** @import { Sprite } from "./paint.js" */
/** @import { Ground } from "./scene.js" */
/** @typedef {{wall: string, roof: string, light: string, sphere: Sphere}} Style */

const STYLES = {
  blue: { wall: "#f3ead6", roof: "#3f7fe0", light: "#39406b" },
  green: { wall: "#d2ab74", roof: "#4fb34a", light: "#fff0a0" },
  white: { wall: "#bccbe2", roof: "#eafaff", light: "#2f5ea8" },
  red: { wall: "#b99a92", roof: "#e0402f", light: "#ffc04a" },
};
const SHARPNESS = 3.5;
const SHADE = "#2a2450";
const BOX = { left: -40, right: 40, top: -96, bottom: 22 };
/** x, foot, half its width, height, and the level that adds it. From the back to the front. */
const TOWERS = [
  [-12, -5, 5, 30, 4],
  [12, -5, 5, 34, 4],
  [0, 2, 9, 0, 1],
  [-19, 9, 5.5, 19, 3],
  [19, 9, 5.5, 19, 3],
];

/** @param {Ground} region */
function sphereOf(region) {
  return region.sphere ?? raceOf(region.race)?.sphere ?? "blue";
}

/**
 * @param {Pen} pen @param {Style} style @param {number} x @param {number} y @param {number} half
 * @returns {number} its top
 */
function drawRoof(pen, { roof, sphere }, x, y, half) {
  const dark = mix(roof, SHADE, 0.35);
  const wide = half + 2.5;
  if (sphere === "green") {
    oval(pen, dark, x, y - half * 0.5, wide + 1.5, half * 1.05);
    oval(pen, roof, x - 1.5, y - half * 0.75, wide - 1, half * 0.85);
    oval(pen, mix(roof, "#f4ffb0", 0.4), x - half * 0.4, y - half, half * 0.5, half * 0.35);
    return y - half * 1.5;
  }
  const top = y - half * { blue: 2, white: 2.5, red: 1.4 }[sphere];
  if (sphere !== "blue") {
    for (const side of [-1, 1]) {
      const tip = [x + side * (wide + (sphere === "red" ? 2.5 : 0)), y - half * 1.5];
      shape(pen, side < 0 ? roof : dark, [x + side * wide, y + 1, ...tip, x + side * half * 0.2, y]);
    }
  }
  const foot = sphere === "white" ? half * 0.75 : wide;
  shape(pen, roof, [x - foot, y + 1, x, top, x + foot, y + 1, x, y + 3]);
  shape(pen, dark, [x + 1, y + 3, x, top, x + foot, y + 1]);
  return top;
}

/** @param {Pen} pen @param {Style} style @param {number[]} tower */
function drawTower(pen, style, [x, foot, half, tall]) {
  const top = foot - tall;
  shape(pen, style.wall, [x - half, top, x + half, top, x + half, foot, x, foot + 3, x - half, foot]);
  shape(pen, mix(style.wall, SHADE, 0.33), [x + 1, top, x + half, top, x + half, foot, x + 1, foot + 3]);
  shape(pen, "#1a163040", [x - half, top, x + half, top, x + half, top + 4, x, top + 5.5, x - half, top + 4]);
  for (let y = top + 8; y < foot - 8; y += 10)
    line(pen, style.light, 2, [x - half * 0.4, y, x - half * 0.4, y + 2.5]);
  return drawRoof(pen, style, x, top, half);
}

/** @param {Pen} pen @param {Style} style */
function drawWall(pen, { wall }) {
  for (const side of [-1, 1]) {
    const stone = mix(wall, SHADE, side < 0 ? 0.1 : 0.4);
    shape(pen, stone, [side * 20, 0, 0, 6, 0, 16, side * 20, 10]);
    for (const step of [1, 7, 13]) {
      const [x, y] = [side * step, 6.5 - step * 0.3];
      shape(pen, stone, [x, y, x, y - 3.5, x + side * 3.5, y - 4.5, x + side * 3.5, y]);
    }
  }
}

/** @param {Pen} pen @param {Ground} region */
function drawCastle(pen, region) {
  const tint = tintOf(region.in_sight);
  const sphere = sphereOf(region);
  const { wall, roof, light } = STYLES[sphere];
  const style = { wall: tint(wall), roof: tint(roof), light: tint(light), sphere };
  oval(pen, "#10142a45", 2, 6, region.level > 1 ? 26 : 17, region.level > 1 ? 12 : 8);
  let peak = 0;
  for (const [x, foot, half, tall, level] of TOWERS) {
    if (level > region.level) continue;
    if (tall) {
      drawTower(pen, style, [x, foot, half, tall]);
      continue;
    }
    if (region.level === 1) drawTower(pen, style, [11, 4, 5, 10]);
    peak = drawTower(pen, style, [x, foot + 3, half, [24, 28, 31, 37, 50][region.level - 1]]);
    if (region.level > 1) drawWall(pen, style);
  }
  const gate = region.level > 1 ? 15.5 : 7.5;
  at(pen, { x: 0, y: gate }, () =>
    shape(pen, "#2b2036", [-3.5, -1, -3.5, -6, 0, -8.5, 3.5, -6, 3.5, -1, 0, 0]),
  );
  if (region.owner === null) return;
  line(pen, "#2b2036", 1.2, [0, peak + 1, 0, peak - 14]);
  const flag = [0, peak - 14, 15, peak - 13, 11, peak - 9.5, 15, peak - 6, 0, peak - 5];
  line(pen, "#2b2036", 1.4, flag);
  shape(pen, sideColour(region.owner), flag);
}

/** @param {Pen} pen @param {Ground} region */
function drawTomb(pen, region) {
  const tint = tintOf(region.in_sight);
  glow(pen, tint("#7dffb0"), 0, -10, 32);
  for (const [half, foot, tall] of [
    [21, 8, 7],
    [15, 1, 8],
    [9, -7, 16],
  ]) {
    shape(pen, tint("#5d5870"), [-half, foot, -half + 2, foot - tall, 0, foot - tall - 3, 0, foot + 5]);
    shape(pen, tint("#37324a"), [half, foot, half - 2, foot - tall, 0, foot - tall - 3, 0, foot + 5]);
  }
  shape(pen, tint("#9dffc4"), [-4, 12, -4, 2, 0, -2, 4, 2, 4, 12]);
  oval(pen, tint("#e9e6d8"), 0, -29, 7, 6.5);
  shape(pen, tint("#e9e6d8"), [-4, -25, 4, -25, 3, -19, -3, -19]);
  for (const x of [-2.8, 2.8]) oval(pen, "#1d1836", x, -28.5, 1.9, 2.2);
}

/** @param {Pen} pen */
function drawEmptyNode(pen) {
  oval(pen, "#4a4556", 0, 5, 18, 10);
  oval(pen, "#8d8696", 0, 3, 18, 10);
  oval(pen, "#6c6678", 0, 3, 11, 6);
  for (const [x, y, tall] of [
    [-12, 0, 12],
    [9, -2, 8],
    [14, 7, 5],
  ]) {
    shape(pen, "#b0a9b8", [x - 2.5, y, x - 2, y - tall, x + 2, y - tall + 2, x + 2.5, y + 1]);
  }
}

/** A dark edge sets a castle off from land of its own colour. @param {Sprite} plain */
function outlined(plain) {
  return sprite(BOX, SHARPNESS, (pen) => {
    pen.shadowColor = "#14122ae0";
    pen.shadowBlur = 5;
    stamp(pen, plain, 0, 0);
  });
}

/** @type {Map<string, Sprite>} */
const sprites = new Map();

/** @param {Ground} region */
export function castleSprite(region) {
  const key = [region.node, sphereOf(region), region.level, region.owner, region.in_sight].join();
  const draw = { castle: drawCastle, tomb: drawTomb, empty: drawEmptyNode }[region.node];
  const made = sprites.get(key) ?? outlined(sprite(BOX, SHARPNESS, (pen) => draw(pen, region)));
  sprites.set(key, made);
  return made;
}
