// The types that Isles' page uses throughout.

type Sphere = import("./sdk/isles/messages.js").Sphere;
type Goods = import("./sdk/isles/messages.js").Goods;
type Notice = import("./sdk/isles/messages.js").Notice;
type Settings = import("./sdk/isles/messages.js").Settings;
type Order = import("./sdk/isles/messages.js").Order;
type Tile = import("./sdk/isles/messages.js").Tile;
type Effect = import("./sdk/isles/messages.js").Effect;
type Region = import("./sdk/isles/messages.js").Region;
type Frontier = import("./sdk/isles/messages.js").Frontier;
type Bridge = import("./sdk/isles/messages.js").Bridge;
type Strength = import("./sdk/isles/messages.js").Strength;
type Army = import("./sdk/isles/messages.js").Army;
type Fighter = import("./sdk/isles/messages.js").Fighter;
type Battle = import("./sdk/isles/messages.js").Battle;
type Happening = import("./sdk/isles/messages.js").Happening;
type Standing = import("./sdk/isles/messages.js").Standing;
type Ending = import("./sdk/isles/messages.js").Ending;
type Board = import("./sdk/isles/messages.js").Board;
type Forecast = import("./sdk/isles/messages.js").Forecast;
type Offer = import("./sdk/isles/messages.js").Offer;
type Seat = import("./sdk/isles/messages.js").Seat;
type Match = import("./sdk/isles/messages.js").Match;
type Line = import("./sdk/isles/messages.js").Line;
type Chat = import("./sdk/isles/messages.js").Chat;
type Card = import("./sdk/isles/messages.js").Card;
type RaceEntry = import("./sdk/isles/messages.js").RaceEntry;
type SpellEntry = import("./sdk/isles/messages.js").SpellEntry;
type ArtifactEntry = import("./sdk/isles/messages.js").ArtifactEntry;
type Catalog = import("./sdk/isles/messages.js").Catalog;
type IslesRequest = import("./sdk/isles/messages.js").Request;

type Point = { x: number; y: number };
type Box = { left: number; top: number; right: number; bottom: number };
type Pen = CanvasRenderingContext2D;
type Chosen = { kind: "army" | "region"; id: number } | { kind: "spell"; id: string };
