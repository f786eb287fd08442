// Open ground, and who can see whom. Both rooms share it, so they differ only in how they tell clients.

const TILES_PER_PLAYER = 64;
const VIEW_RADIUS = 12;
const CELL_BITS = 4;
const STEPS = [
  { dx: 0, dy: -1 },
  { dx: 1, dy: 0 },
  { dx: 0, dy: 1 },
  { dx: -1, dy: 0 },
];

function inSight(one, other) {
  return Math.abs(one.x - other.x) <= VIEW_RADIUS && Math.abs(one.y - other.y) <= VIEW_RADIUS;
}

function discard(list, item) {
  const last = list.pop();
  if (last !== item) list[list.indexOf(item)] = last;
}

export class Field {
  /** `listener` has appeared(watcher, walker), vanished(watcher, walker) and stepped(walker, direction). */
  constructor(players, listener) {
    this.listener = listener;
    this.side = Math.round(Math.sqrt(players * TILES_PER_PLAYER));
    this.columns = (this.side >> CELL_BITS) + 1;
    this.cells = Array.from({ length: this.columns ** 2 }, () => []);
    this.walkers = [];
    this.restless = [];
  }

  /** `makeWatcher` returns the room's own record of the player. */
  add(makeWatcher) {
    const anywhere = () => Math.floor(Math.random() * this.side);
    // A view holds about ten, and at that size an array beats a Set.
    const walker = { id: this.walkers.length, x: anywhere(), y: anywhere(), wish: -1, sees: [], watcher: null };
    walker.watcher = makeWatcher(walker);
    this.walkers.push(walker);
    this.#cellOf(walker).push(walker);
    this.#lookAround(walker);
    return walker;
  }

  wish(walker, direction) {
    if (walker.wish < 0) this.restless.push(walker);
    walker.wish = direction % STEPS.length;
  }

  /** Returns how many moves it took up, counting those that the edge of the field stopped. */
  tick() {
    const movers = this.restless;
    this.restless = [];
    for (const walker of movers) this.#step(walker);
    for (const walker of movers) this.#lookAround(walker);
    return movers.length;
  }

  #cellOf({ x, y }) {
    return this.cells[(y >> CELL_BITS) * this.columns + (x >> CELL_BITS)];
  }

  #step(walker) {
    const direction = walker.wish;
    const x = walker.x + STEPS[direction].dx;
    const y = walker.y + STEPS[direction].dy;
    walker.wish = -1;
    if (Math.min(x, y) < 0 || Math.max(x, y) >= this.side) return;
    const left = this.#cellOf(walker);
    walker.x = x;
    walker.y = y;
    const entered = this.#cellOf(walker);
    if (entered !== left) {
      discard(left, walker);
      entered.push(walker);
    }
    this.listener.stepped(walker, direction);
  }

  #lookAround(walker) {
    for (let index = walker.sees.length - 1; index >= 0; index--) {
      const other = walker.sees[index];
      if (inSight(walker, other)) continue;
      this.#hide(walker, other);
      this.#hide(other, walker);
    }
    const lastColumn = this.#cellAlong(walker.x + VIEW_RADIUS);
    const lastRow = this.#cellAlong(walker.y + VIEW_RADIUS);
    for (let row = this.#cellAlong(walker.y - VIEW_RADIUS); row <= lastRow; row++) {
      for (let column = this.#cellAlong(walker.x - VIEW_RADIUS); column <= lastColumn; column++) {
        this.#meet(walker, this.cells[row * this.columns + column]);
      }
    }
  }

  #cellAlong(coordinate) {
    return Math.min(Math.max(coordinate, 0), this.side - 1) >> CELL_BITS;
  }

  #meet(walker, others) {
    for (const other of others) {
      if (!inSight(walker, other) || walker.sees.includes(other)) continue;
      this.#show(walker, other);
      if (other !== walker) this.#show(other, walker);
    }
  }

  #show(viewer, walker) {
    viewer.sees.push(walker);
    this.listener.appeared(viewer.watcher, walker);
  }

  #hide(viewer, walker) {
    discard(viewer.sees, walker);
    this.listener.vanished(viewer.watcher, walker);
  }
}
