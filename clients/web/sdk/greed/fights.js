// What a player can tell of a fight from the view and the catalog. The server is authoritative.

import { Entity, health } from "./entity.js";
import { effectsOf, isWall, Mobility, occupied } from "./navigation.js";
import { distinct, keyOf, neighbours, placeOf, ring, steps } from "./places.js";
import { Kind } from "./vocabulary.js";

/** @import { Unit } from "./navigation.js" */
/** @import { Place } from "./places.js" */
/** @import { View } from "./view.js" */

// Odds between this and its inverse are too close to call: ground, flanking and the first blow decide.
const CLEAR_ODDS = 1.5;
const ENDLESS = Number.POSITIVE_INFINITY;

/** The units in view that could fight the mech, nearest first. Nobody fights on safe ground. @param {View} view */
export function enemies(view) {
  const { me } = view;
  if (view.tile(me.x, me.y)?.safe) return [];
  const away = (/** @type {Entity} */ unit) => steps(placeOf(me), placeOf(unit));
  return [...view.entities.values()]
    .filter(
      (each) => (view.isHostile(each) || (me.rival && me.rival === armyOf(each))) && !isWall(view, each),
    )
    .sort((one, other) => away(one) - away(other) || Number(one.id - other.id));
}

/**
 * Those that forbid a recall and slow a road: near the mech, or after one of its army.
 * @param {View} view @param {Place} place
 */
export function closeEnemies(view, place = placeOf(view.me)) {
  return enemies(view).filter(
    (each) => steps(place, placeOf(each)) <= view.catalog.alert_steps || isAttacking(view, each),
  );
}

/** @param {View} view @param {Entity} enemy */
export function isAttacking(view, enemy) {
  const target = view.entities.get(enemy.target);
  return target !== undefined && view.isMine(target);
}

/** How long a turn lasts that the mech begins on its tile, or on another. @param {View} view @param {Place} place */
export function turnMs(view, place = placeOf(view.me)) {
  const usual = Math.max(1, Math.floor((view.catalog.turn_ms * 100) / speedOf(view, view.me)));
  const tile = view.tile(...place);
  const bonus = tile && view.content("tiles", tile.key).speed_percent;
  if (!bonus || view.me.rival || closeEnemies(view, place).length) return usual;
  return Math.max(1, Math.floor((usual * 100) / (100 + bonus)));
}

/**
 * How a unit, carried or in the field, would fare alone against an enemy, on level ground. `deals` and `takes`
 * are damage in one turn. With `odds` above 1, it should win.
 * @param {View} view @param {Unit} unit @param {Entity} enemy
 */
export function matchup(view, unit, enemy) {
  const [ours, theirs] = [new Fighter(view, unit), new Fighter(view, enemy)];
  const [deals, takes] = [ours.damagePerTurn(theirs), theirs.damagePerTurn(ours)];
  const ourHp = unit.hp - takes * theirs.freeTurns(ours);
  const theirHp = enemy.hp - deals * ours.freeTurns(theirs);
  let odds;
  if (ours.explodes) {
    odds = ourHp > 0 ? deals / Math.max(1, enemy.hp) : 0;
  } else if (theirs.explodes) {
    odds = theirHp > 0 && takes ? unit.hp / takes : ENDLESS;
  } else {
    const [ourPower, theirPower] = [ours.power(deals, ourHp), theirs.power(takes, theirHp)];
    odds = theirPower ? ourPower / theirPower : ourPower ? ENDLESS : 1;
    // One that would run out of shots first is left to ram.
    const allShots = ours.shots ? (ours.shots * deals * 100) / ours.speed / Math.max(1, enemy.hp) : ENDLESS;
    if (allShots < 1) odds = Math.min(odds, allShots);
  }
  /** @type {"strong" | "even" | "weak"} */
  const verdict = odds >= CLEAR_ODDS ? "strong" : odds <= 1 / CLEAR_ODDS ? "weak" : "even";
  return { deals, takes, odds, verdict };
}

/**
 * The fewest and the most steps at which it can strike. It is [1, 0] for one that cannot.
 * @param {View} view @param {Unit} unit @returns {[number, number]}
 */
export function gunRange(view, unit) {
  const fighter = new Fighter(view, unit);
  return fighter.strength ? [fighter.minRange, fighter.maxRange] : [1, 0];
}

/** Whether a unit could be hit there. @param {View} view @param {Place} place */
export function isExposed(view, place) {
  const tile = view.tile(...place);
  return tile !== null && tile.surface !== "solid" && !tile.safe;
}

