// What stands on a tile, drawn around the middle of its top.

import { mix } from "../ui/colours.js";
import { at, glow, line, oval, shape } from "./paint.js";
import { seededRandom } from "./scene.js";

/** @import { Cell } from "./scene.js" */
/** @import { Tint } from "./terrain.js" */
/** @typedef {(pen: Pen, tint: Tint, isWinter: boolean) => void} Prop */

const MANA = { blue: "#4aa8ff", green: "#4fe08a", white: "#e6dcff", red: "#ff5a4d" };
const SHADOW = "#10142a30";

/** @type {Prop} */
function pine(pen, tint, isWinter) {
  oval(pen, SHADOW, 2, 0, 7, 2.5);
  shape(pen, tint("#5b4030"), [-1.2, 0, 1.2, 0, 1.2, -5, -1.2, -5]);
  for (const [foot, half] of [
    [-3, 7],
    [-8, 5.5],
    [-13, 4],
  ]) {
    shape(pen, tint(isWinter ? "#dcecf2" : "#35904f"), [-half, foot, 0, foot - 9, 0, foot + 1]);
    shape(pen, tint(isWinter ? "#5b8f88" : "#1f6544"), [half, foot, 0, foot - 9, 0, foot + 1]);
  }
}

/** @type {Prop} */
function oak(pen, tint, isWinter) {
  oval(pen, SHADOW, 2, 0, 7, 2.5);
  line(pen, tint("#6b4a33"), 2, [0, 0, 0, -7]);
  oval(pen, tint(isWinter ? "#9db8c2" : "#3f8a45"), 0, -11, 7, 6.5);
  oval(pen, tint(isWinter ? "#f4f9ff" : "#6fb84f"), -1.5, -12.5, 5, 4.5);
}

/** @type {Prop} */
function tuft(pen, tint, isWinter) {
  line(pen, tint(isWinter ? "#a9b9a8" : "#6a9a3e"), 1, [-3, -3, -1, 0, 0, -4.5, 1, 0, 3, -3]);
  if (!isWinter) oval(pen, tint("#fff3b8"), 5, -1, 1.1);
}

/** @param {string} colour @returns {Prop} */
function crag(colour) {
  return (pen, tint) => {
    oval(pen, SHADOW, 1, 0, 6, 2);
    shape(pen, tint(colour), [-5, 0, -2, -9, 1, -5, 3, -7, 6, 0, 0, 1.5]);
    shape(pen, tint(mix(colour, "#232848", 0.35)), [-2, -9, 1, -5, 3, -7, 6, 0, 0, 1.5]);
  };
}

/** @type {Prop} */
function vent(pen, tint) {
  const crack = [-9, 1, -4, -2, 0, 1, 4, -1, 9, 1];
  line(pen, `${tint("#ff5722")}70`, 4.5, crack);
  line(pen, tint("#ffb13d"), 1.4, crack);
}

/** @type {Prop} */
function snag(pen, tint) {
  line(pen, tint("#352f40"), 1.6, [0, 0, 0, -7, -4, -12, 0, -7, 2, -10, 5, -11]);
}

/** @type {Prop} */
function mine(pen, tint) {
  oval(pen, SHADOW, 2, 5, 18, 5);
  shape(pen, tint("#a39688"), [-17, 5, -10, -10, -2, -18, 7, -12, 16, 5, 0, 8]);
  shape(pen, tint("#756a6c"), [-2, -18, 7, -12, 16, 5, 6, 7, 3, -7]);
  shape(pen, "#231b26", [-8, 6, -8, -4, 1, -4, 1, 7]);
  line(pen, tint("#c48a4a"), 2, [-8, 6, -8, -4, 1, -4, 1, 7]);
  for (const [x, y] of [
    [7, 8],
    [13, 8],
    [10, 5],
    [5, -9],
    [-6, -10],
  ]) {
    shape(pen, tint("#ffd23e"), [x - 3, y, x, y - 3, x + 3, y, x, y + 2]);
    shape(pen, tint("#d6911c"), [x, y - 3, x + 3, y, x, y + 2]);
  }
}

/** @type {Prop} */
function ruins(pen, tint) {
  shape(pen, tint("#a59f94"), [-17, 3, 0, -5, 17, 3, 0, 11]);
  for (const [x, y, tall] of [
    [-10, 3, 18],
    [1, -1, 15],
    [11, 4, 8],
    [0, 9, 5],
  ]) {
    shape(pen, tint("#f1ead8"), [x - 2.5, y, x - 2.5, y - tall, x + 2.5, y - tall + 2, x + 2.5, y]);
    shape(pen, tint("#b3a99d"), [x + 0.5, y, x + 0.5, y - tall + 1, x + 2.5, y - tall + 2, x + 2.5, y]);
  }
  shape(pen, tint("#ddd3bf"), [-14, -13, -14, -17, 3, -20, 5, -15]);
}

/** @param {string} colour @returns {Prop} */
function rift(colour) {
  return (pen, tint) => {
    oval(pen, "#1d1836b0", 0, 5, 13, 5);
    glow(pen, tint(colour), 0, -3, 22);
    for (const [x, lean, tall] of [
      [-6, -5, 13],
      [6, 5, 15],
      [0, 0, 24],
    ]) {
      const tip = [x + lean, 6 - tall];
      const waist = 11 - tall;
      shape(pen, tint(mix(colour, "#ffffff", 0.45)), [x, 7, x + lean - 4, waist, ...tip]);
      shape(pen, tint(mix(colour, "#1d1836", 0.2)), [x, 7, x + lean + 4, waist, ...tip]);
    }
  };
}

const GROWTH = {
  grass: [tuft, tuft, tuft, tuft, oak, null],
  forest: [pine, pine, pine, oak],
  snow: [crag("#d5ecfb"), pine, null, null],
  lava: [vent, vent, crag("#43343f"), null],
  waste: [snag, crag("#8d8696"), null],
};
const SPOTS = [
  [1, -8],
  [-12, 1],
  [12, 3],
  [-1, 11],
];

/** @param {Pen} pen @param {Cell} cell @param {Tint} tint @param {boolean} isWinter */
export function drawProps(pen, { q, r, feature, region }, tint, isWinter) {
  if (feature) {
    const prop = feature === "mine" ? mine : feature === "ruins" ? ruins : rift(MANA[feature]);
    prop(pen, tint, isWinter);
    return;
  }
  const roll = seededRandom(q + 5, r - 9);
  const growth = GROWTH[region.land];
  for (const [x, y] of SPOTS) {
    const prop = growth[Math.floor(roll() * growth.length)];
    const origin = { x: x + roll() * 6 - 3, y: y + roll() * 4 - 2, scale: 0.7 + roll() * 0.3 };
    at(pen, origin, () => prop?.(pen, tint, isWinter || region.land === "snow"));
  }
}
