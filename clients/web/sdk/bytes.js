// Varints, frames and msgpack maps.

import { ProtocolError } from "./errors.js";
import { decode, encode } from "./vendor/msgpack.js";
import { MAX_SERVER_FRAME_BYTES } from "./vocabulary.js";

const MAX_VARINT_BYTES = 10;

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
    map = decode(bytes, { useBigInt64: true });
  } catch (error) {
    throw new ProtocolError(`a map is broken: ${/** @type {Error} */ (error).message}`);
  }
  if (map?.constructor !== Object) throw new ProtocolError("a map was expected");
  return narrowed(map);
}

/** @param {any} value @returns {any} */
function narrowed(value) {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value === "object" && !ArrayBuffer.isView(value))
    for (const key in value) value[key] = narrowed(value[key]);
  return value;
}

/** Finds the frames in a stream that is cut anywhere. */
export class FrameSplitter {
  /** The start of a frame. They are joined once it is whole, so that small pieces cost no more. @type {Uint8Array[]} */
  #pieces = [];
  #held = 0;
  #needed = 1;

  /** Each frame is its type and its payload. @param {Uint8Array} bytes */
  feed(bytes) {
    this.#pieces.push(bytes.slice());
    this.#held += bytes.length;
    if (this.#held < this.#needed) return [];
    const reader = new Reader(joined(this.#pieces, this.#held));
    const frames = [];
    let end = 0;
    let needed = 0;
    while (!needed && reader.bytes.subarray(end, end + MAX_VARINT_BYTES).some((byte) => byte < 0x80)) {
      const size = reader.varint();
      if (!size || size > MAX_SERVER_FRAME_BYTES) throw new ProtocolError(`a frame has ${size} bytes`);
      if (size > reader.left) {
        needed = reader.at + size - end;
      } else {
        frames.push(new Reader(reader.take(size)));
        end = reader.at;
      }
    }
    this.#pieces = [reader.bytes.subarray(end)];
    this.#held -= end;
    this.#needed = needed || this.#held + 1;
    if (!needed && this.#held >= MAX_VARINT_BYTES) throw new ProtocolError("a varint is too long");
    return frames;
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
