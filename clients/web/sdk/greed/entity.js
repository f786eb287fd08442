// What stands on a tile.

import { ring } from "./places.js";
import { Kind } from "./vocabulary.js";

/** A mech, unit, pile of loot or trigger. Its keys are the protocol's fields, with content named by key. */
export class Entity {
  kind = 0;
  name = "";
  owner = 0n;
  hp = 0;
  max_hp = 0;
  level = 0;
  /** @type {string | null} */
  base = null;
  /** @type {string | null} */
  turret = null;
  /** @type {string | null} */
  trigger = null;
  /** @type {string | null} */
  enemy = null;
  /** @type {string | null} */
  item = null;
  /** @type {string | null} */
  powerup = null;
  count = 0;
  target = 0n;
  intent = 0;
  readiness = 0;
  order = 0;
  goal = 0n;
  party = 0n;
  rival = 0n;
  phase = 0;
  // Known only of your own mech:
  credits = 0;
  deaths = 0;
  xp = 0;
  shots = 0;
  powerup_left = 0;
  shield_until = 0;
  slots = 0;
  deployments = 0;
  deployed = 0;
  reach = 0;
  army_cap = 0;
  clan = 0;

  /** @param {bigint} id @param {number} x @param {number} y */
  constructor(id, x, y) {
    this.id = id;
    this.x = x;
    this.y = y;
  }

  /** The tiles that a boss has marked for this mech, and in how many of its turns they are hit. */
  get barrage() {
    /** @param {number} from @param {number} size */
    const bits = (from, size) => Number(BigInt.asUintN(size, this.goal >> BigInt(from)));
    if (this.kind !== Kind.MECH || !bits(40, 8)) return null;
    const [x, y, isCross] = [bits(0, 16), bits(16, 16), bits(48, 1)];
    const tiles = ring([x, y], 0, bits(40, 8)).filter((at) => !isCross || at[0] === x || at[1] === y);
    return { turns: bits(32, 8), tiles };
  }
}

/** The share of its HP that it has. @param {{hp: number, max_hp: number}} unit */
export function health(unit) {
  return unit.hp / Math.max(1, unit.max_hp);
}
