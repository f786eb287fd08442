// All that a player can do. Each resolves with its outcome once it is saved and the view shows it.

import { varint } from "../bytes.js";
import { Session } from "../session.js";
import { MAX_NAME_CHARACTERS } from "../vocabulary.js";
import { DIRECTIONS, packPlace } from "./places.js";
import { MAX_CHAT_CHARACTERS, Order, Rank, Verb } from "./vocabulary.js";

/** @import { Notice } from "./notices.js" */
/** @import { Direction } from "./places.js" */
/** @import { GameEvent } from "./view.js" */

/** @typedef {{id: bigint} | bigint} Ref an entity or a thing, or its id */

/** What comes before the code in an invitation's link. */
export const INVITATION_MARK = "#invite=";

const encoder = new TextEncoder();

/** @param {number | bigint} value */
function whole(value, limit = 2 ** 64) {
  if ((typeof value === "bigint" || Number.isSafeInteger(value)) && value >= 0 && value < limit) return value;
  throw new RangeError(`${value} is not a whole number in range`);
}

/** @param {Ref} ref */
function idOf(ref) {
  return typeof ref === "object" ? ref.id : ref;
}

/** @param {number} x @param {number} y */
function placeNumber(x, y) {
  return packPlace([Number(whole(x, 2 ** 16)), Number(whole(y, 2 ** 16))]);
}

/** @param {Direction} direction */
function directionNumber(direction) {
  if (DIRECTIONS.includes(direction)) return DIRECTIONS.indexOf(direction);
  throw new RangeError(`a direction is north, east, south or west, not ${direction}`);
}

/** @param {string} text */
function line(text, most = MAX_CHAT_CHARACTERS) {
  const { length } = [...text];
  if (length > most) throw new RangeError(`this text has ${length} characters, and may have ${most}`);
  return text;
}

/** @param {string} name */
function shortLine(name) {
  return line(name, MAX_NAME_CHARACTERS);
}

/** @param {string} name @param {string} text */
function addressed(name, text) {
  return `${shortLine(name)}\n${line(text)}`;
}

