// Has the world keep these with the account: the followed quest, the hints and the map.

import { placeOf, span } from "../sdk/greed/index.js";
import { LESSONS } from "./ui/hints.js";

/** @import { Place } from "../sdk/greed/places.js" */
/** @import { Game } from "./game.js" */

const RETRY_MS = 500;
// Half of the view's reach, so that the map has no gaps along a walk.
const EXPLORE_TILES = 8;
const VILLAGE_STEPS = 48;

export class Memory {
  #game;
  /** @type {Place | null} */
  #exploredAt = null;
  #isWaiting = false;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** The values also come after a reconnection, when the player may have done more since. */
  recall() {
    const game = this.#game;
    const { hints = "", quest = "" } = game.view.remembered;
    for (const lesson of hints.split(" ")) game.learned.add(lesson);
    game.followedQuest ||= quest;
  }

  update() {
    const game = this.#game;
    const { view, session } = game;
    // Were that turn fatal, the server would cancel none that waited behind this command.
    if (this.#isWaiting || !game.isConnected || (game.prediction.unconfirmed && game.scene.foes.length))
      return;
    const hints = LESSONS.filter((each) => game.learned.has(each)).sort();
    const changed = Object.entries({ quest: game.followedQuest, hints: hints.join(" ") }).find(
      ([key, value]) => value !== (view.remembered[key] ?? ""),
    );
    const here = placeOf(view.me);
    if (!this.#exploredAt || span(here, this.#exploredAt) >= EXPLORE_TILES) {
      this.#send(session.explore(), () => {
        this.#exploredAt = here;
        game.markStale("askMap");
      });
    } else if (changed) {
      this.#send(session.remember(...changed));
    } else if (this.#isMapLacking()) {
      game.keepFresh("askMap");
    }
  }

  /** The minimap marks villages too. */
  #isMapLacking() {
    const { view } = this.#game;
    const isNear = view.worldMap?.villages.some(({ place }) => this.#game.stepsTo(place) <= VILLAGE_STEPS);
    return !view.worldMap || (view.tile(view.me.x, view.me.y)?.safe && !isNear);
  }

  /** @param {Promise<number>} command */
  async #send(command, onDone = () => {}) {
    this.#isWaiting = true;
    if (await this.#game.quietly(command)) onDone();
    else await new Promise((wake) => setTimeout(wake, RETRY_MS));
    this.#isWaiting = false;
    this.update();
  }
}