/** The tiles on which an enemy could hit a unit in your next turn. @param {View} view @param {Entity} enemy */
export function threatenedTiles(view, enemy) {
  const [fighter, place] = [new Fighter(view, enemy), placeOf(enemy)];
  if (!fighter.strength) return { inRange: [], afterMoving: [] };
  /** @param {Place[]} posts @param {Place[]} excluded */
  const hitFrom = (posts, excluded) =>
    distinct(
      posts.flatMap((post) => ring(post, fighter.minRange, fighter.maxRange)),
      [place, ...excluded],
    ).filter((each) => isExposed(view, each));
  const atOnce = view.content("bases", enemy.base).moves_at_once;
  const volleys = Math.ceil(fighter.speed / speedOf(view, view.me) / atOnce);
  // A move is a blow and then a step, so the last step comes too late.
  const posts = walk(view, enemy, fighter.canMove ? volleys * atOnce - 1 : 0);
  const inRange = hitFrom([place], []);
  return { inRange, afterMoving: hitFrom(posts, inRange) };
}

/** A unit's stats, with its level and its effects worked in. */
class Fighter {
  minRange = 1;
  maxRange = 1;
  explodes = false;
  /** @type {Record<string, number>} */
  against = {};

  /** @param {View} view @param {Unit} unit */
  constructor(view, unit) {
    const { catalog } = view;
    const effects = effectsOf(view, unit);
    const base = view.content("bases", unit.base);
    const turret = unit.turret ? view.content("turrets", unit.turret) : null;
    this.unit = unit;
    this.effects = effects;
    this.baseClass = base.class;
    this.speed = speedOf(view, unit);
    this.canMove = !(base.fixed || effects.rooted || effects.stun);
    /** 0 if they never run out, or are not known. */
    this.shots = effects.free_shots ? 0 : unit.shots;
    const knowsShots = !(unit instanceof Entity) || unit === view.me;
    let strength = isWall(view, unit) ? 0 : catalog.ram_strength;
    if (turret && !turret.repairs && (unit.shots || effects.free_shots || !knowsShots)) {
      strength = turret.strength;
      this.minRange = turret.min_range;
      this.maxRange = turret.max_range + (effects.range ?? 0);
      this.explodes = turret.explodes;
      this.against = catalog.matrix[turret.class];
    }
    const boss = unit instanceof Entity && unit.enemy ? catalog.bosses[unit.enemy] : undefined;
    if (boss) strength *= boss.strength_percent / 100;
    this.isSteady = Boolean(boss || effects.steady);
    const percent =
      catalog.level_strength[Math.min(Math.max(1, unit.level), catalog.level_strength.length) - 1];
    this.strength = effects.jammed || effects.stun ? 0 : (strength * percent) / 100;
  }

  /** @param {Fighter} victim */
  damagePerTurn(victim) {
    const edge = this.against[victim.baseClass] ?? 0;
    const percents = [
      this.effects.strength ?? 0,
      this.effects.piercing ? Math.max(0, edge) : edge,
      -(victim.effects.armour ?? 0),
    ];
    const plain = this.strength * (this.isSteady ? 1 : health(this.unit));
    const blow = percents.reduce((damage, percent) => damage * (1 + percent / 100), plain);
    return this.explodes ? blow : (blow * this.speed) / 100;
  }

  /** For how long it fires before the other can answer. @param {Fighter} other */
  freeTurns(other) {
    const gap = this.maxRange - other.maxRange;
    if (gap <= 0 || !this.strength) return 0;
    return other.canMove ? (gap * 100) / other.speed : ENDLESS;
  }

  /**
   * Of two units that weaken with their wounds, the one with more of this outlasts the other.
   * @param {number} damagePerTurn @param {number} hpLeft
   */
  power(damagePerTurn, hpLeft) {
    if (hpLeft <= 0) return 0;
    return this.isSteady ? 2 * damagePerTurn * hpLeft : (damagePerTurn * hpLeft ** 2) / this.unit.hp;
  }
}

/** @param {View} view @param {Entity} unit @param {number} moves */
function walk(view, unit, moves) {
  const [mobility, taken] = [new Mobility(view, unit), occupied(view)];
  const reached = [placeOf(unit)];
  let edge = [placeOf(unit)];
  for (let move = 0; move < moves && edge.length; move++) {
    const open = edge.flatMap((here) =>
      neighbours(here).filter((place) => {
        const there = view.tile(...place);
        return (
          there && !there.safe && !taken.has(keyOf(place)) && mobility.canStep(view.tile(...here), there)
        );
      }),
    );
    edge = distinct(open, reached);
    reached.push(...edge);
  }
  return reached;
}

/** @param {Entity} entity */
function armyOf(entity) {
  return entity.kind === Kind.MECH ? entity.id : entity.kind === Kind.ALLY ? entity.owner : 0n;
}

/** @param {View} view @param {Unit} unit */
function speedOf(view, unit) {
  const percent = view.catalog.speed_percent_per_level * (Math.max(1, unit.level) - 1);
  const speed = view.content("bases", unit.base).speed * (1 + percent / 100);
  return Math.max(1, speed * (1 + (effectsOf(view, unit).speed ?? 0) / 100));
}

/** Without its cargo. @param {View} view @param {{base: string | null, turret: string | null, level: number}} unit */
export function priceOf(view, { base, turret, level }) {
  const parts = view.content("bases", base).price + (turret ? view.content("turrets", turret).price : 0);
  return parts + view.catalog.price_per_level * (level - 1);
}
