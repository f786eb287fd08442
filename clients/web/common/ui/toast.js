import { byId, h } from "./dom.js";

const SHOWN_MS = 5000;

/** @param {string} text @param {number} shownMs */
export function toast(text, shownMs = SHOWN_MS) {
  const toasts = byId("toasts");
  const line = h("p", text);
  toasts.replaceChildren(line);
  // Showing it anew lifts it over any dialog that has opened since.
  toasts.togglePopover?.(false);
  toasts.togglePopover?.(true);
  setTimeout(() => line.remove(), shownMs);
}

export function clearToast() {
  byId("toasts").replaceChildren();
}
