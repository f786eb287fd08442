// The garrison that the player is arranging, and picking a tile for one of its units.

import { distinct, isSame, Kind, Mobility, occupied, placeOf, priceOf, ring } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { play } from "../art/speaker.js";
import { nearestTo, tilePicker } from "./tile-picker.js";
import { nameOf, stacked } from "./wording.js";

/** @import { Holding, Management, Thing } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */
/** @import { Frame } from "../render/frame.js" */

/** @param {Holding} holding */
function publicState(holding) {
  return JSON.stringify({ ...holding, flag: 0, now_s: 0, is_bumped: false, management: null });
}

export class Garrison {
  /** @param {Game} game @param {Holding} holding @param {Management} management */
  constructor(game, holding, management) {
    this.game = game;
    this.holding = holding;
    this.management = management;
  }

  get isManaged() {
    return (
      ["own", "friendly"].includes(this.holding.stance) && this.game.view.entities.has(this.holding.flag)
    );
  }

  /** Of the rectangle round the flag and its tiles. */
  get bounds() {
    const [columns, rows] = [0, 1].map((axis) =>
      [this.holding.place, ...this.management.tiles].map((place) => place[axis]),
    );
    return {
      left: Math.min(...columns),
      top: Math.min(...rows),
      right: Math.max(...columns),
      bottom: Math.max(...rows),
    };
  }

  /** The carried units, in stacks of those that are alike, the dearest first. */
  get recruits() {
    const units = this.game.carried
      .filter(({ base }) => base)
      .sort((one, other) => Number(one.id - other.id));
    return stacked(units, { bySlot: false }).sort(
      ([one], [other]) => this.worthOf(other) - this.worthOf(one),
    );
  }

  /**
   * Only the answer to one's own command has the management, so another's change is asked for.
   * @param {Holding} latest
   */
  takeIn(latest) {
    const hasChanged = publicState(latest) !== publicState(this.holding);
    this.holding = latest;
    if (latest.management) this.management = latest.management;
    else if (this.isManaged && hasChanged) this.game.quietly(this.game.session.askHolding(latest.flag));
  }

  /** Those where the unit could be posted, or any unit. @param {Thing} [unit] */
  freeTiles(unit) {
    const { view } = this.game;
    const standing = [...occupied(view).values()].filter(({ kind }) => kind !== Kind.HOSTILE).map(placeOf);
    const posts = this.management.garrison.flatMap(({ post }) => (post ? [post] : []));
    const surfaces = unit && new Mobility(view, unit).surfaces;
    return distinct(this.management.tiles, [...standing, ...posts]).filter((place) => {
      const tile = view.tile(...place);
      return !surfaces || !tile || surfaces.includes(tile.surface);
    });
  }

  /** Walls and mines cannot. @param {Thing} unit */
  canReserve(unit) {
    return unit.turret !== null && !this.game.view.content("turrets", unit.turret).explodes;
  }

  /** What it would take of the budget. @param {Thing} unit */
  worthOf(unit) {
    return priceOf(this.game.view, { ...unit, level: Math.min(unit.level, this.management.max_level) });
  }

  /** With no place, in the reserve. @param {Thing} unit @param {Place | null} place */
  post(unit, place) {
    const { flag } = this.holding;
    return this.game.send(
      (session) => (place ? session.station(flag, unit, ...place) : session.reserve(flag, unit)),
      "stationed",
    );
  }

  /** @param {Frame} frame @param {Thing} unit @param {Place} post */
  markRange(frame, unit, post) {
    if (!unit.turret) return;
    const { min_range, max_range } = this.game.view.content("turrets", unit.turret);
    frame.outline(ring(post, Math.max(1, min_range), max_range), P.ORANGE, "square", 0.45);
  }
}

/**
 * It stays open while more such units are carried, so that a row of walls takes a tap each.
 * @param {Garrison} garrison @param {Thing} unit @param {Place | null} start
 */
export function postPicker(garrison, unit, start) {
  const { game, holding } = garrison;
  const waiting = garrison.recruits.find((stack) => stack.some(({ id }) => id === unit.id)) ?? [unit];
  let unanswered = 0;
  /** @param {Place | null} place */
  async function post(place) {
    const next = waiting.shift();
    if (!next) return;
    unanswered += 1;
    if (await garrison.post(next, snap(place))) play("deploy", 0.6);
    else waiting.unshift(next);
    unanswered -= 1;
    game.changed();
  }
  /** A finger is wider than a tile. @param {Place | null} place */
  const snap = (place) => (place && game.isTouch && nearestTo(garrison.freeTiles(unit), place)) || place;
  const first = start ?? nearestTo(garrison.freeTiles(unit), holding.place) ?? holding.place;
  const panel = tilePicker(game, `Post the ${nameOf(game.view, unit)}`, first, post, {
    verb: "Post",
    staysOpen: true,
    instead: garrison.canReserve(unit) ? { label: "Reserve", act: () => post(null) } : undefined,
    moved(_, [x, y]) {
      const { left, top, right, bottom } = garrison.bounds;
      return [Math.max(left, Math.min(right, x)), Math.max(top, Math.min(bottom, y))];
    },
  });
  panel.aside = () => waiting.length > 1 && `${waiting.length} left`;
  panel.isOpen = () => waiting.length + unanswered > 0;
  panel.mark = (frame) => {
    const free = garrison.freeTiles(unit);
    for (const place of free) frame.markTile("square", place, P.SKY, 0.4);
    if (game.cursor && free.some((place) => isSame(place, game.cursor)))
      garrison.markRange(frame, unit, game.cursor);
  };
  return panel;
}
