// Keys and gamepads, turned into controls.

import { arrowOf, BUTTONS, controlFor, nameOfKey } from "./bindings.js";

/** @import { Game } from "../game.js" */
/** @import { Controls } from "./controls.js" */

const POLL_MS = 40;
const DEAD_ZONE = 0.55;

/** @param {Game} game @param {Controls} controls @param {AbortSignal} signal */
export function listenToKeys(game, controls, signal) {
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const [key, focused] = [nameOfKey(event), document.activeElement];
    // The account's dialogs and the browser's own short cuts come first.
    if (
      document.querySelector("dialog") ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.isComposing
    )
      return;
    const leavesField =
      key === "Escape" || (focused?.matches("[readonly]") && ["ArrowUp", "ArrowDown"].includes(event.key));
    if (focused instanceof HTMLInputElement && !leavesField) return;
    if (game.isTouch) game.isTouch = false;
    if (key === "Tab" || key === "Shift") return;
    if (game.top?.capture) {
      event.preventDefault();
      game.top.capture(key);
      return;
    }
    // On a row, Space may be meant to wait a turn.
    const isPressing = key === "Enter" || (key === "Space" && !focused?.matches(".row"));
    const isNative = focused?.matches("button, a") && isPressing;
    const control = controlFor(key);
    // Or a held Enter would buy the whole shop.
    if (event.repeat && (control || isNative)) event.preventDefault();
    if (event.repeat || isNative || !control) return;
    event.preventDefault();
    const isChoosing = key === "Space" && game.top && !game.top.givesWayTo?.(control);
    controls.hold(event.code, isChoosing ? "confirm" : control);
  }
  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", ({ code }) => controls.release(code), { signal });
  addEventListener("blur", () => controls.release(), { signal });
}

/**
 * A gamepad has no events of its own, so it is asked while there is one.
 * @param {Controls} controls @param {AbortSignal} signal
 */
export function listenToGamepads(controls, signal) {
  /** @type {Set<string>} */
  let down = new Set();
  let timer = 0;
  function poll() {
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    const now = new Set(pads.flatMap(controlsOf).filter(Boolean));
    for (const control of down) if (!now.has(control)) controls.release(`pad ${control}`);
    for (const control of now) if (!down.has(control)) controls.hold(`pad ${control}`, control);
    down = now;
    clearTimeout(timer);
    if (pads.length) timer = setTimeout(poll, POLL_MS);
  }
  addEventListener("gamepadconnected", poll, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  poll();
}

/** @param {Gamepad} pad */
function controlsOf({ buttons, axes: [x = 0, y = 0] }) {
  const isTilted = Math.max(Math.abs(x), Math.abs(y)) >= DEAD_ZONE;
  return [...BUTTONS.filter((_, index) => buttons[index]?.pressed), isTilted ? arrowOf(x, y) : ""];
}
