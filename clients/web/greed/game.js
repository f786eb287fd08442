// One session: the state that the panels share, and the way that they act.

import { sentence } from "../common/ui/text.js";
import { isSame, Kind, Outcome, Prediction, placeOf, steps } from "../sdk/greed/index.js";
import { Disconnected, Refused } from "../sdk/index.js";
import { P } from "./art/art.js";
import { play } from "./art/speaker.js";
import { keyName } from "./input/bindings.js";
import { MAX_LOG_LINES } from "./limits.js";
import { Banners } from "./scene/banners.js";
import { Scene } from "./scene/scene.js";

/** @import { ClanInvitation, Thing, Voice } from "../sdk/greed/notices.js" */
/** @import { Direction, Place } from "../sdk/greed/places.js" */
/** @import { GreedSession } from "../sdk/greed/session.js" */
/** @import { Colour } from "./art/art.js" */
/** @import { Panel } from "./ui/panels.js" */

/**
 * @typedef {{text: string, colour: Colour, at: number}} Line
 * @typedef {{name: string, place: Place, isGoal?: boolean}} Destination
 * @typedef {"askMap" | "askSeason" | "askClan" | "askOnline" | "askLeaderboard"} Question
 */

const INSPECT_GAP_S = 0.3;
const [FRESH_S, RETRY_S] = [10, 1];

export class Game {
  banners = new Banners();
  /** The last takes the input. @type {Panel[]} */
  panels = [];
  /** @type {(Line & {number: number})[]} */
  log = [];
  /** The log's clock. It stops while a panel hides the log. */
  logClock = 0;
  /** @type {Line | null} */
  toast = null;
  /** By the speaker's name. @type {Map<string, Line>} */
  speech = new Map();
  /** What a boss said last. @type {(Voice & {at: number}) | null} */
  voice = null;
  /**
   * The message of the day, from when it was first shown by the log's clock.
   * @type {{text: string, at: number} | null}
   */
  motd = null;
  /** A line of chat that was refused, kept for the next try. */
  draft = "";
  /** @type {string[]} */
  invitations = [];
  /** @type {ClanInvitation[]} */
  clanInvitations = [];
  /** @type {Place | null} */
  cursor = null;
  /** The slot that is being inspected. @type {Thing | null} */
  heldSlot = null;
  /** The key of the row that has the focus. */
  focusedRow = "";
  /** Where the mech is travelling to. @type {Destination | null} */
  destination = null;
  /** Where it was going when an enemy appeared. @type {Destination | null} */
  interrupted = null;
  followedQuest = "";
  /** What the player has done so far, for the hints. @type {Set<string>} */
  learned = new Set();
  /** Whether the player last used a finger. */
  isTouch = matchMedia("(pointer: coarse)").matches;
  turnEndedAt = 0;
  /** When the world closes, while it counts down to that. */
  closesAt = Number.POSITIVE_INFINITY;
  /** The server's clock less ours, in seconds. */
  clockOffset = 0;
  /** @type {Map<Question, number>} */
  #staleAt = new Map();
  #commandsDone = 0;
  #inspected = { key: "", at: 0, isAwaited: false };

  /** @param {GreedSession} session @param {() => void} changed has the screen drawn again */
  constructor(session, changed) {
    this.session = session;
    this.view = session.view;
    this.scene = new Scene(session.view);
    this.prediction = new Prediction(session.view);
    this.changed = changed;
  }

  get now() {
    return performance.now() / 1000;
  }

  get worldTime() {
    return Date.now() / 1000 + this.clockOffset;
  }

  get top() {
    return this.panels.at(-1);
  }

  /** The quest step that the pointer follows. */
  get task() {
    const tasks = this.view.quests.tasks.toSorted(
      (one, other) => Number(other.taken) - Number(one.taken) || one.level - other.level,
    );
    return tasks.find(({ quest }) => quest === this.followedQuest) ?? tasks.at(0);
  }

  get carried() {
    return [...this.view.slots, ...this.view.inventory];
  }

  /** The player's deployed units that are in view. */
  get allies() {
    return [...this.view.entities.values()].filter(
      (each) => each.kind === Kind.ALLY && this.view.isMine(each),
    );
  }

  /**
   * Where `travelOn` leads: on to the place that the player chose, or else to the goal.
   * @returns {Destination | null}
   */
  get nextDestination() {
    if (this.interrupted && !this.interrupted.isGoal) return this.interrupted;
    return this.task?.goal ? { name: "the goal", place: this.task.goal, isGoal: true } : null;
  }

  /**
   * How to tell the player to use a control: by its key, or by its button.
   * @param {string} control @param {string} button
   */
  howTo(control, button) {
    return this.isTouch ? `Tap ${button}` : `Press ${keyName(control)}`;
  }

