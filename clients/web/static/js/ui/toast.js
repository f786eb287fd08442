import { byId, h } from "./dom.js";

const SHOWN_MS = 5000;

/** @param {string} text */
export function toast(text) {
  const toasts = byId("toasts");
  const line = h("p", {}, text);
  toasts.replaceChildren(line);
  // Showing it anew lifts it over any dialog that has opened since.
  toasts.togglePopover?.(false);
  toasts.togglePopover?.(true);
  setTimeout(() => line.remove(), SHOWN_MS);
}
