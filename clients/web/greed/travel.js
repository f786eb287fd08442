// Walks the mech to `game.destination`, at the pace of a held key. The SDK finds the way.

import { directionOf, Kind, Traveller } from "../sdk/greed/index.js";
import { P } from "./art/art.js";

/** @import { Destination, Game } from "./game.js" */
/** @import { Frame } from "./render/frame.js" */

const STEPS_SHOWN = 16;

export class Travel {
  #game;
  #traveller;
  /** @type {Destination | null} */
  #underWay = null;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#traveller = new Traveller(game.view, game.scene.land.known);
  }

  update() {
    const [game, traveller] = [this.#game, this.#traveller];
    const { destination, prediction } = game;
    if (destination !== this.#underWay) {
      this.#underWay = destination;
      if (destination) traveller.start(destination.place);
      else traveller.cancel();
    }
    if (!(destination && game.isConnected && prediction.wantsRepeat(game.now))) return;
    const step = traveller.nextStep(prediction.place);
    if (step) {
      if (destination.isGoal) game.learned.add("travelled");
      game.takeTurn(step);
    } else {
      this.#end(destination);
    }
  }

  /** @param {Destination} destination */
  #end(destination) {
    const [game, { stopped }] = [this.#game, this.#traveller];
    game.destination = null;
    game.changed();
    if (stopped === "enemy") {
      game.interrupted = destination;
      game.showError(`an enemy! ${game.howTo("travel", "Travel")} to go on`);
    } else if (stopped === "no_way") {
      game.showError("your mech finds no way there");
    } else if (
      stopped === "arrived" &&
      !game.top &&
      game.entityAt(destination.place)?.kind === Kind.TRIGGER
    ) {
      const direction = directionOf(game.prediction.place, destination.place);
      if (direction) game.takeTurn(direction);
    }
  }

  /** @param {Frame} frame */
  mark(frame) {
    if (!this.#game.destination) return;
    for (const place of this.#traveller.path.slice(0, STEPS_SHOWN))
      frame.markTile("disc", place, P.GOLD, 0.9, 0.3);
  }
}
