// Two ways to run the walk in one Colyseus room.

import { Room } from "@colyseus/core";
import { Encoder, StateView, schema, t } from "@colyseus/schema";
import { Field } from "./field.js";

const TICK_MS = 100;
// The type of a move, and of a hand-packed update.
const WALK = 1;

// Every view's patch of a tick is encoded into this one buffer, which is 16 KB by default.
Encoder.BUFFER_SIZE = 1 << 20;

export const stats = { ticks: 0, moves: 0 };

class WalkRoom extends Room {
  onCreate({ players }) {
    this.field = new Field(players, this);
    this.patchRate = TICK_MS;
    this.onMessageBytes(WALK, (client, bytes) => this.field.wish(client.userData, bytes[0]));
  }

  onJoin(client) {
    client.userData = this.field.add((walker) => this.makeWatcher(client, walker));
  }

  // Stepping on the patch timer saves a second timer, and sends each move in the tick that took it.
  onBeforePatch() {
    stats.ticks += 1;
    stats.moves += this.field.tick();
  }
}

const Position = schema({ x: t.uint16(), y: t.uint16() }, "Position");
const Positions = schema({ players: t.map(Position).view() }, "Positions");

/** Colyseus's own state sync, filtered for each client by a StateView. */
export class StateViewRoom extends WalkRoom {
  state = new Positions();

  makeWatcher(client, { id, x, y }) {
    const position = new Position({ x, y });
    this.state.players.set(String(id), position);
    client.view = new StateView();
    return { view: client.view, position };
  }

  appeared(watcher, walker) {
    watcher.view.add(walker.watcher.position);
  }

  vanished(watcher, walker) {
    watcher.view.remove(walker.watcher.position);
  }

  stepped({ x, y, watcher }, direction) {
    if (direction % 2) watcher.position.x = x;
    else watcher.position.y = y;
  }
}

// A record is a byte and a 16-bit id. Bytes 0 to 3 are steps, and an appearance adds x and y.
const APPEARED = 4;
const VANISHED = 5;
const LONGEST_RECORD = 7;

class Outbox {
  bytes = new Uint8Array(256);
  size = 0;

  constructor(client) {
    this.client = client;
  }

  begin(kind, id) {
    if (this.size + LONGEST_RECORD > this.bytes.length) {
      const larger = new Uint8Array(2 * this.bytes.length);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes[this.size++] = kind;
    this.put(id);
  }

  put(uint16) {
    this.bytes[this.size++] = uint16 & 0xff;
    this.bytes[this.size++] = uint16 >> 8;
  }

  flush() {
    if (this.size) this.client.sendBytes(WALK, this.bytes.subarray(0, this.size));
    this.size = 0;
  }
}

/** No state sync: each client gets one message of packed records in a tick that has any for it. */
export class HandPackedRoom extends WalkRoom {
  makeWatcher(client) {
    return new Outbox(client);
  }

  appeared(outbox, { id, x, y }) {
    outbox.begin(APPEARED, id);
    outbox.put(x);
    outbox.put(y);
  }

  vanished(outbox, { id }) {
    outbox.begin(VANISHED, id);
  }

  stepped(walker, direction) {
    for (const viewer of walker.sees) viewer.watcher.begin(direction, walker.id);
  }

  onBeforePatch() {
    super.onBeforePatch();
    for (const walker of this.field.walkers) walker.watcher.flush();
  }
}
