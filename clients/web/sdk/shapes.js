// Reading a map by its shape: keys that were left out get their defaults, ids become bigints, unknown keys are
// dropped, and anything else that its type does not allow is an error.

import { isMap } from "./bytes.js";
import { ProtocolError } from "./errors.js";

/**
 * A `Kind` is a tuple, a wrapper, or a name: of one of JavaScript's types, or of a shape.
 * @typedef {string | Kind[] | {list: Kind} | {record: Kind} | {orNull: Kind} | {orAbsent: Kind}} Kind
 * @typedef {{keys: Record<string, Kind>, defaults: Record<string, unknown>}} Shape
 * @typedef {Record<string, Shape | Kind>} Shapes
 */

/**
 * @param {Shapes} shapes @param {Shape | Kind} kind @param {any} value @param {string} name of the value
 * @returns {any}
 */
export function read(shapes, kind, value, name = String(kind)) {
  if (typeof kind === "string") {
    if (kind in shapes) return read(shapes, shapes[kind], value, name);
    if (kind === "bigint" && Number.isInteger(value)) return BigInt(value);
    if (kind === typeof value) return value;
  } else if (Array.isArray(kind)) {
    if (Array.isArray(value) && value.length === kind.length) {
      return kind.map((part, at) => read(shapes, part, value[at], name));
    }
  } else if ("orNull" in kind) {
    return value === null ? null : read(shapes, kind.orNull, value, name);
  } else if ("orAbsent" in kind) {
    return value === undefined ? undefined : read(shapes, kind.orAbsent, value, name);
  } else if ("list" in kind) {
    if (Array.isArray(value)) return value.map((each) => read(shapes, kind.list, each, name));
  } else if (isMap(value)) {
    const entries =
      "record" in kind
        ? Object.keys(value).map((key) => [key, read(shapes, kind.record, value[key], name)])
        : Object.entries(kind.keys).map(([key, each]) => [
            key,
            read(shapes, each, key in value ? value[key] : kind.defaults[key], key),
          ]);
    return Object.fromEntries(entries);
  }
  throw new ProtocolError(`"${name}" is missing, or of the wrong type`);
}

/**
 * Null for a type from a newer server.
 * @param {Shapes} shapes @param {Record<string, string>} names by `type` @param {any} map
 */
export function readNotice(shapes, names, map) {
  const type = read(shapes, "string", map.type, "type");
  return Object.hasOwn(names, type) ? read(shapes, names[type], map) : null;
}
