// The mouse and fingers: on the land, on the pad and on the slots.

import { isSame } from "../../sdk/greed/index.js";
import { zoom } from "../ui/options.js";
import { deployPicker } from "../ui/tile-picker.js";
import { arrowOf } from "./bindings.js";
import { listenToGestures } from "./gestures.js";

/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */
/** @import { Controls } from "./controls.js" */

// A finger that goes this far has swiped. It turns by going as far in another direction.
const SWIPE = 22;
// A finger is slower to lift than a key.
const FIRST_REPEAT_S = 0.35;
const PINCH_STEP = 1.25;
const WHEEL_STEP = 60;
// Of the pad's side: its middle, which waits a turn.
const PAD_MIDDLE = 1 / 6;

/** @param {Game} game @param {Place | null} place */
function point(game, place) {
  if (place === game.cursor || isSame(place, game.cursor)) return;
  game.cursor = place;
  game.changed();
}

/** @param {HTMLElement} land @param {Game} game @param {Controls} controls */
export function listenToLand(land, game, controls) {
  const under = (/** @type {MouseEvent} */ event) => controls.tileUnder(event.clientX, event.clientY);
  let [swiped, arrow, spread, wheeled, isInspecting] = [[0, 0], "", 1, 0, false];
  // A tap that closes the inspector does nothing else.
  let isDismissing = false;
  listenToGestures(land, {
    onDown({ pointerType }) {
      [swiped, arrow, spread, isInspecting] = [[0, 0], "", 1, false];
      game.heldSlot = null;
      const clearsCursor = pointerType !== "mouse" && !game.top;
      isDismissing = clearsCursor && game.entityAt(game.cursor) !== undefined;
      if (clearsCursor) point(game, null);
    },
    onTap: (event) => isDismissing || controls.click(under(event)),
    onHold(event) {
      isInspecting = true;
      point(game, under(event));
      navigator.vibrate?.(10);
    },
    onDrag(event, dx, dy) {
      if (event.pointerType === "mouse") return;
      if (isInspecting || game.top) return point(game, under(event));
      swiped = [swiped[0] + dx, swiped[1] + dy];
      if (Math.hypot(...swiped) < SWIPE) return;
      const next = arrowOf(swiped[0], swiped[1]);
      if (next !== arrow) controls.hold("swipe", next, FIRST_REPEAT_S);
      [swiped, arrow] = [[0, 0], next];
    },
    onPinch(factor) {
      spread *= factor;
      if (Math.max(spread, 1 / spread) < PINCH_STEP) return;
      zoom(spread > 1 ? 1 : -1);
      spread = 1;
      game.changed();
    },
    onEnd(event, isCancelled) {
      controls.release("swipe");
      if (event.pointerType === "mouse" && !isCancelled) controls.click(under(event));
    },
  });
  land.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(game, under(event)));
  land.addEventListener(
    "pointerleave",
    ({ pointerType }) => pointerType === "mouse" && !game.top && point(game, null),
  );
  land.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      wheeled += event.deltaMode ? WHEEL_STEP * Math.sign(event.deltaY) : event.deltaY;
      if (Math.abs(wheeled) < WHEEL_STEP) return;
      controls.press(wheeled < 0 ? "zoom_in" : "zoom_out");
      wheeled = 0;
    },
    { passive: false },
  );
}

/** A thumb may roll from one direction to the next. @param {HTMLElement} pad @param {Controls} controls */
export function listenToPad(pad, controls) {
  let held = "";
  /** @param {PointerEvent} event */
  function steer({ clientX, clientY }) {
    const { left, top, width } = pad.getBoundingClientRect();
    const [dx, dy] = [(clientX - left) / width - 0.5, (clientY - top) / width - 0.5];
    const control = Math.max(Math.abs(dx), Math.abs(dy)) > PAD_MIDDLE ? arrowOf(dx, dy) : held || "wait";
    if (control !== held) controls.hold("pad", control, FIRST_REPEAT_S);
    pad.dataset.held = held = control;
  }
  function release() {
    controls.release("pad");
    pad.dataset.held = held = "";
  }
  listenToGestures(pad, { onDown: steer, onDrag: steer, onTap: release, onEnd: release });
}

/**
 * Tap a slot to choose it, hold it to inspect it, or drag it to a tile.
 * @param {HTMLElement} bar @param {Game} game @param {Controls} controls
 */
export function listenToSlots(bar, game, controls) {
  let slot = 0;
  /** @type {ReturnType<typeof deployPicker> | null} */
  let picker = null;
  const thing = () => game.view.slots.find((each) => each.slot === slot) ?? null;
  /** @param {PointerEvent} event */
  const slotOf = ({ target }) =>
    Number(target instanceof Element && target.closest("[data-slot]")?.getAttribute("data-slot"));
  /** @param {PointerEvent} event */
  const isOverBar = ({ clientX, clientY }) => {
    const { left, top, right } = bar.getBoundingClientRect();
    return clientY >= top && clientX >= left && clientX <= right;
  };
  /** @param {import("../../sdk/greed/notices.js").Thing | null} shown */
  function inspect(shown) {
    if (game.heldSlot === shown) return;
    game.heldSlot = shown;
    game.changed();
  }
  listenToGestures(bar, {
    onDown(event) {
      slot = slotOf(event);
      return slot > 0;
    },
    onTap() {
      game.close();
      inspect(null);
      controls.press(`slot_${slot}`);
    },
    onHold: () => inspect(thing()),
    onDrag(event) {
      const dragged = thing();
      if (!picker && dragged) {
        game.close();
        game.destination = null;
        inspect(null);
        picker = deployPicker(game, dragged);
        game.open(picker);
        game.scene.camera.isHeld = true;
        bar.classList.add("dragged");
      }
      if (picker)
        point(game, isOverBar(event) ? null : picker.snap(controls.tileUnder(event.clientX, event.clientY)));
    },
    onEnd(_, isCancelled) {
      game.scene.camera.isHeld = false;
      bar.classList.remove("dragged");
      inspect(null);
      if (picker === game.top && game.cursor && !isCancelled) controls.click(game.cursor);
      else if (picker) game.close(picker);
      picker = null;
    },
  });
  bar.addEventListener("pointerover", (event) => {
    if (event.pointerType === "mouse" && !event.buttons)
      inspect(game.view.slots.find((each) => each.slot === slotOf(event)) ?? null);
  });
  bar.addEventListener("pointerleave", () => inspect(null));
}
