// Strokes that all the map's art is made of.

/** @param {Pen} pen @param {number[]} points x, y, x, y… */
function trace(pen, points) {
  pen.beginPath();
  for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
}

/** @param {Pen} pen @param {string | CanvasGradient} fill @param {number[]} points */
export function shape(pen, fill, points) {
  trace(pen, points);
  pen.fillStyle = fill;
  pen.fill();
}

/** @param {Pen} pen @param {string} colour @param {number} width @param {number[]} points */
export function line(pen, colour, width, points) {
  trace(pen, points);
  pen.lineCap = pen.lineJoin = "round";
  stroke(pen, colour, width);
}

/** Along the path that was traced last. @param {Pen} pen @param {string} colour @param {number} width */
export function stroke(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** @param {Pen} pen @param {string | CanvasGradient} fill @param {number} x @param {number} y @param {number} across */
export function oval(pen, fill, x, y, across, down = across) {
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}

/** @param {Pen} pen @param {string} colour #rrggbb @param {number} x @param {number} y @param {number} radius */
export function glow(pen, colour, x, y, radius) {
  const fill = pen.createRadialGradient(x, y, 0, x, y, radius);
  fill.addColorStop(0, `${colour}b0`);
  fill.addColorStop(1, `${colour}00`);
  oval(pen, fill, x, y, radius);
}

/** @param {Pen} pen @param {number} top @param {number} bottom @param {string[]} colours */
export function fade(pen, top, bottom, ...colours) {
  const fill = pen.createLinearGradient(0, top, 0, bottom);
  for (const [index, colour] of colours.entries()) fill.addColorStop(index / (colours.length - 1), colour);
  return fill;
}

/** Draw with the origin moved. @param {Pen} pen @param {Point & {scale?: number}} origin @param {() => void} draw */
export function at(pen, { x, y, scale = 1 }, draw) {
  pen.save();
  pen.translate(x, y);
  pen.scale(scale, scale);
  draw();
  pen.restore();
}

/** @typedef {{image: HTMLCanvasElement, box: Box}} Sprite */

/** Paint once what is shown often. @param {Box} box @param {number} sharpness @param {(pen: Pen) => void} draw */
export function sprite(box, sharpness, draw) {
  const image = document.createElement("canvas");
  image.width = Math.ceil((box.right - box.left) * sharpness);
  image.height = Math.ceil((box.bottom - box.top) * sharpness);
  const pen = /** @type {Pen} */ (image.getContext("2d"));
  pen.scale(sharpness, sharpness);
  pen.translate(-box.left, -box.top);
  draw(pen);
  return { image, box };
}

/** @param {Pen} pen @param {Sprite} sprite @param {number} x @param {number} y */
export function stamp(pen, { image, box }, x, y, scale = 1) {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  pen.drawImage(image, x + box.left * scale, y + box.top * scale, width * scale, height * scale);
}
