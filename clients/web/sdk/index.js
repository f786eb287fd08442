// What the sessions of all games share.

export { makeToken } from "./account.js";
export { Connection, join } from "./connection.js";
export { AccountRefused, Disconnected, LoginRefused, OutcomeUnknown, Refused } from "./errors.js";
export { Session } from "./session.js";
