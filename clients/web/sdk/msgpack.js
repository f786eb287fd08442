// As much of msgpack as the protocol uses: no binary and no extensions.

/** @import { Reader } from "./bytes.js" */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {number} value @param {number} size */
function bigEndian(value, size) {
  return Array.from({ length: size }, (_, index) => Math.floor(value / 256 ** (size - 1 - index)) % 256);
}

/** @param {unknown} value @returns {number[]} */
export function pack(value) {
  if (value === null || value === undefined) return [0xc0];
  if (typeof value === "boolean") return [value ? 0xc3 : 0xc2];
  if (typeof value === "number") {
    if (!Number.isSafeInteger(value) || value < 0) throw new RangeError(`cannot send ${value}`);
    if (value < 0x80) return [value];
    return value < 2 ** 32 ? [0xce, ...bigEndian(value, 4)] : [0xcf, ...bigEndian(value, 8)];
  }
  if (typeof value === "string") {
    const text = encoder.encode(value);
    return [...(text.length < 32 ? [0xa0 | text.length] : [0xda, ...bigEndian(text.length, 2)]), ...text];
  }
  const entries = Object.entries(value);
  const head = entries.length < 16 ? [0x80 | entries.length] : [0xde, ...bigEndian(entries.length, 2)];
  return [...head, ...entries.flat().flatMap(pack)];
}

/** @param {Reader} reader @param {number} size */
function unsigned(reader, size) {
  return reader.take(size).reduce((value, byte) => value * 256 + byte, 0);
}

/** @param {Reader} reader @param {number} size */
function signed(reader, size) {
  const bits = reader.take(size).reduce((value, byte) => (value << 8n) | BigInt(byte), 0n);
  return Number(BigInt.asIntN(size * 8, bits));
}

/** @param {Reader} reader @param {number} length */
function list(reader, length) {
  return Array.from({ length }, () => unpack(reader));
}

/** @param {Reader} reader @param {number} length */
function map(reader, length) {
  return Object.fromEntries(Array.from({ length }, () => list(reader, 2)));
}

/** @param {Reader} reader @returns {any} */
export function unpack(reader) {
  const tag = reader.byte();
  if (tag < 0x80) return tag;
  if (tag < 0x90) return map(reader, tag & 0x0f);
  if (tag < 0xa0) return list(reader, tag & 0x0f);
  if (tag < 0xc0) return decoder.decode(reader.take(tag & 0x1f));
  if (tag >= 0xe0) return tag - 0x100;
  if (tag === 0xc0) return null;
  if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
  if (tag === 0xca) return new DataView(reader.take(4).slice().buffer).getFloat32(0);
  if (tag === 0xcb) return new DataView(reader.take(8).slice().buffer).getFloat64(0);
  if (tag >= 0xcc && tag <= 0xcf) return unsigned(reader, 1 << (tag - 0xcc));
  if (tag >= 0xd0 && tag <= 0xd3) return signed(reader, 1 << (tag - 0xd0));
  if (tag >= 0xd9 && tag <= 0xdb) return decoder.decode(reader.take(unsigned(reader, 1 << (tag - 0xd9))));
  if (tag === 0xdc || tag === 0xdd) return list(reader, unsigned(reader, 2 << (tag - 0xdc)));
  if (tag === 0xde || tag === 0xdf) return map(reader, unsigned(reader, 2 << (tag - 0xde)));
  throw new RangeError(`unexpected msgpack type ${tag}`);
}
