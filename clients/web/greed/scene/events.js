// Turns the view's events into things to see and hear.

import { EventKind } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { play } from "../art/speaker.js";
import { MAX_GLIDE_TILES } from "../limits.js";
import { delayOf, isUnit } from "./actors.js";
import { SHOT_S } from "./effects.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { GameEvent } from "../../sdk/greed/view.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Point } from "../render/camera.js" */
/** @import { Scene } from "./scene.js" */

const EARSHOT = 14;

/** @param {Scene} scene @param {GameEvent} event @param {number} now */
export function showEvent(scene, { kind, source, target, amount }, now) {
  if (!target) return;
  const { view, effects, blows } = scene;
  const [firesAt, landsAt] = [now + delayOf(source), now + delayOf(source) + SHOT_S];
  // The view has moved on: a destroyed mech is already in a village. Its actor is still here.
  const victim = scene.actors.get(target.id);
  const isFar = victim && Math.hypot(victim.goal[0] - target.x, victim.goal[1] - target.y) > MAX_GLIDE_TILES;
  const at = isFar ? scene.ground(...victim.goal, 0.5) : scene.ground(target.x, target.y, 0.5);
  /** @param {string} text @param {Colour} colour @param {string} name */
  const announce = (text, colour, name, when = now) =>
    effects.schedule(when, () => {
      if (text) effects.caption(text, at, colour);
      effects.scatter(at, [P.WHITE, colour], 8, 0.5);
      sound(scene, name, at);
    });

  if (kind === EventKind.HIT || kind === EventKind.REPAIRED) {
    const shooter = source && isUnit(source) ? source : null;
    if (shooter && shooter !== target) effects.schedule(firesAt, () => fire(scene, shooter, at));
    if (kind === EventKind.REPAIRED) announce("", P.MINT, "power", landsAt);
    else effects.schedule(landsAt, () => strike(scene, target, at));
    if (isUnit(target) && !isFar) {
      const [change, turnS] = [kind === EventKind.HIT ? -amount : amount, view.catalog.turn_ms / 1000];
      blows.add(
        shooter && scene.actorOf(shooter),
        scene.actorOf(target),
        change,
        { arrivedAt: now, landsAt },
        turnS,
      );
    }
  } else if (kind === EventKind.DESTROYED) {
    blows.markFatal(target.id);
    if (victim) victim.leavesAt = landsAt;
    effects.schedule(landsAt, () => {
      effects.explode(at);
      sound(scene, "explosion", at);
    });
  } else if (kind === EventKind.DEPLOYED || kind === EventKind.COLLECTED) {
    if (source) effects.schedule(now, () => effects.toss(scene.ground(source.x, source.y, 0.6), at, P.FROST));
    if (kind === EventKind.DEPLOYED && isUnit(target) && view.entities.has(target.id))
      scene.actorOf(target).size = 0.1;
    announce("", P.FROST, kind === EventKind.DEPLOYED ? "deploy" : "collect");
  } else if (kind === EventKind.PICKED_UP) {
    announce(amount ? `+${amount} ¤` : "", P.GOLD, "coin");
  } else if (kind === EventKind.POWERED) {
    announce(view.catalog.items[amount - 1]?.name ?? "", P.VIOLET, "power");
  } else if (kind === EventKind.LEVELLED) {
    announce(target === view.me ? "" : `Level ${amount}!`, P.GOLD, "level");
  } else if (kind === EventKind.SWITCHED) {
    announce("", P.WHITE, "switch");
  }
}

/** @param {Scene} scene @param {string} name @param {Point} at */
function sound({ camera }, name, [x, y]) {
  play(name, 1 - Math.hypot(x - camera.x, y - camera.y) / EARSHOT);
}

/** @param {Scene} scene @param {Entity} source @param {Point} at */
function fire(scene, source, at) {
  const turretClass = scene.view.catalog.turrets.find(({ key }) => key === source.turret)?.class ?? "";
  const actor = scene.actors.get(source.id);
  /** @type {Point} */
  const start = actor ? [actor.x, actor.y, actor.z + actor.top - 0.2] : scene.ground(source.x, source.y, 0.5);
  if (actor) [actor.aim, actor.recoil] = [actor.angleTo(at[0], at[1]), 0.2];
  scene.effects.shoot(start, at, turretClass);
  sound(scene, turretClass, start);
}

/** @param {Scene} scene @param {Entity} target @param {Point} at */
function strike(scene, target, at) {
  scene.effects.scatter(at, [P.WHITE, P.GOLD, P.ORANGE], 1);
  const actor = scene.actors.get(target.id);
  if (actor) actor.flash = 0.4;
}
