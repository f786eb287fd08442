// Words, pictures and pointers that are drawn over the land or a map.

import { css, P } from "../art/art.js";

/** @import { Colour } from "../art/art.js" */

export const FONT = '600 13px system-ui, "DejaVu Sans Condensed", sans-serif';
const HEIGHT = 18;

/**
 * A label on a plate, by its middle.
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y
 * @param {Colour} colour
 */
export function drawTag(pen, text, x, y, colour = P.WHITE, plate = css(P.INK, 0.75)) {
  const half = Math.ceil(pen.measureText(text).width / 2) + 4;
  pen.fillStyle = plate;
  pen.fillRect(Math.round(x - half), Math.round(y - HEIGHT / 2), 2 * half, HEIGHT);
  pen.fillStyle = css(colour);
  pen.textAlign = "center";
  pen.fillText(text, Math.round(x), Math.round(y + 5));
}

/**
 * An arrowhead. The angle is clockwise from the right.
 * @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} angle
 * @param {Colour} colour
 */
export function drawPointer(pen, x, y, angle, colour) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  pen.beginPath();
  for (const [along, across] of [
    [13, 0],
    [-11, 11],
    [-5, 0],
    [-11, -11],
  ]) {
    pen.lineTo(x + along * cos - across * sin, y + along * sin + across * cos);
  }
  pen.closePath();
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [css(colour), css(P.INK), 2];
  pen.fill();
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen @param {HTMLCanvasElement} picture @param {number} x
 * @param {number} y @param {number} scale
 */
export function drawPicture(pen, picture, x, y, scale) {
  const [width, height] = [picture.width * scale, picture.height * scale];
  pen.drawImage(picture, Math.round(x - width / 2), Math.round(y - height / 2), width, height);
}
