// Varints and frames.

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
    if (size > this.left) throw new RangeError("a message ends too soon");
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  byte() {
    return this.take(1)[0];
  }

  wideVarint() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  varint() {
    return Number(this.wideVarint());
  }
}

/** @param {number} value @returns {number[]} */
export function varint(value) {
  return value < 0x80 ? [value] : [0x80 | (value % 0x80), ...varint(Math.floor(value / 0x80))];
}

/** @param {number} type @param {number[]} payload */
export function frame(type, payload = []) {
  return [...varint(payload.length + 1), type, ...payload];
}

/** Finds the frames in a stream that is cut anywhere. */
export class FrameSplitter {
  #buffer = new Uint8Array(0);

  /** @param {Uint8Array} bytes */
  feed(bytes) {
    const joined = new Uint8Array(this.#buffer.length + bytes.length);
    joined.set(this.#buffer);
    joined.set(bytes, this.#buffer.length);
    const reader = new Reader(joined);
    const frames = [];
    let end = 0;
    while (joined.subarray(end).some((byte) => byte < 0x80)) {
      const size = reader.varint();
      if (size > reader.left) break;
      frames.push(new Reader(reader.take(size)));
      end = reader.at;
    }
    this.#buffer = joined.subarray(end);
    return frames;
  }
}
