// Written by `python -m clients.web.export.vocabulary`. Do not edit.

export const ClientFrame = {
  "HELLO": 1,
  "COMMAND": 2,
  "KEEPALIVE": 3,
  "BYE": 4,
  "ACCOUNT": 5,
};
export const ServerFrame = {
  "WELCOME": 1,
  "VIEW": 2,
  "KEEPALIVE": 3,
  "BYE": 4,
  "SNAPSHOT": 5,
  "CATALOG": 6,
  "STATUS": 7,
  "ERROR": 8,
  "ACCOUNT": 9,
  "PROBE": 10,
  "COUNTDOWN": 11,
};
export const Op = {
  "ENTER": 128,
  "MOVE": 129,
  "UPDATE": 130,
  "LEAVE": 131,
  "RESULT": 132,
  "TERRAIN": 133,
  "EVENT": 134,
  "NOTICE": 135,
  "HOLD": 136,
  "LONG_STEP": 192,
};
export const VERSION = 1;
export const TOKEN_BYTES = 24;
export const TRANSIENT_ERRORS = ["full", "rate_limited", "stopping", "superseded", "timed_out", "too_slow"];
export const MAX_CLIENT_FRAME_BYTES = 1024;
export const MAX_SERVER_FRAME_BYTES = 1048576;
export const MAX_NAME_CHARACTERS = 24;
export const FIRST_REFUSAL = 64;
export const HANDSHAKE_TIMEOUT_MS = 10000;
export const SILENCE_TIMEOUT_MS = 50000;
export const PATCH_SIZE = 16;
export const PATCH_MEMORY = 8;
export const MAX_HEIGHT = 7;
/** @type {Array<[number, number]>} */
export const OFFSETS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
/** @type {import("./shapes.js").Shapes} */
export const SHAPES = {
  "Welcome": {"keys": {"account": "number", "name": "string", "login": "number", "token": "string", "guest": "boolean", "release": "string", "motd": "string"}, "defaults": {"guest": true, "release": "", "motd": ""}},
  "Status": {"keys": {"paused": "boolean", "message": "string", "place": {"orNull": "number"}}, "defaults": {"message": "", "place": null}},
  "Countdown": {"keys": {"message": "string", "closes_in_s": {"orNull": "number"}}, "defaults": {"closes_in_s": null}},
  "Error": {"keys": {"code": "string", "message": "string"}, "defaults": {}},
  "AccountReply": {"keys": {"number": "number", "code": "string", "message": "string"}, "defaults": {"message": ""}},
};
