// Small pictures for the panels and the overlay: portraits of models, items' badges and symbols.

import { h } from "../../common/ui/dom.js";
import { MAX_PICTURES } from "../limits.js";
import { art, P } from "./art.js";
import {
  baseName,
  COLOUR,
  coatOf,
  FACE,
  IS_TINTED,
  modelNamed,
  NORMAL,
  triggerName,
  turretName,
} from "./models.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Thing } from "../../sdk/greed/notices.js" */
/** @import { Posting, View } from "../../sdk/greed/view.js" */
/** @import { Colour } from "./art.js" */

/**
 * @typedef {Entity | Thing | Posting} Subject
 * @typedef {{name: string, lift: number, scale: number}} Part
 */

const PORTRAIT = 32;
const BADGE = 13;
/** By the key that each has as its `data-key`. @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();
/** @type {WeakSet<Element>} */
const painted = new WeakSet();

/** @param {string} key @param {() => ImageData} make */
function cached(key, make) {
  let canvas = pictures.get(key);
  if (!canvas) {
    const image = make();
    canvas = h("canvas", { key, width: image.width, height: image.height });
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    if (pictures.size >= MAX_PICTURES) pictures.delete([...pictures.keys()][0]);
    pictures.set(key, canvas);
  }
  return canvas;
}

/** An element that `paintPictures` fills, once it is on the page. @param {HTMLCanvasElement} picture */
export function pictureElement({ dataset, width, height }, kind = "") {
  return h("canvas.picture", { key: dataset.key, class: kind, width, height, "aria-hidden": true });
}

/** @param {Element} root */
export function paintPictures(root) {
  for (const canvas of root.querySelectorAll("canvas")) {
    const picture = pictures.get(canvas.dataset.key ?? "");
    if (picture && !painted.has(canvas)) canvas.getContext("2d")?.drawImage(picture, 0, 0);
    painted.add(canvas);
  }
}

/** @param {ImageData} image @param {number} x @param {number} y @param {Colour} colour */
function plot(image, x, y, [red, green, blue]) {
  image.data.set([255 * red, 255 * green, 255 * blue, 255], 4 * (y * image.width + x));
}

/** @param {ImageData} image @param {number[][]} mask @param {number} margin @param {Colour} colour */
function stamp(image, mask, margin, colour) {
  for (const [y, row] of mask.entries()) {
    for (const [x, isSet] of row.entries()) if (isSet) plot(image, x + margin, y + margin, colour);
  }
  return image;
}

/** @param {ImageData} image */
function outlined(image) {
  const { width, height } = image;
  const before = image.data.slice();
  /** @param {number} x @param {number} y */
  const isSolid = (x, y) => x >= 0 && x < width && before[4 * (y * width + x) + 3] > 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const isBeside = isSolid(x - 1, y) || isSolid(x + 1, y) || isSolid(x, y - 1) || isSolid(x, y + 1);
      if (isBeside && !isSolid(x, y)) plot(image, x, y, P.INK);
    }
  }
  return image;
}

/** One of the art's symbols or map markers, with an outline. @param {string} name @param {Colour} colour */
export function symbol(name, colour) {
  const mask = art.symbols[name] ?? art.markers[name];
  return cached(`${name} ${colour}`, () =>
    outlined(stamp(new ImageData(mask[0].length + 2, mask.length + 2), mask, 1, colour)),
  );
}

/** @param {View} view @param {string} key */
export function badge(view, key) {
  const { effects, harmful, lasts, radius } = view.content("items", key);
  const names = Object.keys(effects);
  return cached(`badge ${[names, harmful, lasts, radius]}`, () => {
    const frame = (art.badgeFrames[harmful ? "harmful" : lasts] ?? art.badgeFrames.other)[radius ? 1 : 0];
    const mask = art.symbols[names.find((name) => name in art.symbols) ?? "unknown"];
    return stamp(
      new ImageData(Uint8ClampedArray.from(frame), BADGE),
      mask,
      3,
      names.length > 1 ? P.GOLD : P.WHITE,
    );
  });
}

