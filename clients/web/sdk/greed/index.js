// GREED's client. `connect` joins a world, and a `GreedSession` by itself does no I/O.

import { join } from "../connection.js";
import { GreedSession } from "./session.js";

/** @import { JoinOptions } from "../connection.js" */
/** @import { Login } from "../session.js" */

/**
 * @typedef {import("./view.js").GameEvent} GameEvent
 * @typedef {import("./view.js").Posting} Posting
 * @typedef {import("./view.js").Tile} Tile
 */

export { INVITATION_MARK } from "./actions.js";
export { Entity, health } from "./entity.js";
export {
  closeEnemies,
  enemies,
  gunRange,
  isExposed,
  matchup,
  priceOf,
  threatenedTiles,
  turnMs,
} from "./fights.js";
export { KnownLand } from "./known-land.js";
export { Mobility, occupied, placesInReach, placesToDeploy, raritiesOf, stepTowards } from "./navigation.js";
export * from "./places.js";
export { Prediction } from "./prediction.js";
export { Traveller } from "./traveller.js";
export { View } from "./view.js";
export { EventKind, Intent, Kind, MAX_CHAT_CHARACTERS, Order, Outcome, Rank, REASONS } from "./vocabulary.js";
export { GreedSession };

/** @param {string | URL} address @param {Login & JoinOptions} options */
export function connect(address, options) {
  return join(address, new GreedSession(options), options);
}
