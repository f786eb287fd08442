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

export function exposureWarning() {
  const warning = "This connection is not encrypted, so use no password that you use elsewhere.";
  return !isSecureContext && h("small.dim", {}, warning);
}
