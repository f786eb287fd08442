// The controls that a player has, with their default keys and gamepad buttons.

import { preferences, setPreferences } from "../preferences.js";

/** Clockwise from the top of the screen. */
export const ARROWS = ["up", "right", "down", "left"];
/** As on the desktop, but that Tab moves the focus. @type {Record<string, string[]>} */
export const DEFAULT_KEYS = {
  up: ["ArrowUp", "W"],
  right: ["ArrowRight", "D"],
  down: ["ArrowDown", "S"],
  left: ["ArrowLeft", "A"],
  confirm: ["Enter", "F"],
  back: ["Escape"],
  wait: ["Space"],
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`slot_${number}`, [String(number)]])),
  stow: ["X"],
  orders: ["O"],
  recall: ["R"],
  travel: ["G"],
  inventory: ["I"],
  quests: ["J"],
  map: ["M"],
  holdings: ["B"],
  party: ["P"],
  clan: ["C"],
  season: ["K"],
  leaders: ["L"],
  chat: ["T"],
  help: ["H", "F1"],
  view: ["V"],
  turn_left: ["Q"],
  turn_right: ["E"],
  zoom_in: ["=", "+"],
  zoom_out: ["-"],
  mute: ["N"],
};
/** By their place in the standard mapping. */
export const BUTTONS = [
  ...["confirm", "back", "wait", "orders", "turn_left", "turn_right", "", ""],
  ...["view", "back", "travel", "recall", "up", "down", "left", "right"],
];
/** @type {Record<string, string>} */
const SHOWN = { ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓", ArrowLeft: "←", Escape: "Esc" };

/** The digits, and the letters of a layout that has no Latin ones, go by their place. @param {KeyboardEvent} event */
export function nameOfKey({ key, code }) {
  if (code.startsWith("Digit") && !"+-=".includes(key)) return code.slice(5);
  if (code.startsWith("Key") && /^[^ -~]$/u.test(key)) return code.slice(3);
  return key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
}

/** The player's own keys always win. @param {string} control @returns {string[]} */
export function keysFor(control) {
  const [own, taken] = [preferences.keys[control], Object.values(preferences.keys).flat()];
  return Array.isArray(own) ? own : (DEFAULT_KEYS[control] ?? []).filter((key) => !taken.includes(key));
}

/** However the keys are bound, Esc leads to the options. @param {string} key */
export function controlFor(key) {
  return key === "Escape"
    ? "back"
    : Object.keys(DEFAULT_KEYS).find((control) => keysFor(control).includes(key));
}

/** @param {string} key */
export function shownKey(key) {
  return SHOWN[key] ?? key;
}

/** @param {string} control */
export function keyName(control) {
  return shownKey(keysFor(control)[0] ?? "(no key)");
}

/**
 * Give a control this key alone. A control that loses its last key gets the old ones in exchange.
 * @param {string} control @param {string} key
 */
export function bind(control, key) {
  const [loser, keys] = [controlFor(key), { ...preferences.keys }];
  if (loser && loser !== control) {
    const left = keysFor(loser).filter((each) => each !== key);
    keys[loser] = left.length ? left : keysFor(control);
  }
  setPreferences({ keys: { ...keys, [control]: [key] } });
}

/** The one that a swipe, a thumb or a stick points along. @param {number} dx @param {number} dy */
export function arrowOf(dx, dy) {
  return Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up";
}