/** @extends {Session<{event: GameEvent, notice: Notice}>} */
export class Actions extends Session {
  /** @param {number} verb @param {(number | bigint)[]} numbers */
  #send(verb, numbers = [], text = "") {
    return this.submit(verb, [...numbers.flatMap((each) => varint(whole(each))), ...encoder.encode(text)]);
  }

  // Turns. Nothing else makes time pass.

  /** Step; or attack, collect or bump what is in the way. @param {Direction} direction */
  move(direction) {
    return this.#send(Verb.MOVE, [directionNumber(direction)]);
  }

  wait() {
    return this.#send(Verb.WAIT);
  }

  // Slots

  /**
   * Put a unit or an item on a tile. An item that lands on a unit is applied to it.
   * @param {Ref} thing @param {number} x @param {number} y
   */
  deploy(thing, x, y) {
    return this.#send(Verb.DEPLOY, [idOf(thing), x, y]);
  }

  /** @param {Ref} item */
  use(item) {
    return this.#send(Verb.USE, [idOf(item)]);
  }

  /** @param {Ref} item @param {Ref} unit */
  give(item, unit) {
    return this.#send(Verb.GIVE, [idOf(item), idOf(unit)]);
  }

  /** Even if it cancels a powerup that would last longer. @param {Ref} item @param {Ref} unit */
  giveAnyway(item, unit) {
    return this.#send(Verb.GIVE_ANYWAY, [idOf(item), idOf(unit)]);
  }

  /** @param {Ref} thing */
  stow(thing) {
    return this.#send(Verb.STOW, [idOf(thing)]);
  }

  // The army

  /** @param {Ref | null} enemy */
  target(enemy) {
    return this.#send(Verb.TARGET, [enemy === null ? 0 : idOf(enemy)]);
  }

  /** @param {Ref} unit @param {Ref} enemy */
  orderAttack(unit, enemy) {
    return this.#send(Verb.ORDER, [idOf(unit), Order.ATTACK, idOf(enemy)]);
  }

  /** @param {Ref} unit @param {Direction} direction */
  orderStep(unit, direction) {
    return this.#send(Verb.ORDER, [idOf(unit), Order.STEP, directionNumber(direction)]);
  }

  /** @param {Ref} unit @param {number} x @param {number} y */
  orderGo(unit, x, y) {
    return this.#send(Verb.ORDER, [idOf(unit), Order.GO, placeNumber(x, y)]);
  }

  /** @param {Ref} unit */
  orderHold(unit) {
    return this.#send(Verb.ORDER, [idOf(unit), Order.HOLD, 0]);
  }

  /** @param {Ref} unit */
  disband(unit) {
    return this.#send(Verb.DISBAND, [idOf(unit)]);
  }

  recall() {
    return this.#send(Verb.RECALL);
  }

  giveUp() {
    return this.#send(Verb.GIVE_UP);
  }

  /** @param {Ref} unit */
  inspect(unit) {
    return this.#send(Verb.INSPECT, [idOf(unit)]);
  }

  // The workshop

  /** @param {Ref} kept @param {Ref} absorbed */
  merge(kept, absorbed) {
    return this.#send(Verb.MERGE, [idOf(kept), idOf(absorbed)]);
  }

  /** @param {Ref} first @param {Ref} second */
  swapTurrets(first, second) {
    return this.#send(Verb.SWAP_TURRETS, [idOf(first), idOf(second)]);
  }

  /** @param {Ref} source @param {Ref} receiver @param {number} shots */
  moveShots(source, receiver, shots) {
    return this.#send(Verb.MOVE_SHOTS, [idOf(source), idOf(receiver), shots]);
  }

  /** With the mech as the carrier, it unloads. @param {Ref} thing @param {Ref} carrier */
  load(thing, carrier) {
    return this.#send(Verb.LOAD, [idOf(thing), idOf(carrier)]);
  }

  // People, shops and trade

  /** @param {number} choice */
  answer(choice) {
    return this.#send(Verb.ANSWER, [choice]);
  }

  /** @param {Ref} shop @param {Ref} thing */
  buy(shop, thing) {
    return this.#send(Verb.BUY, [idOf(shop), idOf(thing)]);
  }

  /** @param {Ref} shop @param {Ref} thing */
  sell(shop, thing) {
    return this.#send(Verb.SELL, [idOf(shop), idOf(thing)]);
  }

  /** @param {Ref} mech */
  trade(mech) {
    return this.#send(Verb.TRADE, [idOf(mech)]);
  }

  /** @param {Ref} thing */
  offer(thing) {
    return this.#send(Verb.OFFER, [idOf(thing), 1]);
  }

  /** @param {Ref} thing */
  withdraw(thing) {
    return this.#send(Verb.OFFER, [idOf(thing), 0]);
  }

  /** @param {number} credits */
  offerCredits(credits) {
    return this.#send(Verb.OFFER_CREDITS, [credits]);
  }

  /** @param {number} revision */
  confirmTrade(revision) {
    return this.#send(Verb.CONFIRM_TRADE, [revision]);
  }

  cancelTrade() {
    return this.#send(Verb.CANCEL_TRADE);
  }

  // Other players. What needs other shards is answered later, by a notice.

  /** @param {string} text */
  say(text) {
    return this.#send(Verb.SAY, [], line(text));
  }

  /** @param {string} text */
  tellParty(text) {
    return this.#send(Verb.TELL_PARTY, [], line(text));
  }

  /** @param {string} text */
  tellClan(text) {
    return this.#send(Verb.TELL_CLAN, [], line(text));
  }

  /** @param {string} text */
  tellWorld(text) {
    return this.#send(Verb.TELL_WORLD, [], line(text));
  }

  /** @param {string} name @param {string} text */
  whisper(name, text) {
    return this.#send(Verb.WHISPER, [], addressed(name, text));
  }

  /** @param {string} name */
  ignore(name) {
    return this.#send(Verb.IGNORE, [1], shortLine(name));
  }

  /** @param {string} name */
  unignore(name) {
    return this.#send(Verb.IGNORE, [0], shortLine(name));
  }

  /** @param {string} name @param {string} reason */
  report(name, reason) {
    return this.#send(Verb.REPORT, [], addressed(name, reason));
  }

  /** @param {string} name */
  invite(name) {
    return this.#send(Verb.INVITE, [], shortLine(name));
  }

  /** @param {string} name */
  joinParty(name) {
    return this.#send(Verb.JOIN_PARTY, [], shortLine(name));
  }

  leaveParty() {
    return this.#send(Verb.LEAVE_PARTY);
  }

  /** @param {string} name */
  removeFromParty(name) {
    return this.#send(Verb.REMOVE_FROM_PARTY, [], shortLine(name));
  }

  makeInvitation() {
    return this.#send(Verb.MAKE_INVITATION);
  }

  /** It may be a whole link. @param {string} code */
  acceptInvitation(code) {
    return this.#send(Verb.ACCEPT_INVITATION, [], line(code.split(INVITATION_MARK).at(-1) ?? ""));
  }

  askOnline() {
    return this.#send(Verb.WHO);
  }

  askLeaderboard() {
    return this.#send(Verb.LEADERBOARD);
  }

  // Clans

  /** The colour is 0xRRGGBB. @param {string} name @param {string} tag @param {number} colour */
  foundClan(name, tag, colour) {
    return this.#send(Verb.FOUND_CLAN, [whole(colour, 2 ** 24)], addressed(name, tag));
  }

  /** @param {string} name */
  inviteToClan(name) {
    return this.#send(Verb.INVITE_TO_CLAN, [], shortLine(name));
  }

  /** @param {string} name */
  joinClan(name) {
    return this.#send(Verb.JOIN_CLAN, [], shortLine(name));
  }

  leaveClan() {
    return this.#send(Verb.LEAVE_CLAN);
  }

  /** @param {string} name */
  removeFromClan(name) {
    return this.#send(Verb.REMOVE_FROM_CLAN, [], shortLine(name));
  }

  /** @param {string} name @param {number} rank */
  setRank(name, rank) {
    return this.#send(Verb.SET_RANK, [whole(rank, Rank.LEADER + 1)], shortLine(name));
  }

  askClan() {
    return this.#send(Verb.CLAN);
  }

  // Holdings

  /** @param {Ref} flag */
  askHolding(flag) {
    return this.#send(Verb.HOLDING, [idOf(flag)]);
  }

  /** @param {Ref} flag @param {Ref} unit @param {number} x @param {number} y */
  station(flag, unit, x, y) {
    return this.#send(Verb.STATION, [idOf(flag), idOf(unit), placeNumber(x, y)]);
  }

  /** @param {Ref} flag @param {Ref} unit */
  reserve(flag, unit) {
    return this.#send(Verb.STATION, [idOf(flag), idOf(unit), 0]);
  }

  /** @param {Ref} flag @param {Ref} unit */
  relieve(flag, unit) {
    return this.#send(Verb.RELIEVE, [idOf(flag), idOf(unit)]);
  }

  /** @param {Ref} flag */
  collectStore(flag) {
    return this.#send(Verb.COLLECT_STORE, [idOf(flag)]);
  }

  /** @param {Ref} flag @param {string} improvement */
  improve(flag, improvement) {
    return this.#send(Verb.IMPROVE, [idOf(flag)], line(improvement));
  }

  /** @param {Ref} flag @param {number} days */
  payUpkeep(flag, days = 1) {
    return this.#send(Verb.PAY_UPKEEP, [idOf(flag), days]);
  }

  /** @param {number} x @param {number} y */
  abandon(x, y) {
    return this.#send(Verb.ABANDON, [x, y]);
  }

  readReports() {
    return this.#send(Verb.READ_REPORTS);
  }

  // The world

  askMap() {
    return this.#send(Verb.WORLD_MAP);
  }

  explore() {
    return this.#send(Verb.EXPLORE);
  }

  askSeason() {
    return this.#send(Verb.SEASON);
  }

  /** @param {string} key @param {string} value */
  remember(key, value) {
    return this.#send(Verb.REMEMBER, [], addressed(key, value));
  }
}