/** A picture of anything. @param {View} view @param {Subject} subject @param {Colour} tint */
export function pictureOf(view, subject, tint = P.YOURS) {
  if ("item" in subject && subject.item) return badge(view, subject.item);
  if (subject.base) {
    const name = baseName(view, subject.base);
    const [deck, , scale] = art.chassis[name];
    const top = subject.turret
      ? [{ name: turretName(view, subject.turret), lift: deck / art.tile, scale }]
      : [];
    return portrait([{ name, lift: 0, scale: 1 }, ...top], tint, 130);
  }
  const trigger = "trigger" in subject && subject.trigger;
  const name = trigger ? triggerName(trigger, view.content("triggers", trigger).effect) : "coins";
  return portrait([{ name, lift: 0, scale: 1 }], trigger ? coatOf(trigger) : P.GOLD, 25);
}

/** A three-quarter view that fills a square. @param {Part[]} parts @param {Colour} tint @param {number} degrees */
function portrait(parts, tint, degrees) {
  return cached(`${parts.map(({ name }) => name)} ${tint}`, () => {
    const faces = parts.flatMap((part) => visibleFaces(part, tint, (degrees * Math.PI) / 180));
    const [across, down] = [0, 1].map((axis) =>
      faces.flatMap(({ corners }) => corners.map((at) => at[axis])),
    );
    const bounds = [across, down].map((all) => [Math.min(...all), Math.max(...all)]);
    const scale = (PORTRAIT - 2) / Math.max(1, ...bounds.map(([low, high]) => high - low));
    const image = new ImageData(PORTRAIT, PORTRAIT);
    const nearest = new Float32Array(PORTRAIT ** 2).fill(Number.NEGATIVE_INFINITY);
    for (const { corners, normal, colour } of faces) {
      for (let index = 0; index < nearest.length; index++) {
        const pixel = [index % PORTRAIT, Math.floor(index / PORTRAIT)];
        const [x, y] = bounds.map(
          ([low, high], axis) => (pixel[axis] + 0.5 - PORTRAIT / 2) / scale + (low + high) / 2,
        );
        const isInside = corners.every(([ax, ay], corner) => {
          const [bx, by] = corners[(corner + 1) % 4];
          return (bx - ax) * (y - ay) - (by - ay) * (x - ax) <= 1e-7;
        });
        const [left, top, depth] = corners[0];
        const near = depth - ((x - left) * normal[0] + (y - top) * normal[1]) / normal[2];
        if (!isInside || near <= nearest[index]) continue;
        nearest[index] = near;
        plot(image, pixel[0], pixel[1], colour);
      }
    }
    return outlined(image);
  });
}

/**
 * Each is lit, and placed across, down and towards the eye.
 * @param {Part} part @param {Colour} tint @param {number} angle
 */
function visibleFaces({ name, lift, scale }, tint, angle) {
  const [model, cos, sin] = [modelNamed(name), Math.cos(angle), Math.sin(angle)];
  /** @param {number} at */
  const turned = (at) => [
    model[at] * cos + model[at + 1] * sin,
    model[at + 1] * cos - model[at] * sin,
    model[at + 2],
  ];
  /** @param {number[]} point */
  const seen = ([x, y, z]) => [x, -0.6 * y - 0.8 * z, 0.6 * z - 0.8 * y];
  const faces = [];
  for (let at = 0; at < model.length; at += FACE) {
    const [x, y, z] = turned(at + NORMAL);
    const normal = seen([x, y, z]);
    if (normal[2] <= 0.01) continue;
    const light = 0.62 + 0.45 * Math.max(0, -0.45 * x - 0.3 * y + 0.84 * z);
    faces.push({
      normal,
      corners: [0, 3, 6, 9].map((from) =>
        seen(turned(at + from).map((each, axis) => each * scale + (axis === 2 ? lift : 0))),
      ),
      colour: tint.map(
        (part, axis) => light * model[at + COLOUR + axis] * (model[at + IS_TINTED] ? part : 1),
      ),
    });
  }
  return faces;
}
