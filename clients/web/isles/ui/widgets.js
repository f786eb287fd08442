// Small pieces that several pages share.

import { h, svg } from "../../common/ui/dom.js";
import { icon } from "./icons.js";

export const SPHERES = /** @type {const} */ (["blue", "green", "white", "red"]);
export const GOODS = ["gold", ...SPHERES];

// Each has its own outline, for those who cannot tell the colours apart.
/** @type {Record<string, string>} */
const GOOD_SHAPES = {
  gold: "M12 2a10 10 0 100 20 10 10 0 000-20m0 5l4 5-4 5-4-5z",
  blue: "M12 1c4 6 8 9 8 14a8 8 0 01-16 0c0-5 4-8 8-14",
  green: "M22 2C8 2 1 8 4 18l-2 3 2 1 2-2c11 3 16-5 16-18M7 17l9-9-7 10z",
  white: "M12 0l3 7 7-1-4 6 4 6-7-1-3 7-3-7-7 1 4-6-4-6 7 1z",
  red: "M11 0c6 4 5 8 5 10l3-3c5 8 1 16-7 16S1 15 5 9l2 3c3-3 5-7 4-12",
};

/** @param {string} good */
export function goodName(good) {
  return good === "gold" ? good : `${good} mana`;
}

/** @param {string} good */
export function goodIcon(good) {
  const attributes = {
    class: `good ${good}`,
    viewBox: "0 0 24 24",
    role: "img",
    "aria-label": goodName(good),
  };
  return svg("svg", attributes, svg("path", { d: GOOD_SHAPES[good] }));
}

/** @param {Goods} amounts @param {string} sign */
export function goods(amounts, sign = "") {
  const held = GOODS.filter((good) => amounts[good]);
  const parts = held.map((good) =>
    h("span", { title: goodName(good) }, sign + amounts[good], goodIcon(good)),
  );
  return held.length > 0 && h("span.goods", parts);
}

/** @param {import("./icons.js").IconName} name @param {string} label @param {Child} value */
export function stat(name, label, value) {
  return h("div.stat", h("b", icon(name), value), h("small", label));
}

/** @param {Child} name @param {Child[]} notes those that are false are left out */
export function seatCaption(name, notes) {
  return h("div.grow", h("b", name), h("small", notes.filter(Boolean).join(" · ")));
}

/** @param {number} part @param {number} whole */
export function meter(part, whole) {
  const share = Math.max(0, Math.min(1, part / whole));
  return h("span.meter", { class: share < 0.35 && "low", style: { "--share": share } });
}

/** @param {[string, Child][]} rows those without a value are left out */
export function facts(rows) {
  const known = rows.filter(([, value]) => value);
  const entries = known.map(([term, value]) => [h("dt", term), h("dd", value)]);
  return h("dl.facts", entries);
}
