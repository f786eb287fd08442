// Clouds far below the isles, banks of fog among them, and snow. The sky's colours are the page's.

import { fade, oval, sprite, stamp } from "./paint.js";
import { seededRandom } from "./scene.js";

/** @import { Camera } from "./camera.js" */

const BOX = { left: -170, right: 170, top: -90, bottom: 50 };
const AREA_OF_A_CLOUD = 55_000;

/** @param {number} seed @param {string[]} colours from top to bottom */
function cloud(seed, ...colours) {
  const roll = seededRandom(seed, 77);
  return sprite(BOX, 2, (pen) => {
    for (const [spread, foot, size] of [
      [85, -12, 44],
      [125, 10, 32],
    ]) {
      pen.beginPath();
      for (let share = -1; share <= 1; share += 0.13 + roll() * 0.1) {
        const radius = size * (1 - Math.abs(share) * 0.6) * (0.7 + roll() * 0.45);
        const [x, y] = [share * spread, foot - radius * 0.35 + Math.abs(share) * 8];
        pen.moveTo(x + radius * 1.25, y);
        pen.ellipse(x, y, radius * 1.25, radius, 0, 0, 2 * Math.PI);
      }
      pen.fillStyle = fade(pen, foot - size * 1.3, foot + size * 0.7, ...colours);
      pen.fill();
    }
  });
}

const SUMMER = [1, 2, 3, 4].map((seed) => cloud(seed, "#ffffff", "#fff1e6e0", "#f4c3b400"));
const WINTER = [1, 2, 3, 4].map((seed) => cloud(seed, "#f4f8ff", "#d3def2e0", "#aab9d800"));
const FOG = [5, 6, 7].map((seed) => cloud(seed, "#d5dbee", "#8f9bc0", "#66709c00"));

/** @param {number} value @param {number} span */
const wrap = (value, span) => ((value % span) + span) % span;

/** @param {Pen} pen @param {Camera} camera @param {number} seconds @param {boolean} isWinter */
export function drawClouds(pen, { x, y, width, height }, seconds, isWinter) {
  const [across, down] = [width + 600, height + 240];
  const total = Math.min(40, Math.round((across * down) / AREA_OF_A_CLOUD));
  for (let index = 0; index < total; index++) {
    const nearness = index / total;
    const drift = 0.1 + nearness * 0.3;
    // These two steps scatter points evenly, without rows.
    const left = wrap(index * 0.7549 * across + (x + seconds * 14) * drift, across) - 300;
    const top = wrap(index * 0.5698 * down + y * drift, down) - 100;
    const depth = Math.max(0, top / height);
    pen.globalAlpha = Math.min(1, (0.2 + nearness * 0.45) * (0.35 + depth * 1.3));
    stamp(pen, (isWinter ? WINTER : SUMMER)[index % 4], left, top, (0.5 + nearness) * (0.6 + depth * 0.6));
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Point} site @param {number} seconds */
export function drawFog(pen, { x, y }, seconds) {
  [
    [-22, -14],
    [26, 6],
    [-12, 28],
  ].forEach(([right, down], index) => {
    stamp(pen, FOG[index], x + right + Math.sin(seconds * 0.4 + index * 2 + x) * 6, y + down, 0.52);
  });
}

/** @param {Pen} pen @param {Camera} camera @param {number} seconds */
export function drawSnow(pen, { width, height }, seconds) {
  const roll = seededRandom(3, 4);
  for (let flake = 0; flake < Math.min(140, (width * height) / 7000); flake++) {
    const size = 0.8 + roll() * 1.6;
    const x = wrap(roll() * width + seconds * 9 + Math.sin(seconds + flake) * 8, width);
    oval(pen, "#ffffffc8", x, wrap(roll() * height + seconds * size * 20, height), size);
  }
}
