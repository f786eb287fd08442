// The menu's map: the land that the account has explored, and a list of the places to travel to.

import { h, kept } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { capital } from "../../common/ui/text.js";
import { isSame, placeOf } from "../../sdk/greed/index.js";
import { css, fromNumber, mix, P } from "../art/art.js";
import { listenToGestures } from "../input/gestures.js";
import { MAX_PIXEL_RATIO } from "../limits.js";
import { drawTag, FONT } from "./labels.js";
import { drawMarker, drawSeenLand, markers } from "./maps.js";
import { list } from "./menu.js";
import { number } from "./wording.js";

/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Destination, Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { Marker } from "./maps.js" */

// Pixels in a tile. Below the second, the land's own tiles are too small to tell from the explored squares.
const [LEAST_SCALE, DETAILED_FROM, MOST_FITTED, MOST_SCALE] = [1 / 32, 0.7, 4, 12];
const MARGIN = 36;
const POINTING_PIXELS = 20;
const MAX_LABELS = 40;

/** @param {Marker} marker */
function keyOf({ rank, name, place, shape }) {
  return `${rank} ${shape === "flag" || shape === "village" ? place : name}`;
}

class WorldMap {
  canvas = h("canvas.chart", { role: "img", "aria-label": "The map" });
  /** What a finger has chosen, or the mouse is over. @type {(Destination & {about?: string}) | null} */
  chosen = null;
  #game;
  #middle = [0, 0];
  #scale = 1;
  /** Until the player moves it, the map fits itself to the places. */
  #isFitted = true;
  #frame = 0;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    const { canvas } = this;
    /** @param {MouseEvent} event */
    const choose = (event) => {
      this.chosen = this.#destinationAt(...this.#within(event.clientX, event.clientY));
      game.changed();
    };
    listenToGestures(canvas, {
      onTap: (event) => {
        choose(event);
        if (event.pointerType === "mouse" && this.chosen) game.travelTo(this.chosen);
      },
      onDrag: (_, dx, dy) => this.#move(-dx / this.#scale, -dy / this.#scale),
      onPinch: (factor, x, y) => this.zoom(factor, this.#within(x, y)),
    });
    canvas.addEventListener("pointermove", (event) => event.pointerType === "mouse" && choose(event));
    const onWheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.zoom(
        2 ** (-Math.max(-120, Math.min(120, event.deltaY * (event.deltaMode ? 40 : 1))) / 200),
        this.#within(event.clientX, event.clientY),
      );
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  get markers() {
    const game = this.#game;
    return markers(game).sort(
      (one, other) => one.rank - other.rank || game.stepsTo(one.place) - game.stepsTo(other.place),
    );
  }

  /** About a pixel, or else about the chosen place. @param {number} factor @param {[number, number]} [pixel] */
  zoom(factor, pixel) {
    const [x, y] = pixel ? this.#place(...pixel) : (this.chosen?.place ?? this.#game.prediction.place);
    const before = this.#scale;
    this.#scale = Math.max(LEAST_SCALE, Math.min(MOST_SCALE, before * factor));
    const share = 1 - before / this.#scale;
    this.#move((x - this.#middle[0]) * share, (y - this.#middle[1]) * share);
  }

  /** Choose a place, and bring it into sight. @param {Marker} marker */
  show(marker) {
    const [x, y] = this.#pixel(marker.place);
    const { clientWidth, clientHeight } = this.canvas;
    this.chosen = marker;
    if (clientWidth && (x < 0 || y < 0 || x > clientWidth || y > clientHeight)) {
      this.#move(marker.place[0] - this.#middle[0], marker.place[1] - this.#middle[1]);
    }
  }

  /** @param {number} east @param {number} south */
  #move(east, south) {
    const within = (/** @type {number} */ at) => Math.max(0, Math.min(this.#game.view.catalog.size, at));
    this.#isFitted = false;
    this.#middle = [within(this.#middle[0] + east), within(this.#middle[1] + south)];
    this.#frame ||= requestAnimationFrame(() => this.draw());
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  #within(x, y) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [x - left, y - top];
  }

  /** @param {number[]} place @returns {[number, number]} */
  #pixel([x, y]) {
    const { clientWidth, clientHeight } = this.canvas;
    return [
      clientWidth / 2 + (x - this.#middle[0]) * this.#scale,
      clientHeight / 2 + (y - this.#middle[1]) * this.#scale,
    ];
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  #place(x, y) {
    const { clientWidth, clientHeight } = this.canvas;
    return [
      this.#middle[0] + (x - clientWidth / 2) / this.#scale,
      this.#middle[1] + (y - clientHeight / 2) / this.#scale,
    ];
  }

  /** @param {number} x @param {number} y @returns {Destination} */
  #destinationAt(x, y) {
    const distance = (/** @type {Marker} */ { place }) =>
      Math.hypot(this.#pixel(place)[0] - x, this.#pixel(place)[1] - y);
    const [nearest] = this.markers
      .filter((each) => distance(each) <= POINTING_PIXELS)
      .sort((one, other) => distance(one) - distance(other));
    const [east, south] = this.#place(x, y).map((at) =>
      Math.max(0, Math.min(this.#game.view.catalog.size - 1, Math.round(at))),
    );
    return nearest ?? { name: `${east}, ${south}`, place: [east, south] };
  }

  /** @param {Place[]} places */
  #fit(places) {
    const sides = [this.canvas.clientWidth, this.canvas.clientHeight];
    const bounds = [0, 1].map((axis) =>
      [Math.min, Math.max].map((pick) => pick(...places.map((place) => place[axis]))),
    );
    const scales = bounds.map(([low, high], axis) => (sides[axis] - 2 * MARGIN) / Math.max(1, high - low));
    this.#middle = bounds.map(([low, high]) => (low + high) / 2);
    this.#scale = Math.max(LEAST_SCALE, Math.min(MOST_FITTED, ...scales));
  }

  draw() {
    const [game, { canvas }, found] = [this.#game, this, this.markers];
    const [width, height, ratio] = [
      canvas.clientWidth,
      canvas.clientHeight,
      Math.min(MAX_PIXEL_RATIO, devicePixelRatio),
    ];
    this.#frame = 0;
    [canvas.width, canvas.height] = [width * ratio, height * ratio];
    const pen = canvas.getContext("2d");
    if (!pen || !width || !height) return;
    if (this.#isFitted) this.#fit([game.prediction.place, ...found.map(({ place }) => place)]);
    pen.scale(ratio, ratio);
    pen.imageSmoothingEnabled = false;
    const { explored = [], cell = 1 } = game.view.worldMap ?? {};
    for (const [column, row, rgb] of explored) {
      const [left, top] = this.#pixel([column * cell - 0.5, row * cell - 0.5]).map(Math.floor);
      // Darker than the land itself, so that names and markers stand out.
      pen.fillStyle = css(mix(fromNumber(rgb), P.INK, 0.3));
      pen.fillRect(left, top, Math.ceil(cell * this.#scale) + 1, Math.ceil(cell * this.#scale) + 1);
    }
    const [left, top] = this.#place(0, 0);
    if (this.#scale >= DETAILED_FROM)
      drawSeenLand(game, pen, left + 0.5, top + 0.5, width, height, this.#scale);
    this.#drawMarkers(pen, found, width, height);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Marker[]} found @param {number} width @param {number} height */
  #drawMarkers(pen, found, width, height) {
    const [game, { chosen }] = [this.#game, this];
    for (const posting of game.view.army)
      drawMarker(pen, "dot", P.YOURS, ...this.#pixel(placeOf(posting)), 1);
    const shown = found.filter(({ place }) =>
      this.#pixel(place).every((at, axis) => at > 0 && at < [width, height][axis]),
    );
    for (const { shape, colour, place } of shown.toReversed())
      drawMarker(pen, shape, colour, ...this.#pixel(place));
    drawMarker(pen, "you", P.YOURS, ...this.#pixel(game.prediction.place));
    const isChosen = (/** @type {Marker} */ { place }) => Number(isSame(place, chosen?.place));
    /** @type {number[][]} */
    const taken = [];
    pen.font = FONT;
    for (const { name, colour, place } of shown
      .sort((one, other) => isChosen(other) - isChosen(one))
      .slice(0, MAX_LABELS)) {
      const [[x, y], half] = [this.#pixel(place), pen.measureText(name).width / 2 + 6];
      const [across, down] = [Math.max(half, Math.min(width - half, x)), y + (y + 32 < height ? 21 : -21)];
      if (
        taken.some(
          ([left, top, reach]) => Math.abs(left - across) < half + reach && Math.abs(top - down) < 19,
        )
      )
        continue;
      taken.push([across, down, half]);
      drawTag(pen, capital(name), across, down, colour);
    }
    if (!chosen) return;
    const [x, y] = this.#pixel(chosen.place);
    [pen.strokeStyle, pen.lineWidth] = [css(P.WHITE), 2];
    pen.strokeRect(Math.round(x) - 11, Math.round(y) - 11, 22, 22);
  }
}

/** @param {Game} game @returns {MenuPage} */
export function mapPage(game) {
  const map = new WorldMap(game);
  let focused = game.focusedRow;
  const travel = () => map.chosen && game.travelTo(map.chosen);
  return {
    onRender: () => map.draw(),
    press(control) {
      if (control === "travel") travel();
      if (!control.startsWith("zoom_")) return false;
      map.zoom(control === "zoom_in" ? 2 : 0.5);
      return true;
    },
    render() {
      const found = map.markers;
      game.learned.add("map");
      game.keepFresh("askMap");
      const pointed = focused !== game.focusedRow && found.find((each) => keyOf(each) === game.focusedRow);
      if (pointed) map.show(pointed);
      focused = game.focusedRow;
      const rows = found.map((marker) => ({
        key: keyOf(marker),
        label: capital(marker.name),
        note: number(game.stepsTo(marker.place)),
        colour: marker.colour,
        // A finger cannot point at a place without choosing it.
        act: () => (game.isTouch ? map.show(marker) : game.travelTo(marker)),
      }));
      const { chosen } = map;
      return h(
        "div.atlas",
        list(game, rows, "You know of no place yet."),
        h(
          "div.sheet",
          kept(map.canvas),
          h(
            "div.zoom",
            iconButton("plus", "Zoom in", () => map.zoom(2)),
            iconButton("minus", "Zoom out", () => map.zoom(0.5)),
          ),
        ),
        h(
          "div.caption",
          h(
            "p",
            chosen
              ? [h("b", capital(chosen.name)), chosen.about && ` ${chosen.about}`]
              : `${game.isTouch ? "Tap" : "Click"} a place to travel there.`,
          ),
          chosen && game.isTouch && h("button.primary", { onclick: travel }, "Travel"),
        ),
      );
    },
  };
}
