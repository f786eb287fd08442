// Line icons on a grid of 24.

import { COMMON_ICONS, lineIcon } from "../../common/ui/icons.js";

const PATHS = {
  ...COMMON_ICONS,
  orders: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  report: "M6 3h9l4 4v14H6zM10 11h5M10 15h5",
  castle: "M5 21V4h3v3h2V4h4v3h2V4h3v17zM10 21v-5a2 2 0 014 0v5",
  summer: "M12 8a4 4 0 100 8 4 4 0 000-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1",
  winter: "M12 2v20M3 7l18 10M3 17L21 7M9 3l3 3 3-3M9 21l3-3 3 3",
  health: "M12 20C1 13 2 5 8 5q3 0 4 3 1-3 4-3c6 0 7 8-4 15",
  attack: "M20 4h-4L7 14l3 3 10-9zM5 12l7 7M8 16l-4 4",
  initiative: "M13 2L5 14h6l-1 8 9-13h-6z",
  battle: "M4 4l14 14M20 4L6 18M14 19l5-5M5 14l5 5M18 18l2 2M6 18l-2 2",
  move: "M4 12h15M13 6l6 6-6 6",
  merge: "M5 20c0-7 7-5 7-11 0 6 7 4 7 11M12 9V3M8 7l4-4 4 4",
  explore: "M10 4a6 6 0 100 12 6 6 0 000-12M15 15l6 6",
  power: "M12 2l2 7 7-2-5 5 5 5-7-2-2 7-2-7-7 2 5-5-5-5 7 2z",
  flag: "M6 21V3M6 4h13l-3 4 3 4H6",
  upgrade: "M6 12l6-6 6 6M6 19l6-6 6 6",
  harvest: "M4 21l6-6c-3-9 5-15 11-9-6-2-10 2-8 7z",
  spell: "M4 20L14 10M17 3v3M17 10v3M12 7h1M20 8h2M21 3l-1 2M8 4v2M7 5h2",
  crumble: "M3 6h8l-2 4 2 4H6zM15 6h6l-3 8h-3l-2-4zM9 18v1M14 19v2M18 18v1",
  artifact: "M7 4h10l4 5-9 12L3 9zM3 9h18M9 9l3 12 3-12",
  skull: "M8 21v-4C1 14 3 3 12 3s11 11 4 14v4zM9 11v1M15 11v1M12 18v3",
  crown: "M4 19L3 7l5 5 4-8 4 8 5-5-1 12z",
  coins: "M12 4a8 8 0 100 16 8 8 0 000-16M12 9v6",
};

/** @typedef {keyof typeof PATHS} IconName */

/** For the kinds of order and of happening. @type {Record<string, IconName>} */
const OF_KIND = {
  heal: "health",
  recruit: "flag",
  income: "coins",
  level: "upgrade",
  capture: "castle",
  undead: "skull",
  defeat: "skull",
  season: "summer",
  failed: "close",
};

/** @param {IconName} name */
export function icon(name) {
  return lineIcon(PATHS[name]);
}

/** @param {string} kind */
export function kindIcon(kind) {
  return icon(OF_KIND[kind] ?? (kind in PATHS ? /** @type {IconName} */ (kind) : "report"));
}
