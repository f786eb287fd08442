// Line icons on a grid of 24.

import { h, svg } from "./dom.js";

export const COMMON_ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  back: "M14 5l-7 7 7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  check: "M5 13l4.5 4.5L19 7",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-4",
  home: "M12 3v4M12 17v4M3 12h4M17 12h4M12 6a6 6 0 100 12 6 6 0 000-12",
  book: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8M4 21c1-8 15-8 16 0",
  people: "M9 5a3 3 0 100 7 3 3 0 000-7M2 20c1-7 13-7 14 0M16 5c4 1 4 6 0 7M19 15q3 2 3 5",
  chat: "M4 5h16v11H11l-5 4v-4H4z",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18M12 7v5l3 2",
  copy: "M9 9h11v12H9zM5 15V4h10",
  send: "M3 11l18-8-7 18-3-8zM11 13l10-10",
};

/** @param {string} path */
export function lineIcon(path) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
}

/** @param {keyof typeof COMMON_ICONS} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  return h("button.round", { "aria-label": label, title: label, onclick }, lineIcon(COMMON_ICONS[name]));
}
