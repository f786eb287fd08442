// The fields that forms share.

import { MAX_PASSWORD_CHARACTERS } from "../limits.js";
import { h } from "./dom.js";

/** @param {"current-password" | "new-password"} autocomplete */
export function passwordInput(autocomplete) {
  return h("input", { type: "password", required: true, maxlength: MAX_PASSWORD_CHARACTERS, autocomplete });
}

/** @param {string} label @param {HTMLElement} input */
export function labelled(label, input) {
  return h("label.field", label, input);
}

/** @param {string} label @param {string} hint @param {HTMLInputElement} checkbox */
export function labelledSwitch(label, hint, checkbox) {
  return h("label.switch", checkbox, h("span", label, h("small", hint)));
}

export const NO_TLS_WARNING =
  "This page has no https://, so no password is sent from it. " +
  "In a home or office network, open it by its address in numbers.";
