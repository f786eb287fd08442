// What the forms that take a password share.

import { h } from "./dom.js";

// Well past the server's rule, so that its reason is heard, yet short enough for a frame.
const LONGEST = 200;

/** @param {"current-password" | "new-password"} autocomplete */
export function passwordInput(autocomplete) {
  return h("input", { type: "password", required: true, maxlength: LONGEST, autocomplete });
}

/** @param {string} label @param {HTMLInputElement} input */
export function labelled(label, input) {
  return h("label.field", {}, label, input);
}

export const EXPOSED =
  "This page has no https://, so no password is sent from it. " +
  "In a home or office network, open it by its address in numbers.";
