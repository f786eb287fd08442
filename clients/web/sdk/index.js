// What the sessions of all games share.

/**
 * @typedef {import("./session.js").Login} Login
 * @typedef {import("./connection.js").JoinOptions} JoinOptions
 */

export { makeToken } from "./account.js";
export { Connection, join } from "./connection.js";
export { AccountRefused, Disconnected, LoginRefused, OutcomeUnknown, Refused } from "./errors.js";
export { Session } from "./session.js";
