// The stack of open panels: showing it, and moving the focus within the top one.

import { h, patch } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { paintPictures } from "../art/pictures.js";

/** @import { Notice } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */
/** @import { Area } from "../render/camera.js" */
/** @import { Frame } from "../render/frame.js" */

/**
 * @typedef {object} Panel
 * @property {string} kind its class
 * @property {string} title
 * @property {() => Child} render
 * @property {() => Child} [aside] beside the title
 * @property {() => string} [page] names what it shows. The focus starts anew when that changes
 * @property {boolean} [usesLand] the land beside it still takes clicks
 * @property {boolean} [takesMech] a click on the mech's body means the mech, and not the tile behind it
 * @property {() => boolean} [isOpen] it is closed once this is false
 * @property {(control: string) => unknown} [press] truthy if it has dealt with the control
 * @property {(control: string) => boolean} [givesWayTo] it closes, and the world has the control
 * @property {(key: string) => void} [capture] it takes the next key, whatever that is bound to
 * @property {(place: Place) => void} [click]
 * @property {(frame: Frame) => void} [mark]
 * @property {() => Place[]} [framed] what the camera should show
 * @property {(notice: Notice) => void} [onNotice]
 * @property {() => void} [onRender]
 * @property {() => void} [onClose]
 */

const FOCUSABLE = ":is(a, button, input, summary, [tabindex]):not(:disabled)";
const STOPS = ".body :is(.row, input:not([type=radio]), input:checked, a, button:not([role=tab]))";

