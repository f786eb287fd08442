const MIN_ZOOM = 0.2;
const MAX_ZOOM = 3;

/** A point of the map is on the screen at `point * zoom + (x, y)`. */
export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;
  /** The middle of the screen stays within this part of the map. @type {Box} */
  limits = { left: 0, top: 0, right: 0, bottom: 0 };
  /** @type {{x: number, y: number, zoom: number} | null} */
  goal = null;

  /** @param {Point} point */
  toMap({ x, y }) {
    return { x: (x - this.x) / this.zoom, y: (y - this.y) / this.zoom };
  }

  /** @returns {Box} */
  get view() {
    const [near, far] = [this.toMap({ x: 0, y: 0 }), this.toMap({ x: this.width, y: this.height })];
    return { left: near.x, top: near.y, right: far.x, bottom: far.y };
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    const { limits, zoom, width, height } = this;
    this.goal = null;
    this.x = clamp(this.x + right, width / 2 - limits.right * zoom, width / 2 - limits.left * zoom);
    this.y = clamp(this.y + down, height / 2 - limits.bottom * zoom, height / 2 - limits.top * zoom);
  }

  /** @param {number} factor @param {Point} pivot on the screen, which stays put */
  zoomBy(factor, pivot = { x: this.width / 2, y: this.height / 2 }) {
    const held = this.toMap(pivot);
    this.zoom = clamp(this.zoom * factor, MIN_ZOOM, MAX_ZOOM);
    this.pan(pivot.x - held.x * this.zoom - this.x, pivot.y - held.y * this.zoom - this.y);
  }

  /** Head for a view of all of this. @param {Box} box @param {number} closest */
  frame({ left, top, right, bottom }, closest) {
    const fitting = Math.min(this.width / (right - left), this.height / (bottom - top));
    const zoom = clamp(fitting, MIN_ZOOM, closest);
    const [x, y] = [(this.width - (left + right) * zoom) / 2, (this.height - (top + bottom) * zoom) / 2];
    this.goal = { x, y, zoom };
  }

  /** Like `frame`, unless it is in view already. @param {Box} box */
  reveal(box) {
    const { left, top, right, bottom } = this.view;
    const isInView = box.left >= left && box.right <= right && box.top >= top && box.bottom <= bottom;
    if (!isInView) this.frame(box, this.zoom);
  }

  /** @param {number} share of the way to the goal */
  advance(share) {
    const { goal } = this;
    if (!goal) return;
    const isThere =
      share >= 1 || Math.hypot(goal.x - this.x, goal.y - this.y, (goal.zoom - this.zoom) * 500) < 2;
    for (const key of /** @type {const} */ (["x", "y", "zoom"])) {
      this[key] += (goal[key] - this[key]) * (isThere ? 1 : share);
    }
    if (isThere) this.goal = null;
  }
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
