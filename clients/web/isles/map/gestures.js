// Dragging, pinching, the wheel and keys, all of which move the camera.

/** @import { Camera } from "./camera.js" */

const SLOP = 7;
const KEY_STEP = 70;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

/**
 * @param {HTMLElement} surface @param {Camera} camera @param {() => void} moved
 * @param {(point: Point) => void} tapped beside any button
 */
export function bindGestures(surface, camera, moved, tapped) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  let isDragging = false;

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) fingers.clear();
    fingers.set(event.pointerId, pointOf(event));
    isDragging = fingers.size > 1;
  });
  surface.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last || !event.buttons) return;
    const now = pointOf(event);
    if (!isDragging && Math.hypot(now.x - last.x, now.y - last.y) < SLOP) return;
    isDragging = true;
    surface.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    if (other) {
      const span = (/** @type {Point} */ point) =>
        Math.max(1, Math.hypot(point.x - other.x, point.y - other.y));
      camera.zoomBy(span(now) / span(last), { x: (last.x + other.x) / 2, y: (last.y + other.y) / 2 });
    }
    camera.pan((now.x - last.x) / fingers.size, (now.y - last.y) / fingers.size);
    moved();
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    surface.addEventListener(type, (event) => fingers.delete(event.pointerId));
  }
  surface.addEventListener(
    "click",
    (event) => {
      // A click made with the keyboard has no detail, and ends no drag.
      if (isDragging && event.detail) event.stopPropagation();
      else if (!(event.target instanceof Element && event.target.closest("button"))) tapped(pointOf(event));
    },
    true,
  );
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      camera.zoomBy(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), pointOf(event));
      moved();
    },
    { passive: false },
  );
  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) camera.pan(ARROWS[event.key][0] * KEY_STEP, ARROWS[event.key][1] * KEY_STEP);
    else if (event.key in ZOOMS) camera.zoomBy(ZOOMS[event.key]);
    else return;
    event.preventDefault();
    moved();
  });
}
