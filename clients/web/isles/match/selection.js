// What the player is looking at in a match: the selected army, region or spell, and the open panel.

import { changed } from "../../common/state.js";

/** @typedef {"realm" | "orders" | "report" | "players" | "chat"} Tab */

export const selection = {
  /** @type {Chosen | null} */
  chosen: null,
  /** @type {Tab} */
  tab: "realm",
  /** On a phone the panel is a sheet, which can be put away. */
  isSheetOpen: false,
};

/** @param {Chosen | null} chosen */
export function choose(chosen) {
  Object.assign(selection, { chosen, tab: "realm", isSheetOpen: chosen !== null });
  changed();
}

/** @param {Tab} tab */
export function openTab(tab) {
  const isAgain = selection.isSheetOpen && selection.tab === tab;
  if (isAgain && tab === "realm" && selection.chosen) selection.chosen = null;
  else Object.assign(selection, { tab, isSheetOpen: !isAgain });
  changed();
}

export function closeSheet() {
  selection.isSheetOpen = false;
  changed();
}

/** @param {Chosen["kind"]} kind @param {number} id */
export function isChosen(kind, id) {
  return selection.chosen?.kind === kind && selection.chosen.id === id;
}
