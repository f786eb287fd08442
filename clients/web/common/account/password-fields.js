// What the forms that take a password share.

import { MAX_PASSWORD_CHARACTERS } from "../limits.js";
import { h } from "../ui/dom.js";

/** @param {"current-password" | "new-password"} autocomplete */
export function passwordInput(autocomplete) {
  return h("input", { type: "password", required: true, maxlength: MAX_PASSWORD_CHARACTERS, autocomplete });
}

/** @param {string} label @param {HTMLInputElement} input */
export function labelled(label, input) {
  return h("label.field", {}, label, input);
}

export const NO_TLS_WARNING =
  "This page has no https://, so no password is sent from it. " +
  "In a home or office network, open it by its address in numbers.";
