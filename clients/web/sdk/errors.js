// What the SDK throws.

/** The server has sent something that the protocol does not allow. It ends a session as "malformed". */
export class ProtocolError extends Error {}

/** The session is over for good. `code` is one of the protocol's error codes, or of the SDK's own. */
export class Disconnected extends Error {
  name = "Disconnected";

  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The server would not let this name, token or password in. */
export class LoginRefused extends Disconnected {
  name = "LoginRefused";
}

/** This command may or may not have been applied. With "rolled_back" or "cut_off", the session goes on. */
export class OutcomeUnknown extends Disconnected {
  name = "OutcomeUnknown";
}

/** The server received a command and did not carry it out. */
export class Refused extends Error {
  name = "Refused";

  /** @param {number} outcome @param {string} reason */
  constructor(outcome, reason) {
    super(reason);
    this.outcome = outcome;
  }
}

/** The server did not change the account. The session goes on. */
export class AccountRefused extends Error {
  name = "AccountRefused";

  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}
