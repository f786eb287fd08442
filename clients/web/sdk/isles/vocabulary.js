// Written by `python -m clients.web.export.vocabulary`. Do not edit.

export const Outcome = {
  "DONE": 32,
  "MALFORMED": 64,
  "ILLEGAL": 65,
  "LATE": 66,
  "FOREIGN": 67,
  "TOO_OFTEN": 68,
  "MUTED": 69,
  "FAILED": 70,
};
export const REQUEST = 1;
export const MAX_CHAT_CHARACTERS = 200;
export const KEPT_CHAT = 100;
