// Units as they are shown, gliding after the places that the server has confirmed.

import { health, Intent, Kind, placeOf, raritiesOf } from "../../sdk/greed/index.js";
import { art, P } from "../art/art.js";
import { baseName, turretName } from "../art/models.js";
import { MAX_GLIDE_TILES } from "../limits.js";
import { turnBetween } from "../render/camera.js";
import { BASE_RANK, TURRET_RANK } from "../render/frame.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Frame } from "../render/frame.js" */

// The mech goes first, then allies, then enemies, so close together that a turn's animations overlap.
const DELAYS_S = { [Kind.ALLY]: 0.05, [Kind.HOSTILE]: 0.1 };
const QUARTER = Math.PI / 2;
// A unit is smaller than its tile, so that a crowd has gaps and each shows the colour that it stands on.
const SIZE = 0.82;
const UNTINTED = [1, 1, 1];
const UNSEEN = 0.01;

/** @param {Entity} entity */
export function isUnit({ kind }) {
  return kind === Kind.MECH || kind === Kind.ALLY || kind === Kind.HOSTILE;
}

/** @param {Entity | null} entity */
export function delayOf(entity) {
  return DELAYS_S[entity?.kind ?? 0] ?? 0;
}

/** @param {View} view @param {Entity} entity */
export function tintOf(view, entity) {
  if (view.isHostile(entity)) return P.HOSTILE;
  if (entity.kind === Kind.HOSTILE) {
    return ["own", "friendly"].includes(view.holdings.get(entity.owner)?.stance ?? "") ? P.PARTY : P.NEUTRAL;
  }
  if (view.isMine(entity)) return P.YOURS;
  const mech = view.entities.get(entity.owner) ?? entity;
  if (mech.rival === view.me.id) return P.RIVAL;
  return mech.party && mech.party === view.me.party ? P.PARTY : P.STRANGER;
}

/** @param {Colour} tint */
export function isFoe(tint) {
  return tint === P.HOSTILE || tint === P.RIVAL;
}

export class Actor {
  yaw = Math.PI;
  aim = Math.PI;
  facing = Math.PI;
  isMoving = false;
  isOnScreen = true;
  tint = P.HOSTILE;
  size = 1;
  flash = 0;
  recoil = 0;
  lunge = 0;
  /** A destroyed unit stays until the shot lands. */
  leavesAt = 0;
  /** Whether it will act in the next turn. */
  actsNext = false;
  movesAtOnce = 1;
  top = 1;
  isRare = false;
  #meansToStep = false;
  #isIdle = false;
  #sights = Math.PI;
  #startsAt = 0;
  #pace = 0;
  #phase;
  #base = "";
  #turret = "";
  /** @type {unknown[]} */
  #parts = [];

  /** @param {Entity} entity @param {number} z */
  constructor(entity, z) {
    this.entity = entity;
    this.goal = placeOf(entity);
    this.x = entity.x;
    this.y = entity.y;
    this.z = z;
    this.ground = z;
    this.health = health(entity);
    this.#phase = Number(entity.id % 7n) * 0.9;
  }

  /** @param {number} x @param {number} y */
  angleTo(x, y) {
    return Math.atan2(x - this.x, this.y - y);
  }

