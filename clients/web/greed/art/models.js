// Finding a model by its name, and the name for a row of content.

import { art } from "./art.js";

/** @import { Base, Turret } from "../../sdk/greed/catalog.js" */
/** @import { View } from "../../sdk/greed/view.js" */

/**
 * Its faces, FACE numbers each. In a model x is to the right, y forwards and z up, in tiles.
 * @typedef {Float32Array} Model
 */

// Four corners; a colour; whether that is a share of the tint; a motion; a normal.
export const [COLOUR, IS_TINTED, MOTION, NORMAL, FACE] = [12, 15, 16, 17, 20];
export const ROTOR = 2;

const [shapes, paints] = [art.shapes, art.paints].map((bytes) => new Int16Array(bytes.slice().buffer));
const PAINT = NORMAL - COLOUR;
/** @type {Map<string, Model>} */
const models = new Map();
/** @type {Map<string, import("./art.js").Colour>} */
const coats = new Map();

/** @param {string} name */
export function modelNamed(name) {
  let model = models.get(name);
  if (!model) {
    const pairs = [...new Uint16Array(art.models[name].slice().buffer)];
    model = Float32Array.from(pairs.flatMap((shape, at) => (at % 2 ? [] : readFace(shape, pairs[at + 1]))));
    models.set(name, model);
  }
  return model;
}

/** @param {number} shape @param {number} paint */
function readFace(shape, paint) {
  const stored = [
    ...shapes.subarray(shape * COLOUR, (shape + 1) * COLOUR),
    ...paints.subarray(paint * PAINT, (paint + 1) * PAINT),
  ];
  const face = stored.map((number, at) =>
    at < COLOUR ? number / art.steps : at < IS_TINTED ? number / 255 : number,
  );
  const [one, other] = [0, 3].map((from) =>
    [0, 1, 2].map((axis) => face[from + 6 + axis] - face[from + axis]),
  );
  const normal = [1, 2, 0].map(
    (axis) => one[axis] * other[(axis + 1) % 3] - one[(axis + 1) % 3] * other[axis],
  );
  const length = Math.hypot(...normal) || 1;
  return [...face, ...normal.map((part) => part / length)];
}

/** @param {string[]} names */
function firstDrawn(...names) {
  return names.find((name) => Object.hasOwn(art.models, name)) ?? names[0];
}

/**
 * A rare one has the shape of its common kind, unless it has its own.
 * @param {string} part @param {Base | Turret} row
 */
function partName(part, row) {
  return firstDrawn(
    `${part}/${row.key}`,
    `${part}/${row.rare?.of ?? ""}`,
    `${part}/class/${row.class}`,
    part,
  );
}

/** @param {View} view @param {string | null} key */
export function baseName(view, key) {
  return partName("base", view.content("bases", key));
}

/** @param {View} view @param {string | null} key */
export function turretName(view, key) {
  return partName("turret", view.content("turrets", key));
}

/** @param {string | null} key @param {string} effect */
export function triggerName(key, effect) {
  return firstDrawn(`trigger/${key}`, `trigger/${effect}`, "trigger/switch");
}

/** The colour of a person's clothes or a shop's awning, by the CRC-32 of its key. @param {string} trigger */
export function coatOf(trigger) {
  if (!coats.has(trigger)) {
    let sum = -1;
    for (const byte of new TextEncoder().encode(trigger)) {
      sum ^= byte;
      for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
    }
    coats.set(trigger, art.coats[(~sum >>> 0) % art.coats.length]);
  }
  return coats.get(trigger) ?? art.coats[0];
}
