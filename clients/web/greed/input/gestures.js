// Tells taps, holds, drags and pinches apart, for a mouse and for fingers.

/**
 * @typedef {object} Gestures
 * @property {(event: PointerEvent) => boolean | void} [onDown] false leaves this press alone
 * @property {(event: PointerEvent) => void} [onTap]
 * @property {(event: PointerEvent) => void} [onHold] a finger has stayed where it came down
 * @property {(event: PointerEvent, dx: number, dy: number) => void} [onDrag] by so much since the last call, or the press
 * @property {(factor: number, x: number, y: number) => void} [onPinch]
 * @property {(event: PointerEvent, isCancelled: boolean) => void} [onEnd] of anything but a tap
 */

const HOLD_MS = 450;
// A finger that taps also slides a little.
const SLOP = 14;

/** @param {HTMLElement} element @param {Gestures} gestures */
export function listenToGestures(element, gestures) {
  /** Where each pointer was last taken to be. @type {Map<number, PointerEvent>} */
  const down = new Map();
  /** @type {"tap" | "hold" | "drag" | "pinch"} */
  let kind = "tap";
  let timer = 0;

  /** @param {PointerEvent} event */
  function onDown(event) {
    if (event.button !== 0 || (!down.size && gestures.onDown?.(event) === false)) return;
    if (down.size && !gestures.onPinch) return;
    clearTimeout(timer);
    if (down.size && kind !== "tap") gestures.onEnd?.(event, true);
    down.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
    kind = down.size > 1 ? "pinch" : "tap";
    if (kind !== "tap" || event.pointerType === "mouse" || !gestures.onHold) return;
    timer = setTimeout(() => {
      kind = "hold";
      gestures.onHold?.(event);
    }, HOLD_MS);
  }

  /** @param {PointerEvent} event */
  function onMove(event) {
    const last = down.get(event.pointerId);
    if (!last) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...down.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) {
      const [before, after] = [last, event].map((at) =>
        Math.hypot(at.clientX - other.clientX, at.clientY - other.clientY),
      );
      if (before && after)
        gestures.onPinch?.(
          after / before,
          (event.clientX + other.clientX) / 2,
          (event.clientY + other.clientY) / 2,
        );
    } else if (kind === "pinch" || (kind !== "drag" && Math.hypot(dx, dy) < SLOP)) {
      return;
    } else {
      clearTimeout(timer);
      kind = "drag";
      gestures.onDrag?.(event, dx, dy);
    }
    down.set(event.pointerId, event);
  }

  /** @param {PointerEvent} event */
  function onUp(event) {
    const first = down.get(event.pointerId);
    if (!first) return;
    down.delete(event.pointerId);
    clearTimeout(timer);
    const isCancelled = event.type === "pointercancel";
    // On a busy phone the timer may come before a quick tap's end is heard of.
    const isTap = kind === "tap" || (kind === "hold" && event.timeStamp - first.timeStamp < HOLD_MS);
    if (kind !== "tap") gestures.onEnd?.(event, isCancelled);
    if (isTap && !isCancelled) gestures.onTap?.(event);
  }

  // Or a tap would also click on whatever it has just opened.
  element.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  element.addEventListener("pointerdown", onDown);
  element.addEventListener("pointermove", onMove);
  element.addEventListener("pointerup", onUp);
  element.addEventListener("pointercancel", onUp);
}
