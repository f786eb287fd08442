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
/** @type {Record<string, string>} */
export const NOTICE_SHAPES = {
  "board": "Board",
  "plan": "Plan",
  "match": "Match",
  "chat": "Chat",
  "lobby": "Lobby",
  "hall": "Hall",
  "refusal": "Refusal",
  "info": "Info",
};
/** @type {import("../shapes.js").Shapes} */
export const SHAPES = {
  "Army": {"keys": {"id": "number", "owner": {"orNull": "number"}, "race": {"orNull": "string"}, "at": "number", "to": {"orNull": "number"}, "progress": "number", "strength": {"orNull": "Strength"}, "artifacts": {"list": "string"}, "effects": {"list": "Effect"}, "power_in": "number"}, "defaults": {"to": null, "progress": 0, "strength": null, "artifacts": [], "effects": [], "power_in": 0}},
  "ArtifactEntry": {"keys": {"key": "string", "name": "string", "text": "string"}, "defaults": {}},
  "Battle": {"keys": {"first": "Fighter", "second": "Fighter", "exchanges": "number"}, "defaults": {}},
  "Board": {"keys": {"type": "string", "turn": "number", "seat": {"orNull": "number"}, "is_winter": "boolean", "purse": {"record": "number"}, "income": {"record": "number"}, "cooldowns": {"record": "number"}, "regions": {"list": "Region"}, "frontier": {"list": "Frontier"}, "bridges": {"list": "Bridge"}, "armies": {"list": "Army"}, "report": {"list": "Happening"}, "ending": {"orNull": "Ending"}}, "defaults": {"type": "board", "ending": null}},
  "Bridge": {"keys": {"ends": ["number", "number"], "length": "number"}, "defaults": {}},
  "Card": {"keys": {"id": "string", "title": "string", "state": "string", "names": {"list": "string"}, "free_seats": "number", "turn": "number", "turn_s": "number", "seconds_left": "number", "waiting_for": {"list": "string"}, "is_your_turn": "boolean", "result": {"orNull": "string"}}, "defaults": {}},
  "Catalog": {"keys": {"game": "string", "queued_commands": "number", "races": {"list": "RaceEntry"}, "spells": {"list": "SpellEntry"}, "artifacts": {"list": "ArtifactEntry"}, "rules": {"list": ["string", {"list": "string"}]}}, "defaults": {"game": "isles", "queued_commands": 6}},
  "Chat": {"keys": {"type": "string", "lines": {"list": "Line"}}, "defaults": {"type": "chat"}},
  "Effect": {"keys": {"name": "string", "text": "string", "turns": "number", "is_ill": "boolean", "key": "string"}, "defaults": {"key": ""}},
  "Ending": {"keys": {"winner": {"orNull": "number"}, "reason": "string", "standings": {"list": "Standing"}}, "defaults": {}},
  "Fighter": {"keys": {"owner": {"orNull": "number"}, "race": "string", "initiative": "number", "health_before": "number", "health_after": "number", "damage": "number"}, "defaults": {}},
  "Forecast": {"keys": {"win_percent": "number", "health_left": "number", "is_certain": "boolean"}, "defaults": {}},
  "Frontier": {"keys": {"id": "number", "q": "number", "r": "number"}, "defaults": {}},
  "Hall": {"keys": {"type": "string", "message": {"orNull": "string"}}, "defaults": {"type": "hall", "message": null}},
  "Happening": {"keys": {"kind": "string", "text": "string", "region": {"orNull": "number"}, "battle": {"orNull": "Battle"}}, "defaults": {"region": null, "battle": null}},
  "Info": {"keys": {"type": "string", "text": "string"}, "defaults": {"type": "info"}},
  "Line": {"keys": {"name": "string", "text": "string"}, "defaults": {}},
  "Lobby": {"keys": {"type": "string", "mine": {"list": "Card"}, "listed": {"list": "Card"}}, "defaults": {"type": "lobby"}},
  "Match": {"keys": {"type": "string", "id": "string", "title": "string", "state": "string", "settings": "Settings", "seats": {"list": "Seat"}, "seat": {"orNull": "number"}, "turn": "number", "turn_s": "number", "next_turn_s": "number", "seconds_left": "number"}, "defaults": {"type": "match"}},
  "Offer": {"keys": {"order": "Order", "text": "string", "cost": {"record": "number"}, "turns": "number", "forecast": {"orNull": "Forecast"}, "obstacle": {"orNull": "string"}}, "defaults": {"cost": {}, "turns": 0, "forecast": null, "obstacle": null}},
  "Order": {"keys": {"kind": "string", "army": {"orNull": "number"}, "castle": {"orNull": "number"}, "target": {"orNull": "number"}, "spell": {"orNull": "string"}}, "defaults": {"army": null, "castle": null, "target": null, "spell": null}},
  "Plan": {"keys": {"type": "string", "turn": "number", "given": {"list": "Offer"}, "offers": {"list": "Offer"}, "left": {"record": "number"}}, "defaults": {"type": "plan"}},
  "RaceEntry": {"keys": {"key": "string", "name": "string", "sphere": {"orNull": "string"}, "lore": "string", "cost": {"record": "number"}, "health": "number", "attack": "number", "initiative": "number", "trait": "string", "power_name": "string", "power": "string", "castle": "string"}, "defaults": {}},
  "Refusal": {"keys": {"type": "string", "number": "number", "reason": "string"}, "defaults": {"type": "refusal"}},
  "Region": {"keys": {"id": "number", "name": "string", "isle": "number", "q": "number", "r": "number", "in_sight": "boolean", "land": "string", "tiles": {"list": "Tile"}, "node": "string", "race": {"orNull": "string"}, "owner": {"orNull": "number"}, "level": "number", "defence": "number", "works": "number", "artifacts": {"list": "string"}, "effects": {"list": "Effect"}, "income": {"record": "number"}, "recruit_in": "number", "upgrade_in": "number"}, "defaults": {"works": 0, "artifacts": [], "effects": [], "income": {}, "recruit_in": 0, "upgrade_in": 0}},
  "Seat": {"keys": {"name": {"orNull": "string"}, "race": {"orNull": "string"}, "is_computer": "boolean", "has_stand_in": "boolean", "is_ready": "boolean", "is_out": "boolean", "vote_s": {"orNull": "number"}}, "defaults": {}},
  "Settings": {"keys": {"seats": "number", "size": "string", "seed": {"orNull": "number"}, "height": "string", "resources": "string", "recruit_delay": "number", "undead": "boolean", "fog": "boolean", "seasons": "boolean", "season_delay": "number", "dice": "boolean", "turn_s": "number", "turn_limit": "number", "listed": "boolean"}, "defaults": {"seats": 2, "size": "medium", "seed": null, "height": "random", "resources": "medium", "recruit_delay": 2, "undead": true, "fog": true, "seasons": true, "season_delay": 6, "dice": true, "turn_s": 300, "turn_limit": 150, "listed": false}},
  "SpellEntry": {"keys": {"key": "string", "name": "string", "sphere": "string", "on": "string", "text": "string", "mana": "number", "cooldown": "number"}, "defaults": {}},
  "Standing": {"keys": {"seat": "number", "castles": "number", "levels": "number", "health": "number"}, "defaults": {}},
  "Strength": {"keys": {"health": "number", "max_health": "number", "attack": "number", "initiative": "number", "level": "number", "xp": "number"}, "defaults": {}},
  "Tile": {"keys": {"q": "number", "r": "number", "height": "number", "feature": {"orNull": "string"}}, "defaults": {"feature": null}},
};
