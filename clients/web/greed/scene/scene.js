// Follows the view from frame to frame.

import { enemies, gunRange, isSame, Kind, placeOf, steps, turnMs } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { MAX_GLIDE_TILES } from "../limits.js";
import { Camera } from "../render/camera.js";
import { Frame } from "../render/frame.js";
import { Actor, isUnit } from "./actors.js";
import { Blows } from "./blows.js";
import { Effects } from "./effects.js";
import { showFixture } from "./fixtures.js";
import { Land } from "./land.js";
import { combatants, coveredTiles } from "./threats.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Point } from "../render/camera.js" */

export class Scene {
  camera = new Camera();
  effects = new Effects();
  blows = new Blows();
  /** @type {Map<bigint, Actor>} */
  actors = new Map();
  /** The triggers and the loot. @type {Entity[]} */
  fixtures = [];
  /** @type {Entity[]} */
  mechs = [];
  /** The nearest first. @type {Entity[]} */
  foes = [];
  /** Those in a fight with the player. @type {Entity[]} */
  fight = [];
  /** How often it has taken the view in. */
  looks = 0;
  frame = new Frame((x, y) => this.ground(x, y));
  /** @type {Place[]} */
  #covered = [];

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.land = new Land(view);
  }

  get me() {
    return this.actorOf(this.view.me);
  }

  /** @param {number} x @param {number} y @returns {Point} */
  ground(x, y, lift = 0) {
    return [x, y, this.land.level(Math.round(x), Math.round(y)) * this.camera.levelHeight + lift];
  }

  /** @param {Entity} entity */
  actorOf(entity) {
    let actor = this.actors.get(entity.id);
    if (!actor) {
      actor = new Actor(entity, this.ground(entity.x, entity.y)[2]);
      actor.sync(this.view, this.view.content("bases", this.view.me.base).speed);
      this.actors.set(entity.id, actor);
    }
    actor.entity = entity;
    return actor;
  }

  /** Take in what the view says. @param {number} now @param {Place} myPlace where the mech is expected to be */
  look(now, myPlace) {
    const { view } = this;
    const all = [...view.entities.values()];
    const mySpeed = view.content("bases", view.me.base).speed;
    this.looks += 1;
    this.land.look();
    this.fixtures = all.filter((each) => !isUnit(each));
    this.mechs = all.filter(({ kind }) => kind === Kind.MECH);
    this.land.villages.learn(this.fixtures);
    for (const entity of all.filter(isUnit)) {
      const [actor, isMe] = [this.actorOf(entity), entity === view.me];
      const goal = isMe ? myPlace : placeOf(entity);
      if (!isSame(goal, actor.goal)) {
        if (isMe && steps(goal, actor.goal) > MAX_GLIDE_TILES) this.blows = new Blows();
        actor.headFor(goal, now, (isMe ? turnMs(view, actor.goal) : view.catalog.turn_ms) / 1000);
      }
      actor.ground = this.ground(...goal)[2];
      actor.sync(view, mySpeed);
    }
    for (const [id, { leavesAt }] of this.actors) {
      if (!view.entities.has(id) && leavesAt <= now) this.actors.delete(id);
    }
    this.foes = enemies(view);
    const guns = this.foes.map((unit) => {
      const [near, far] = gunRange(view, unit);
      return { unit, near, far };
    });
    this.fight = combatants(view, guns);
    this.#covered = coveredTiles(view, guns);
  }

  /**
   * Returns whether another frame would differ.
   * @param {number} now @param {number} seconds @param {Place} heading
   * @param {Place[]} framed what a panel wants on the screen
   */
  animate(now, seconds, heading, framed) {
    const { camera, me } = this;
    const closing = 1 - Math.exp(-18 * seconds);
    let isBusy = false;
    this.land.build();
    this.effects.update(now);
    for (const [id, actor] of this.actors) {
      if (actor.leavesAt && actor.leavesAt <= now && !this.view.entities.has(id)) this.actors.delete(id);
      else if (actor.isOnScreen || actor === me) isBusy = actor.animate(now, seconds, closing) || isBusy;
      else actor.settle();
    }
    const shown = framed.length || camera.isZoomedIn ? framed : this.fight.map(placeOf);
    camera.follow(
      [me.x, me.y, me.z],
      heading,
      seconds,
      shown.map((place) => this.ground(...place)),
    );
    this.frame.time += seconds;
    return isBusy || camera.isMoving || this.effects.isBusy || this.land.isBuilding;
  }

  fillFrame() {
    const { frame, camera, view, me } = this;
    frame.sight = [me.x, me.y, view.catalog.view_radius];
    frame.solids.begin(camera);
    frame.marks.begin(camera);
    this.land.show(frame, camera);
    frame.outline(this.#covered, P.HOSTILE, "dot", 0.5);
    for (const actor of this.actors.values()) {
      actor.isOnScreen = camera.sees(actor.x, actor.y, actor.z);
      if (actor.isOnScreen) actor.show(frame, camera.grid);
    }
    for (const entity of this.fixtures) {
      if (camera.sees(...this.ground(entity.x, entity.y), 2.5))
        showFixture(frame, view, entity, (camera.up * Math.PI) / 2);
    }
    this.effects.show(frame);
    return frame;
  }

  /**
   * A unit's body counts as its tile, though it hides the one behind.
   * @param {number} x @param {number} y @param {(place: Place) => boolean} hasBody
   */
  tileUnder(x, y, hasBody) {
    const [raised, flat] = [0.5, 0].map((lift) =>
      this.camera.tileAt(x, y, (east, south) => this.land.level(east, south), lift),
    );
    return hasBody(raised) ? raised : flat;
  }
}
