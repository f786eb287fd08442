// The operations inside SNAPSHOT and VIEW frames.

import { Reader, unpackMap } from "./bytes.js";
import { ProtocolError } from "./errors.js";
import { OFFSETS, Op, PATCH_SIZE } from "./vocabulary.js";

/**
 * @typedef {Map<number, bigint | string>} Values by the field's number
 * @typedef {{id: bigint, depth: number, values: Values}} Held
 * @typedef {{skip: number, keep: number, add: Held[]}} Edit
 * @typedef {{op: "terrain", x: number, y: number, tiles: Uint8Array, heights: Uint8Array}} Terrain
 * @typedef {{op: "enter", handle: number, id: bigint, x: number, y: number, values: Values}
 *   | {op: "move", handle: number, dx: number, dy: number}
 *   | {op: "update", handle: number, values: Values}
 *   | {op: "leave", handle: number}
 *   | {op: "result", number: number, outcome: number}
 *   | {op: "event", kind: number, source: number | null, target: number | null, amount: number}
 *   | {op: "notice", notice: any}
 *   | {op: "hold", edits: Edit[]}
 *   | Terrain} Operation
 */

/** @param {Reader} reader */
export function readOperations(reader) {
  /** @type {Operation[]} */
  const operations = [];
  while (reader.left) operations.push(readOperation(reader));
  return operations;
}

/** @param {Reader} at @returns {Operation} */
function readOperation(at) {
  const first = at.byte();
  if (first < Op.ENTER || first >= Op.LONG_STEP) {
    const step = first < Op.ENTER ? first : ((first - Op.LONG_STEP) << 8) | at.byte();
    const [dx, dy] = OFFSETS[step & 3];
    return { op: "move", handle: step >> 2, dx, dy };
  }
  switch (first) {
    case Op.ENTER: {
      const [handle, id] = [at.varint(), at.wideVarint()];
      return { op: "enter", handle, id, x: at.varint(), y: at.varint(), values: readValues(at) };
    }
    case Op.MOVE:
      return { op: "move", handle: at.varint(), dx: at.signed(), dy: at.signed() };
    case Op.UPDATE:
      return { op: "update", handle: at.varint(), values: readValues(at) };
    case Op.LEAVE:
      return { op: "leave", handle: at.varint() };
    case Op.RESULT:
      return { op: "result", number: at.varint(), outcome: at.byte() };
    case Op.TERRAIN:
      return readTerrain(at);
    case Op.EVENT: {
      const [kind, source, target] = [at.byte(), optionalHandle(at), optionalHandle(at)];
      return { op: "event", kind, source, target, amount: at.varint() };
    }
    case Op.NOTICE:
      return { op: "notice", notice: unpackMap(at.sized()) };
    case Op.HOLD:
      return { op: "hold", edits: readEdits(new Reader(at.sized())) };
  }
  throw new ProtocolError(`unknown view operation ${first}`);
}

/** @param {Reader} reader */
function optionalHandle(reader) {
  const handle = reader.varint();
  return handle ? handle - 1 : null;
}

/** @param {Reader} reader */
function readValues(reader) {
  /** @type {Values} */
  const values = new Map();
  for (let mask = reader.wideVarint(), field = 0; mask; mask >>= 1n, field++) {
    if (mask & 1n) values.set(field, field ? reader.wideVarint() : reader.text());
  }
  return values;
}

/** @param {Reader} reader */
function readEdits(reader) {
  const edits = [];
  while (reader.left) {
    /** @type {Edit} */
    const edit = { skip: reader.varint(), keep: reader.varint(), add: [] };
    for (let count = reader.varint(); count > 0; count--) {
      edit.add.push({ id: reader.wideVarint(), depth: reader.varint(), values: readValues(reader) });
    }
    edits.push(edit);
  }
  return edits;
}

/** @param {Held[]} old @param {Edit[]} edits */
export function applyEdits(old, edits) {
  let position = 0;
  return edits.flatMap(({ skip, keep, add }) => {
    position += skip + keep;
    if (position > old.length) throw new ProtocolError("an edit goes past the end of the inventory");
    return [...old.slice(position - keep, position), ...add];
  });
}

/** @param {Reader} reader @returns {Terrain} */
function readTerrain(reader) {
  const [x, y] = [reader.varint(), reader.varint()];
  const [tiles, heights] = [new Uint8Array(PATCH_SIZE ** 2), new Uint8Array(PATCH_SIZE ** 2)];
  for (let start = 0; start < tiles.length; ) {
    const run = reader.varint();
    const end = start + Math.floor(run / 8) + 1;
    if (end > tiles.length) throw new ProtocolError("a run of terrain overflows its patch");
    heights.fill(run % 8, start, end);
    tiles.fill(reader.byte(), start, end);
    start = end;
  }
  return { op: "terrain", x, y, tiles, heights };
}
