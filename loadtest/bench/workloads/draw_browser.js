// Runs in GREED's page before it loads. It stands in for the server, and times the frames that are drawn.

const [COMMAND, VIEW, RESULT, DONE] = [2, 2, 0x84, 32];

let socket = null;
let opening = null;
let onFrame = () => {};

window.WebSocket = class {
  readyState = 1;

  constructor() {
    socket = this;
    setTimeout(() => {
      this.onopen();
      this.onmessage({ data: opening });
    });
  }

  /** The few commands that the page sends by itself are short, and are all done. */
  send(bytes) {
    for (let at = 0; at < bytes.length; at += bytes[at] + 1) {
      const data = Uint8Array.of(4, VIEW, RESULT, bytes[at + 2], DONE).buffer;
      if (bytes[at + 1] === COMMAND) setTimeout(() => this.onmessage({ data }));
    }
  }

  close() {}
};

// A frame ends with its only call of this.
const { drawArrays } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.drawArrays = function (...given) {
  drawArrays.apply(this, given);
  onFrame(this);
};

window.bench = {
  prepare(bytes) {
    opening = Uint8Array.from(bytes).buffer;
  },

  async play(turns, turnS, warmUpS) {
    const { scene } = (await import("/greed/main.js")).shown.page.game;
    const payloads = turns.map((hex) => Uint8Array.from(hex.match(/../g), (pair) => Number.parseInt(pair, 16)));
    const seen = { frames: [], fewest: Number.POSITIVE_INFINITY, renderer: "" };
    const began = performance.now();
    let last = 0;
    onFrame = (gl) => {
      const now = (performance.now() - began) / 1000;
      seen.renderer ||= gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
      if (last >= warmUpS) {
        const shown = [...scene.actors.values()].filter(({ x, y, z }) => scene.camera.sees(x, y, z, 0));
        seen.frames.push(now - last);
        seen.fewest = Math.min(seen.fewest, shown.length);
      }
      last = now;
    };
    for (const [index, { buffer }] of payloads.entries()) {
      socket.onmessage({ data: buffer });
      await new Promise((wake) => setTimeout(wake, began + 1000 * turnS * (index + 1) - performance.now()));
    }
    onFrame = () => {};
    return seen;
  },
};