  /** @param {Place | null} place */
  entityAt(place) {
    const here = [...this.view.entities.values()].filter((each) => isSame(placeOf(each), place));
    return here.find(({ kind }) => kind !== Kind.LOOT) ?? here.at(0);
  }

  /** @param {Place} place */
  stepsTo(place) {
    return steps(place, this.prediction.place);
  }

  /** @param {Panel} panel */
  open(panel) {
    this.panels.push(panel);
    this.changed();
  }

  /** With whatever was opened from it. Without a panel, all. */
  close(panel = this.panels[0]) {
    if (!this.panels.includes(panel)) return;
    for (const closed of this.panels.splice(this.panels.indexOf(panel))) closed.onClose?.();
    this.cursor = null;
    this.changed();
  }

  /** @param {string} text @param {Colour} colour */
  logLine(text, colour = P.GOLD) {
    const number = (this.log.at(-1)?.number ?? 0) + 1;
    this.log = [...this.log.slice(1 - MAX_LOG_LINES), { text, colour, at: this.logClock, number }];
    this.changed();
  }

  /** @param {string} text */
  showError(text) {
    this.toast = { text: sentence(text), colour: P.ORANGE, at: this.now };
    play("refused", 0.7);
    this.changed();
  }

  /**
   * Call one of the session's actions, and show the reason if it is refused. Resolves with whether it was done.
   * @param {(session: GreedSession) => Promise<number>} action @param {string} [lesson] what the hints may then skip
   */
  async send(action, lesson) {
    try {
      const outcome = await action(this.session);
      this.learned.add(
        lesson ??
          Object.entries(Outcome)
            .find(([, value]) => value === outcome)?.[0]
            .toLowerCase() ??
          "",
      );
      return true;
    } catch (error) {
      if (!(error instanceof Refused || error instanceof Disconnected || error instanceof RangeError))
        throw error;
      this.showError(error.message);
      return false;
    } finally {
      this.#commandsDone += 1;
      this.changed();
    }
  }

  /** For what the player did not ask for. @param {Promise<number>} command */
  quietly(command) {
    return command.then(
      () => true,
      () => false,
    );
  }

  /** Call it whenever the answer is shown. @param {Question} question */
  async keepFresh(question) {
    if (!this.session.isAttached || this.now < (this.#staleAt.get(question) ?? 0)) return;
    this.#staleAt.set(question, this.now + FRESH_S);
    if (!(await this.quietly(this.session[question]()))) this.#staleAt.set(question, this.now + RETRY_S);
  }

  /** @param {Question} question */
  markStale(question) {
    this.#staleAt.delete(question);
  }

  /** @param {string} quest */
  follow(quest) {
    [this.followedQuest, this.interrupted] = [quest, null];
  }

  /** @param {Destination} destination */
  travelTo(destination) {
    this.close();
    [this.destination, this.interrupted, this.toast] = [destination, null, null];
    this.changed();
  }

  travelOn() {
    if (this.nextDestination) this.travelTo(this.nextDestination);
    else this.showError("you have no goal. Choose a place on the map");
  }

  /** Not while disconnected, since turns that were saved up unseen would be taken blind. */
  get isConnected() {
    return this.session.isAttached && this.session.pause === null;
  }

  /** @param {Direction | null} direction */
  async takeTurn(direction) {
    const { prediction, scene } = this;
    if (!prediction.hasRoom || !this.isConnected) return;
    if (prediction.predict(direction, this.now)) {
      play("step", 0.35);
    } else if (direction) {
      const { me } = scene;
      me.yaw = me.facing = me.angleTo(me.x + prediction.heading[0], me.y + prediction.heading[1]);
      me.lunge = 0.3;
    }
    this.changed();
    await this.send((session) => (direction ? session.move(direction) : session.wait()));
    prediction.reconcile();
    this.turnEndedAt = this.now;
    this.changed();
  }

  /**
   * The latest about a unit. Asks again when it may be stale, but never ahead of the player's turns.
   * @param {bigint} unit
   */
  inspection(unit) {
    const [key, last] = [`${unit} ${this.#commandsDone}`, this.#inspected];
    const isIdle = !last.isAwaited && !this.prediction.unconfirmed && this.isConnected;
    if (isIdle && key !== last.key && this.now - last.at >= INSPECT_GAP_S) {
      const asked = { key, at: this.now, isAwaited: true };
      this.#inspected = asked;
      // It may have left the view meanwhile.
      this.quietly(this.session.inspect(unit)).then(() => Object.assign(asked, { isAwaited: false }));
    }
    return this.view.inspection?.thing.id === unit ? this.view.inspection : null;
  }
}