  /** @param {Place} goal @param {number} now @param {number} turnS */
  headFor(goal, now, turnS) {
    const distance = Math.hypot(goal[0] - this.x, goal[1] - this.y);
    if (!this.isMoving) this.#startsAt = now + delayOf(this.entity);
    [this.goal, this.#pace, this.isMoving] = [goal, Math.max(1, distance) / turnS, true];
    if (distance > MAX_GLIDE_TILES) [this.x, this.y] = goal;
    else if (distance > 0.5) this.facing = Math.round(this.angleTo(...goal) / QUARTER) * QUARTER;
  }

  /** Take in what the view says. @param {View} view @param {number} mySpeed */
  sync(view, mySpeed) {
    const { entity } = this;
    const base = view.content("bases", entity.base);
    if (this.#parts[0] !== base || this.#parts[1] !== entity.turret) {
      this.#parts = [base, entity.turret];
      this.#base = baseName(view, entity.base);
      this.#turret = entity.turret ? turretName(view, entity.turret) : "";
      this.isRare = raritiesOf(view, entity).length > 0;
      this.movesAtOnce = base.moves_at_once;
      const [deck, altitude] = art.chassis[this.#base];
      this.top = (altitude + SIZE * (deck + 4)) / art.tile;
    }
    const target = view.entities.get(entity.target);
    this.#meansToStep = entity.intent >= Intent.NORTH && entity.intent <= Intent.WEST;
    this.#isIdle = entity.intent === Intent.WAIT;
    if (!this.isMoving && entity.kind !== Kind.MECH) {
      if (this.#meansToStep) this.facing = (entity.intent - Intent.NORTH) * QUARTER;
      else if (target && !this.#isIdle)
        this.facing = Math.round(this.angleTo(target.x, target.y) / QUARTER) * QUARTER;
    }
    this.#sights = target ? this.angleTo(target.x, target.y) : this.facing;
    this.actsNext =
      !this.#isIdle && entity.readiness + (100 * base.speed) / (mySpeed * this.movesAtOnce) >= 99;
    this.tint = tintOf(view, entity);
  }

  /**
   * `closing` is the share of each gap that closes in this frame. Returns whether there is more to see.
   * @param {number} now @param {number} seconds @param {number} closing
   */
  animate(now, seconds, closing) {
    if (this.isMoving && now >= this.#startsAt) {
      const [east, south] = [this.goal[0] - this.x, this.goal[1] - this.y];
      const share = Math.min(1, (this.#pace * seconds) / Math.hypot(east, south) || 1);
      this.isMoving = share < 1;
      this.x += east * share;
      this.y += south * share;
    }
    const turn = turnBetween(this.yaw, this.facing);
    const sweep = this.recoil < 0.03 ? turnBetween(this.aim, this.#sights) : 0;
    const [rise, healing] = [this.ground - this.z, health(this.entity) - this.health];
    this.yaw += turn * closing;
    this.aim += sweep * closing;
    this.z += rise * closing;
    this.health += healing * closing;
    this.size += (1 - this.size) * closing;
    this.#phase += seconds * (this.isMoving ? 24 : this.actsNext ? 13 : 3);
    const fading = 1 - closing * 0.7;
    this.flash *= fading;
    this.recoil *= fading;
    this.lunge *= fading;
    const rest = Math.abs(turn) + Math.abs(sweep) + Math.abs(rise) + Math.abs(healing) + 1 - this.size;
    return this.isMoving || rest + this.flash + this.recoil + this.lunge > 2 * UNSEEN;
  }

  /** For one that is off the screen, where nothing is animated. */
  settle() {
    [this.x, this.y] = this.goal;
    this.isMoving = false;
    this.animate(0, 0, 1);
  }

  /**
   * `grid` is the number of pixels in a tile. Standing on whole pixels keeps a unit from shimmering.
   * @param {Frame} frame @param {number} grid
   */
  show(frame, grid) {
    const [deck, altitude, turretScale] = art.chassis[this.#base];
    const [size, phase, isLively] = [this.size * SIZE, this.#phase, this.isMoving || this.actsNext];
    const x = Math.floor((this.x + this.lunge * Math.sin(this.yaw)) * grid + 0.01) / grid;
    const y = Math.floor((this.y - this.lunge * Math.cos(this.yaw)) * grid + 0.01) / grid;
    const z = this.z + (isLively || altitude ? (altitude + 0.7 + 0.7 * Math.sin(phase)) / art.tile : 0);
    const stride = isLively ? 0.14 : this.#isIdle ? 0 : 0.05;
    const spin = altitude ? frame.time * 20 : phase;
    frame.mark(isFoe(this.tint) ? "square_pad" : "round_pad", [this.x, this.y, this.z], this.tint, 0.8);
    if (this.#meansToStep && !this.isMoving) {
      const facing = (this.entity.intent - Intent.NORTH) * QUARTER;
      frame.mark("arrow", [x, y, this.z], this.tint, this.actsNext ? 0.95 : 0.4, 1, facing);
    }
    frame.solids.add(this.#base, x, y, z, this.yaw, this.tint, BASE_RANK, size, this.flash, spin, stride);
    if (!this.#turret) return;
    const [east, south] = [x - this.recoil * Math.sin(this.aim), y + this.recoil * Math.cos(this.aim)];
    const high = z + (size * deck) / art.tile;
    frame.solids.add(
      this.#turret,
      east,
      south,
      high,
      this.aim,
      UNTINTED,
      TURRET_RANK,
      size * turretScale,
      this.flash,
    );
  }
}
