// Bridges, and the arrows of orders along them.

import { at, line, shape, stroke } from "./paint.js";
import { alongBridge } from "./scene.js";

/** @typedef {{from: number, to: number, start: number, colour: string, isFaint: boolean}} Arrow */

const DECK = 4.5;
const CLEAR_OF_CASTLE = 20;
const ARROW_LEAP = 48;

/** @param {Point} from @param {Point} to @param {number} start @param {number} clear @param {number} step */
function pointsBetween(from, to, start, clear, step) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [first, last] = [Math.max(start, clear / length), 1 - clear / length];
  const steps = Math.max(2, Math.round((length * (last - first)) / step));
  return Array.from({ length: steps + 1 }, (_, index) =>
    alongBridge(from, to, first + ((last - first) * index) / steps),
  );
}

/** @param {Point[]} points */
function flat(points, right = 0, down = 0) {
  return points.flatMap(({ x, y }) => [x + right, y + down]);
}

/** @param {Pen} pen @param {Point} from @param {Point} to @param {boolean} isWinter */
export function drawBridge(pen, from, to, isWinter) {
  const points = pointsBetween(from, to, 0, CLEAR_OF_CASTLE, 22);
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const [right, down] = [-Math.sin(angle) * DECK, Math.cos(angle) * DECK];
  line(pen, "#3d2a26", DECK * 2, flat(points, 0, 2));
  line(pen, "#6b4830", DECK * 2, flat(points));
  pen.lineCap = "butt";
  pen.setLineDash([3.6, 1.2]);
  stroke(pen, isWinter ? "#e6e4e2" : "#d9aa6c", DECK * 2);
  pen.setLineDash([]);
  for (const side of [-1, 1]) {
    pen.beginPath();
    for (const { x, y } of points) {
      pen.moveTo(x + right * side, y + down * side + 1);
      pen.lineTo(x + right * side, y + down * side - 6);
    }
    stroke(pen, "#523626", 1.4);
    line(pen, "#f3e0b8", 0.9, flat(points, right * side, down * side - 5.5));
  }
}

/**
 * A bridge within an isle: of stone, and slight, so that the land shows.
 * @param {Pen} pen @param {Point} from @param {Point} to
 */
export function drawCauseway(pen, from, to) {
  const points = pointsBetween(from, to, 0, CLEAR_OF_CASTLE, 14);
  for (const { x, y } of points.slice(1, -1)) line(pen, "#5d5360", 3, [x, y + 2, x, y + 6]);
  line(pen, "#5d5360", 7, flat(points, 0, 1));
  line(pen, "#a79c98", 6.5, flat(points, 0, -0.5));
  line(pen, "#e3d8c3", 4, flat(points, 0, -0.5));
}

/** @param {Pen} pen @param {Point} from @param {Point} to @param {Arrow} arrow @param {number} seconds */
export function drawArrow(pen, from, to, { start, colour, isFaint }, seconds) {
  // An order leaps over the armies that stand to either side of a castle.
  const leap = isFaint ? 0 : ARROW_LEAP * Math.min(1, Math.abs(to.x - from.x) / 100);
  const points = pointsBetween(from, to, Math.min(start, 0.6), isFaint ? 36 : 24, 8).map(
    ({ x, y }, index, all) => ({
      x,
      y: y - leap * Math.sin((0.15 + (0.62 * index) / (all.length - 1)) * Math.PI),
    }),
  );
  const [before, end] = points.slice(-2);
  const path = flat(points, 0, -7);
  if (isFaint) {
    pen.setLineDash([0.1, 11]);
    pen.lineDashOffset = -seconds * 14;
  }
  line(pen, "#161a2b", isFaint ? 7.5 : 9.5, path);
  line(pen, colour, isFaint ? 4.5 : 6, path);
  pen.setLineDash([]);
  at(pen, { x: end.x, y: end.y - 7, scale: isFaint ? 0.7 : 1 }, () => {
    pen.rotate(Math.atan2(end.y - before.y, end.x - before.x));
    const head = [-4, -10, 13, 0, -4, 10, -1, 0, -4, -10];
    line(pen, "#161a2b", 3.5, head);
    shape(pen, colour, head);
  });
}
