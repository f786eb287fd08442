// Draws a scene on a canvas. It moves for a while after anything happens, and then costs nothing.

import { h } from "../../common/ui/dom.js";
import { MAX_SPRITE_PIXELS } from "../limits.js";
import { drawArrow, drawBridge, drawCauseway } from "./bridges.js";
import { Camera, clamp } from "./camera.js";
import { castleSprite } from "./castles.js";
import { at, oval, sprite, stamp, stroke } from "./paint.js";
import { boxAround, SQUASH, sceneOf } from "./scene.js";
import { drawClouds, drawFog, drawSnow } from "./sky.js";
import { drawFalling, drawIsle, drawRubble } from "./terrain.js";

/** @import { Isle, Lands, Scene, Site } from "./scene.js" */

const ANIMATED_MS = 20_000;
const CALM_FRAME_MS = 48;
const SETTLING_MS = 2400;
const CASTLE_SCALE = 1.15;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class MapView {
  canvas = h("canvas", { "aria-hidden": "true" });
  camera = new Camera();
  /** @type {Scene | null} */
  scene = null;
  /** @type {import("./bridges.js").Arrow[]} */
  arrows = [];
  /** The region to ring. @type {number | null} */
  ringed = null;
  onResized = () => {};
  onDrawn = () => {};
  #pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
  /** @type {Map<Isle, import("./paint.js").Sprite & {sharpness: number}>} */
  #sprites = new Map();
  #observer = new ResizeObserver(() => this.#resize());
  #request = 0;
  #drawnAt = 0;
  #activeAt = 0;
  #isStale = false;
  #seconds = 0;
  /** From 0 to 1. It advances only as frames are drawn, so a hidden tab shows the change on its return. */
  #settled = 1;

  constructor() {
    this.#observer.observe(this.canvas);
  }

  /** @param {Lands} lands */
  show(lands) {
    const scene = sceneOf(lands, this.scene);
    const hasChanged = scene.fallen.length > 0 || scene.isles.some((isle) => isle.hasShifted);
    this.scene = scene;
    this.#settled = hasChanged && !stillness.matches ? 0 : 1;
    this.#sprites.clear();
    this.camera.limits = boxAround([...scene.sites.values()], 200);
    this.redraw();
  }

  redraw() {
    this.#isStale = true;
    this.keepAnimating();
  }

  keepAnimating() {
    this.#activeAt = performance.now();
    this.#request ||= requestAnimationFrame((now) => this.#frame(now));
  }

  close() {
    this.#observer.disconnect();
    cancelAnimationFrame(this.#request);
  }

  #resize() {
    const { canvas, camera } = this;
    const density = Math.min(devicePixelRatio, 2);
    camera.width = canvas.clientWidth;
    camera.height = canvas.clientHeight;
    if (!camera.width || !camera.height) return;
    canvas.width = Math.round(camera.width * density);
    canvas.height = Math.round(camera.height * density);
    this.onResized();
    this.#draw();
    this.keepAnimating();
  }

  /** @param {number} now */
  #frame(now) {
    const elapsed = clamp(now - this.#drawnAt, 0, 100);
    const isBusy = this.#isStale || this.camera.goal !== null || this.#settled < 1;
    const isAnimated = !stillness.matches && now - this.#activeAt < ANIMATED_MS;
    if (isBusy || (isAnimated && elapsed >= CALM_FRAME_MS)) {
      this.#drawnAt = now;
      this.#isStale = false;
      if (!stillness.matches) this.#seconds += elapsed / 1000;
      this.#settled = Math.min(1, this.#settled + elapsed / SETTLING_MS);
      this.camera.advance(stillness.matches ? 1 : 1 - Math.exp(-elapsed / 90));
      this.#draw();
    }
    this.#request = isBusy || isAnimated ? requestAnimationFrame((next) => this.#frame(next)) : 0;
  }

  /** @param {number} isle */
  #bob(isle) {
    return Math.sin(this.#seconds * 0.8 + isle * 2.4) * 3.5;
  }

  /** Where a site is in this frame. @param {Site} site */
  #floating({ x, y, region, sunk }) {
    return { x, y: y - sunk * (1 - this.#settled) + (region ? this.#bob(region.isle) : 0) };
  }

  #draw() {
    const { camera, scene, canvas } = this;
    const pen = this.#pen;
    if (!scene || !camera.width) return;
    const density = canvas.width / camera.width;
    pen.setTransform(density, 0, 0, density, 0, 0);
    pen.clearRect(0, 0, camera.width + 1, camera.height + 1);
    drawClouds(pen, camera, this.#seconds, scene.isWinter);
    at(pen, { x: camera.x, y: camera.y, scale: camera.zoom }, () => {
      this.#drawLand(scene, density);
      this.#drawStructures(scene);
    });
    if (scene.isWinter) drawSnow(pen, camera, this.#seconds);
    this.onDrawn();
  }

  /** @param {Scene} scene @param {number} density */
  #drawLand({ isles, fallen, isWinter }, density) {
    const pen = this.#pen;
    const { view, zoom } = this.camera;
    const settled = this.#settled;
    if (settled < 1) {
      const sinking = isles.flatMap((isle) => isle.cells).filter((cell) => cell.was > cell.height);
      for (const cell of [...sinking, ...fallen]) drawRubble(pen, cell, settled);
      for (const cell of fallen) drawFalling(pen, cell, isWinter, settled);
    }
    for (const isle of isles) {
      const { left, top, right, bottom } = isle.box;
      if (right < view.left || left > view.right || bottom < view.top || top > view.bottom) {
        this.#sprites.delete(isle);
      } else if (isle.hasShifted && settled < 1) {
        at(pen, { x: 0, y: this.#bob(isle.id) }, () => drawIsle(pen, isle, isWinter, settled));
      } else {
        // Sharpness goes in steps, so that zooming seldom paints an isle again.
        const step = 1.5 ** Math.ceil(Math.log(zoom * density) / Math.log(1.5));
        const sharpness = Math.min(step, MAX_SPRITE_PIXELS / Math.max(right - left, bottom - top));
        let made = this.#sprites.get(isle);
        if (made?.sharpness !== sharpness) {
          made = { sharpness, ...sprite(isle.box, sharpness, (own) => drawIsle(own, isle, isWinter, 1)) };
          this.#sprites.set(isle, made);
        }
        stamp(pen, made, 0, this.#bob(isle.id));
      }
    }
  }

  /** Bridges, fog, castles and arrows. @param {Scene} scene */
  #drawStructures({ sites, bridges, isWinter }) {
    const pen = this.#pen;
    const points = new Map([...sites].map(([id, site]) => [id, this.#floating(site)]));
    for (const { ends } of bridges) {
      const [from, to] = ends.map((id) => points.get(id));
      const [near, far] = ends.map((id) => sites.get(id)?.region?.isle);
      if (from && to) (near === far ? drawCauseway : drawBridge)(pen, from, to, isWinter);
    }
    for (const [id, site] of [...sites].sort(([, one], [, other]) => one.y - other.y)) {
      const { x, y } = this.#floating(site);
      if (!site.region) drawFog(pen, site, this.#seconds);
      if (id === this.ringed) drawRing(pen, x, y);
      if (site.region) stamp(pen, castleSprite(site.region), x, y, CASTLE_SCALE);
    }
    for (const arrow of this.arrows) {
      const [from, to] = [points.get(arrow.from), points.get(arrow.to)];
      if (from && to) drawArrow(pen, from, to, arrow, this.#seconds);
    }
  }
}

/** @param {Pen} pen @param {number} x @param {number} y */
function drawRing(pen, x, y) {
  oval(pen, "#fff3c455", x, y + 4, 38, 38 * SQUASH);
  stroke(pen, "#fff3c4", 2.5);
}
