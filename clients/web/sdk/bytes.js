// Varints, frames and msgpack maps.

import { ProtocolError } from "./errors.js";
import { decode, encode } from "./vendor/msgpack.js";
import { MAX_SERVER_FRAME_BYTES } from "./vocabulary.js";

const MAX_VARINT_BYTES = 10;
// Far more than any message has, and far less than would overflow the stack.
const MAX_DEPTH = 64;
// The library refuses this key, but a player may choose it. So it is decoded as text that UTF-8 cannot spell.
const PROTO = "__proto__";
const PROTO_STAND_IN = "\ud800";
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const keyDecoder = {
  canBeCached: (/** @type {number} */ size) => size === PROTO.length,
  /** @param {Uint8Array} bytes @param {number} start @param {number} size */
  decode(bytes, start, size) {
    const key = utf8.decode(bytes.subarray(start, start + size));
    return key === PROTO ? PROTO_STAND_IN : key;
  },
};

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  get left() {
    return this.bytes.length - this.at;
  }

  /** @param {number} size */
  take(size) {
    if (size > this.left) throw new ProtocolError("a message ends too soon");
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  byte() {
    if (!this.left) throw new ProtocolError("a message ends too soon");
    return this.bytes[this.at++];
  }

  wideVarint() {
    let value = 0n;
    for (let index = 0; index < MAX_VARINT_BYTES; index++) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << BigInt(7 * index);
      if (byte < 0x80) return value;
    }
    throw new ProtocolError("a varint is too long");
  }

  varint() {
    return this.bytes[this.at] < 0x80 ? this.byte() : Number(this.wideVarint());
  }

  signed() {
    const code = this.varint();
    return code % 2 ? -(code + 1) / 2 : code / 2;
  }

  /** The bytes that follow their own size. */
  sized() {
    return this.take(this.varint());
  }

  text() {
    return utf8.decode(this.sized());
  }
}

/** @param {number | bigint} value @returns {number[]} */
export function varint(value) {
  const wide = BigInt(value);
  return wide < 0x80n ? [Number(wide)] : [0x80 | Number(wide & 0x7fn), ...varint(wide >> 7n)];
}

/** @param {number} type @param {ArrayLike<number> & Iterable<number>} payload */
export function frame(type, payload = []) {
  return [...varint(payload.length + 1), type, ...payload];
}

/** @param {object} map */
export function packMap(map) {
  return encode(map, { ignoreUndefined: true });
}

/** Only an integer that a number cannot hold is a bigint. @param {Uint8Array} bytes @returns {any} */
export function unpackMap(bytes) {
  let map;
  try {
    map = decode(bytes, { useBigInt64: true, keyDecoder });
  } catch (error) {
    throw new ProtocolError(`a map is broken: ${/** @type {Error} */ (error).message}`);
  }
  if (!isMap(map)) throw new ProtocolError("a map was expected");
  return narrowed(map, 0);
}

/** @param {unknown} value */
export function isMap(value) {
  return Boolean(value) && Object.getPrototypeOf(value) === Object.prototype;
}

/** @param {any} value @param {number} depth @returns {any} */
function narrowed(value, depth) {
  if (depth > MAX_DEPTH) throw new ProtocolError("a map is nested too deep");
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (Array.isArray(value)) return value.map((each) => narrowed(each, depth + 1));
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.keys(value).map((key) => [key === PROTO_STAND_IN ? PROTO : key, narrowed(value[key], depth + 1)]),
  );
}

/** Finds the frames in a stream that is cut anywhere. */
export class FrameSplitter {
  /** The start of a frame. They are joined once it is whole, so that small pieces cost no more. @type {Uint8Array[]} */
  #pieces = [];
  #held = 0;
  #needed = 1;

  /** Each frame is its type and its payload. @param {Uint8Array} bytes */
  *feed(bytes) {
    // A copy, since its owner may use it again. The `slice` of Node's Buffer makes none.
    this.#pieces.push(new Uint8Array(bytes));
    this.#held += bytes.length;
    while (this.#held >= this.#needed) {
      const whole = this.#pieces.length > 1 ? joined(this.#pieces, this.#held) : this.#pieces[0];
      const reader = new Reader(whole);
      this.#pieces = [whole];
      if (whole.length < MAX_VARINT_BYTES && whole.every((byte) => byte >= 0x80)) return;
      const size = reader.varint();
      if (!size || size > MAX_SERVER_FRAME_BYTES) throw new ProtocolError(`a frame has ${size} bytes`);
      this.#needed = reader.at + size;
      if (size > reader.left) return;
      const found = new Reader(reader.take(size));
      this.#held = reader.left;
      this.#pieces = [reader.take(reader.left)];
      this.#needed = 1;
      yield found;
    }
  }
}

/** @param {Uint8Array[]} pieces @param {number} size */
function joined(pieces, size) {
  const whole = new Uint8Array(size);
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