export class PanelLayer {
  element = h("div.panels");
  isCoveringAll = false;
  #game;
  /**
   * Each panel's key, and the page and the stop that last had the focus.
   * @type {WeakMap<Panel, {key: number, page: string, stop: number}>}
   */
  #states = new WeakMap();
  #count = 0;
  /** @type {Panel | undefined} */
  #shownTop;
  /** It hears Android's back gesture. @type {{destroy(): void} | null} */
  #watcher = null;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.element.addEventListener("focusin", ({ target }) =>
      this.#onFocus(/** @type {HTMLElement} */ (target)),
    );
    this.element.addEventListener("keydown", (event) => event.key === "Tab" && this.#wrapTab(event));
    this.element.addEventListener("pointermove", ({ target, pointerType }) => {
      const row = pointerType === "mouse" && target instanceof Element && target.closest(".row");
      if (row instanceof HTMLElement && !(document.activeElement instanceof HTMLInputElement))
        row.focus({ preventScroll: true });
    });
  }

  /** Whether the player's next press could find something else than what is shown. */
  get isStale() {
    return Boolean(this.#game.top || this.#shownTop);
  }

  get #section() {
    return this.element.querySelector(".layer:last-child > section");
  }

  get #stops() {
    return /** @type {HTMLElement[]} */ ([...(this.#section?.querySelectorAll(STOPS) ?? [])]);
  }

  render() {
    const { panels, top } = this.#game;
    patch(
      this.element,
      panels.map((panel) => this.#layer(panel)),
    );
    paintPictures(this.element);
    for (const panel of panels) panel.onRender?.();
    this.#keepFocus();
    if (top !== this.#shownTop) this.#watchBack();
    this.#shownTop = top;
    const wasCoveringAll = this.isCoveringAll;
    const menu = this.element.querySelector("section.menu");
    this.isCoveringAll = menu !== null && menu.clientWidth >= innerWidth - 2;
    if (wasCoveringAll !== this.isCoveringAll) this.#game.changed();
  }

  /** What is left of an area beside a panel that the land is used with. @param {Area} area @returns {Area} */
  clearArea(area) {
    const panel = this.element.querySelector("section.holding");
    const picker = this.element.querySelector("section.picker")?.getBoundingClientRect();
    if (!panel) return picker ? { ...area, bottom: Math.min(area.bottom, picker.top) } : area;
    const box = panel.getBoundingClientRect();
    // On a phone it is hidden while a tile is picked.
    if (!box.width)
      return {
        left: 0,
        top: 0,
        right: innerWidth,
        bottom: this.#section?.getBoundingClientRect().top ?? innerHeight,
      };
    if (box.width > 0.8 * innerWidth) return { left: 0, top: 0, right: innerWidth, bottom: box.top };
    return { ...area, left: box.right, right: innerWidth };
  }

  /** A control that the top panel has left alone. @param {string} control */
  press(control) {
    const stops = this.#stops;
    const at = stops.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    if (control === "back") {
      this.#game.close(this.#game.top);
    } else if (control === "confirm") {
      stops[at]?.click();
    } else if ((control === "up" || control === "down") && stops.length) {
      stops.at(control === "up" ? Math.max(at, 0) - 1 : (at + 1) % stops.length)?.focus();
    } else if (control === "up" || control === "down") {
      this.#section?.querySelector(".scroll")?.scrollBy(0, control === "up" ? -60 : 60);
    }
  }

  /** @param {Panel} panel */
  #layer(panel) {
    const game = this.#game;
    if (!this.#states.has(panel)) this.#states.set(panel, { key: ++this.#count, page: "", stop: 0 });
    const close = () => panel.press?.("back") || game.close(panel);
    return h(
      "div.layer",
      { key: this.#states.get(panel)?.key, class: panel.usesLand ? "" : "modal", inert: panel !== game.top },
      !panel.usesLand && h("div.backdrop", { onclick: close }),
      h(
        "section",
        {
          class: panel.kind,
          role: "dialog",
          "aria-label": panel.title,
          "aria-modal": !panel.usesLand,
          tabindex: -1,
        },
        h(
          "header",
          h("h2", panel.title),
          h("span.aside", panel.aside?.()),
          iconButton("close", "Close", close),
        ),
        h("div.body", panel.render()),
      ),
    );
  }

  /** @param {HTMLElement} target */
  #onFocus(target) {
    const game = this.#game;
    const [state, stop] = [game.top && this.#states.get(game.top), this.#stops.indexOf(target)];
    if (state && stop >= 0) state.stop = stop;
    const key = target.dataset.key ?? "";
    if (!target.matches(".row") || key === game.focusedRow) return;
    game.focusedRow = key;
    game.changed();
  }

  /** The focus stays within the top panel. @param {KeyboardEvent} event */
  #wrapTab(event) {
    const all = /** @type {HTMLElement[]} */ ([...(this.#section?.querySelectorAll(FOCUSABLE) ?? [])]);
    const shown = all.filter((each) => each.tabIndex >= 0 && each.offsetParent);
    if (event.shiftKey) shown.reverse();
    const isAtStart = event.shiftKey && event.target === this.#section;
    if (event.target !== shown.at(-1) && !isAtStart) return;
    event.preventDefault();
    shown[0]?.focus();
  }

  /** It goes to a new panel's or page's first stop, and from a row that has gone to the one in its place. */
  #keepFocus() {
    const [{ top, isTouch }, section] = [this.#game, this.#section];
    const state = top && this.#states.get(top);
    if (!state || !(section instanceof HTMLElement) || document.querySelector("dialog")) return;
    const page = top.page?.() ?? "";
    const isNewPage = page !== state.page;
    if (isNewPage) Object.assign(state, { page, stop: 0 });
    const isLost =
      !section.contains(document.activeElement) || (document.activeElement === section && !isTouch);
    if (!isNewPage && !isLost) return;
    const stops = top.kind === "picker" ? [] : this.#stops;
    const stop = stops[Math.min(state.stop, stops.length - 1)] ?? section;
    // A finger needs no focus, but in a field.
    (isTouch && !stop.matches("input:not([readonly])") ? section : stop).focus({ preventScroll: isTouch });
  }

  #watchBack() {
    const game = this.#game;
    const { CloseWatcher } = /** @type {any} */ (window);
    this.#watcher?.destroy();
    this.#watcher = null;
    if (!game.top || !game.isTouch || !CloseWatcher) return;
    this.#watcher = Object.assign(new CloseWatcher(), {
      onclose: () => game.top?.press?.("back") || game.close(game.top),
    });
  }
}
