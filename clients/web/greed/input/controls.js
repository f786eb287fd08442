// What each control does, whether it comes from a key, a finger or a gamepad, and repeating those that are held.

import { DIRECTIONS, placeOf } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { preferences, setPreferences } from "../preferences.js";
import { isUnit } from "../scene/actors.js";
import { chatPanel } from "../ui/chat.js";
import { mainMenu, PAGES } from "../ui/main-menu.js";
import { zoom } from "../ui/options.js";
import { actOn, chooseSlot, commandMenu, pickUnit, recall } from "../ui/orders.js";
import { stowSpare } from "../ui/slots.js";
import { ARROWS } from "./bindings.js";

/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */
/** @import { PanelLayer } from "../ui/panels.js" */

const [FIRST_REPEAT_S, MENU_REPEAT_S] = [0.22, 0.08];
// Whoever is destroyed is still pressing keys, which must not walk the mech out of the village.
const STUNNED_S = 1;

export class Controls {
  #game;
  #layer;
  /** The controls that repeat, by what holds each. The last one counts. @type {Map<string, string>} */
  #held = new Map();
  /** A held key is let go when this changes: it must not scroll a shop's list. @type {unknown} */
  #heldIn = null;
  #repeatAt = 0;
  #stunnedUntil = 0;

  /** @param {Game} game @param {PanelLayer} layer */
  constructor(game, layer) {
    this.#game = game;
    this.#layer = layer;
  }

  get isHolding() {
    return this.#held.size > 0;
  }

  get #mayTakeTurns() {
    return this.#game.isConnected && this.#game.now >= this.#stunnedUntil;
  }

  get #turnsWithMech() {
    return preferences.turnsWithMech && preferences.isSlanted;
  }

  stun() {
    this.#stunnedUntil = this.#game.now + STUNNED_S;
    this.release();
  }

  /** Press a control, and repeat it until it is released. @param {string} source @param {string} control */
  hold(source, control, firstRepeatS = FIRST_REPEAT_S) {
    this.press(control);
    this.#held.delete(source);
    if (![...ARROWS, "wait"].includes(control)) return;
    this.#held.set(source, control);
    [this.#heldIn, this.#repeatAt] = [this.#game.top, this.#game.now + firstRepeatS];
  }

  /** Without a source, all. @param {string} [source] */
  release(source) {
    if (source === undefined) this.#held.clear();
    else this.#held.delete(source);
  }

  update() {
    const game = this.#game;
    if (game.top !== this.#heldIn) this.release();
    const control = [...this.#held.values()].at(-1);
    if (!control || game.now < this.#repeatAt || !(game.top || game.prediction.wantsRepeat(game.now))) return;
    // Otherwise the mech would walk in a circle.
    this.press(!game.top && this.#turnsWithMech && ["left", "right"].includes(control) ? "up" : control);
    this.#repeatAt = game.now + (game.top ? MENU_REPEAT_S : 0);
  }

  /** @param {string} control */
  press(control) {
    const game = this.#game;
    const { top } = game;
    if (control === "view") {
      setPreferences({ isSlanted: !preferences.isSlanted });
    } else if (control === "turn_left" || control === "turn_right") {
      if (preferences.isSlanted) game.scene.camera.quarterTurns += control === "turn_right" ? 1 : -1;
      else game.showError("only the slanted view turns");
    } else if (control === "zoom_in" || control === "zoom_out") {
      if (!top?.press?.(control)) zoom(control === "zoom_in" ? 1 : -1);
    } else if (control === "mute") {
      setPreferences({ sound: !preferences.sound });
      game.logLine(`Sound is ${preferences.sound ? "on" : "off"}.`, P.SILVER);
    } else if (top && !top.givesWayTo?.(control)) {
      if (!top.press?.(control)) this.#layer.press(control);
    } else {
      game.close();
      game.cursor = null;
      this.#pressInWorld(control);
    }
    game.changed();
  }

  /** @param {string} control */
  #pressInWorld(control) {
    const game = this.#game;
    const { camera } = game.scene;
    if (game.destination && control !== "chat" && !(control in PAGES)) {
      game.destination = null;
      if (control === "back" || control === "travel") return;
    }
    if ([...ARROWS, "wait", "travel"].includes(control) && !this.#mayTakeTurns) return;
    if (ARROWS.includes(control)) {
      const direction = (ARROWS.indexOf(control) + camera.up) % 4;
      game.takeTurn(DIRECTIONS[direction]);
      if (this.#turnsWithMech && ["left", "right"].includes(control)) camera.quarterTurns = direction;
    } else if (control.startsWith("slot_")) {
      chooseSlot(game, Number(control.slice("slot_".length)));
    } else if (control === "back" || control in PAGES) {
      game.learned.add("menu");
      game.open(mainMenu(game, control === "back" ? "inventory" : control));
    } else {
      /** @type {Record<string, () => void>} */
      const acts = {
        wait: () => game.takeTurn(null),
        confirm: () => game.open(commandMenu(game)),
        orders: () => pickUnit(game),
        stow: () => stowSpare(game),
        recall: () => recall(game),
        travel: () => game.travelOn(),
        chat: () => game.open(chatPanel(game)),
      };
      acts[control]?.();
    }
  }

  /** The tile that a pixel of the land stands for. @param {number} x @param {number} y */
  tileUnder(x, y) {
    const game = this.#game;
    return game.scene.tileUnder(x, y, (place) => {
      const standing = game.entityAt(place);
      if (!standing || (game.top && !game.top.takesMech && standing === game.view.me)) return false;
      return isUnit(standing) || (!game.top && standing.trigger !== null);
    });
  }

  /** A click or a tap on the land. @param {Place} place */
  click(place) {
    const game = this.#game;
    if (game.top) {
      game.top.click?.(place);
    } else if (this.#mayTakeTurns) {
      game.destination = null;
      // The mech is shown where it is expected to be, which the view may not say yet.
      actOn(game, game.stepsTo(place) ? place : placeOf(game.view.me));
    }
    game.changed();
  }
}
