// The map of a match: its picture, the buttons on it, and where it is looking.

import { h, patch } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { clamp } from "../map/camera.js";
import { bindGestures } from "../map/gestures.js";
import { armyPoint, boxAround, regionAt } from "../map/scene.js";
import { MapView } from "../map/view.js";
import { state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { swapLands } from "./last-seen.js";
import { armyOf, isMine } from "./lookups.js";
import { markers } from "./markers.js";
import { choose, selection } from "./selection.js";

/** @import { Arrow } from "../map/bridges.js" */

const ORDERED = "#ffe08a";
const NAMES_FROM_ZOOM = 0.45;
const EASY_ZOOM = 0.75;
const CLOSE_ZOOM = 1.5;

/** @param {Board} board @returns {Arrow[]} */
function arrowsOf(board) {
  const underWay = board.armies.flatMap(({ at, to, progress, owner, race }) =>
    to === null
      ? []
      : { from: at, to, start: 0.2 + progress * 0.006, colour: sideColour(owner, race), isFaint: true },
  );
  const ordered = (state.plan?.given ?? []).flatMap(({ order }) => {
    const army = armyOf(order.army);
    if (order.kind !== "move" || !army || order.castle === null) return [];
    return { from: army.to ?? army.at, to: order.castle, start: 0, colour: ORDERED, isFaint: false };
  });
  return [...underWay, ...ordered];
}

export class MapPanel {
  #view = new MapView();
  #layer = h("div.markers");
  #surface = h(
    "div.surface",
    { tabindex: 0, role: "group", "aria-label": "Map" },
    this.#view.canvas,
    this.#layer,
  );
  element = h(
    "div.map.sky",
    this.#surface,
    h(
      "div.zoom",
      iconButton("plus", "Zoom in", () => this.#zoom(1.4)),
      iconButton("minus", "Zoom out", () => this.#zoom(1 / 1.4)),
      iconButton("home", "Show my lands", () => this.#frameHome()),
    ),
  );
  /** @type {Board | null} */
  #board = null;
  /** @type {Chosen | null} */
  #chosen = null;
  #height = 0;

  constructor() {
    const view = this.#view;
    bindGestures(
      this.#surface,
      view.camera,
      () => view.redraw(),
      (point) => {
        const id = view.scene ? regionAt(view.scene, view.camera.toMap(point)) : undefined;
        choose(id === undefined ? null : { kind: "region", id });
      },
    );
    this.#surface.addEventListener("pointermove", () => view.keepAnimating());
    this.#layer.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof Element && target.matches(":focus-visible") && target.parentElement)) return;
      this.#reveal([{ x: target.parentElement.offsetLeft, y: target.parentElement.offsetTop }]);
    });
    view.onDrawn = () => this.#placeMarkers();
    view.onResized = () => this.#refit();
  }

  /** @param {Board} board */
  update(board) {
    const view = this.#view;
    if (board !== this.#board) {
      const hasJustEnded = board.ending && this.#board && !this.#board.ending;
      const regions = swapLands(state.match?.id ?? "", board.regions);
      if (regions && !this.#board) view.show({ ...board, regions });
      this.#board = board;
      view.show(board);
      if (hasJustEnded) this.#frameHome();
    }
    if (!view.scene) return;
    view.arrows = arrowsOf(board);
    view.ringed = selection.chosen?.kind === "region" ? selection.chosen.id : null;
    this.element.classList.toggle("winter", board.is_winter);
    patch(this.#layer, markers(board, view.scene));
    if (selection.chosen !== this.#chosen) this.#revealChosen();
    this.#chosen = selection.chosen;
    view.redraw();
  }

  /** @param {number} region */
  centreOn(region) {
    const { camera, scene } = this.#view;
    const site = scene?.sites.get(region);
    if (site) camera.frame(boxAround([site], 120), Math.max(1, camera.zoom));
    this.#view.redraw();
  }

  close() {
    this.#view.close();
  }

  /** @param {number} factor */
  #zoom(factor) {
    this.#view.camera.zoomBy(factor);
    this.#view.redraw();
  }

  /** The sites of these regions, and of those one bridge away. @param {number[]} regions */
  #around(regions) {
    const bridges =
      this.#board?.bridges.filter(({ ends }) => ends.some((end) => regions.includes(end))) ?? [];
    return this.#sitesOf([...regions, ...bridges.flatMap(({ ends }) => ends)]);
  }

  /** @param {number[]} regions */
  #sitesOf(regions) {
    return regions.flatMap((id) => this.#view.scene?.sites.get(id) ?? []);
  }

  #refit() {
    const { camera } = this.#view;
    const lost = this.#height - camera.height;
    if (!this.#height) {
      this.#frameHome();
      camera.advance(1);
    } else if (selection.chosen) {
      this.#revealChosen();
    } else if (lost > 0) {
      // A sheet has risen over the map, whose middle should stay in view.
      camera.goal = { x: camera.x, y: camera.y - lost / 2, zoom: camera.zoom };
    }
    this.#height = camera.height;
  }

  /** My castles, and their neighbours too if that leaves them large enough. */
  #frameHome() {
    const { camera } = this.#view;
    const regions = this.#board?.regions ?? [];
    const mine = this.#board?.ending ? [] : regions.filter(isMine);
    const ids = (mine.length ? mine : regions).map((region) => region.id);
    if (!ids.length) return;
    camera.frame(boxAround(this.#around(ids), 95, 150, 150), CLOSE_ZOOM);
    if (camera.goal && camera.goal.zoom < EASY_ZOOM)
      camera.frame(boxAround(this.#sitesOf(ids), 110, 150, 150), EASY_ZOOM);
    this.#view.redraw();
  }

  #revealChosen() {
    const { scene } = this.#view;
    const { chosen } = selection;
    if (!scene || !chosen || chosen.kind === "spell") return;
    const army = chosen.kind === "army" ? armyOf(chosen.id) : undefined;
    const point = army ? armyPoint(scene, army) : scene.sites.get(chosen.id);
    if (point) this.#reveal(army && isMine(army) && army.to === null ? this.#around([army.at]) : [point]);
  }

  /** @param {Point[]} points */
  #reveal(points) {
    const { camera } = this.#view;
    if (camera.width) camera.reveal(boxAround(points, 80, 110, 70));
    this.#view.redraw();
  }

  #placeMarkers() {
    const { x, y, zoom } = this.#view.camera;
    const { style, classList } = this.#layer;
    style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    // Markers shrink and grow less than the land does, so that they can always be read and hit.
    style.setProperty("--marker-scale", String(clamp(zoom ** 0.45, 0.6, 1.15) / zoom));
    classList.toggle("far", zoom < NAMES_FROM_ZOOM);
  }
}
