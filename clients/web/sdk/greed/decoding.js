// Completing a notice as it comes off the wire: keys that were left out get their defaults, and ids are bigints.

import { NOTICE_SHAPES, SHAPES } from "./vocabulary.js";

/** @import { Notice } from "./notices.js" */

/** Null for a type from a newer server. @param {any} map @returns {Notice | null} */
export function completeNotice(map) {
  return Object.hasOwn(NOTICE_SHAPES, map.type) ? complete(NOTICE_SHAPES[map.type], map) : null;
}

/** @param {string} shape @param {object} map @returns {any} */
export function complete(shape, map) {
  const { defaults, conversions } = SHAPES[shape];
  /** @type {any} */
  const message = { ...structuredClone(defaults), ...map };
  for (const [key, how] of Object.entries(conversions)) message[key] = convert(message[key], how);
  return message;
}

/** @param {any} value @param {any} how @returns {any} */
function convert(value, how) {
  if (value === null || value === undefined || how === null) return value;
  if (typeof how === "string") return how === "id" ? BigInt(value) : complete(how, value);
  return value.map((/** @type {any} */ each, /** @type {number} */ at) => convert(each, how.each ?? how[at]));
}
