// The messages of protocol/isles, as they arrive. A test keeps the two in step.

type Sphere = "blue" | "green" | "white" | "red";
type Goods = Record<string, number>;
type MatchState = "waiting" | "playing" | "over";
type Notice = Board | Plan | Match | Chat | Lobby | Hall | Refusal | Info;
type Point = { x: number; y: number };
type Box = { left: number; top: number; right: number; bottom: number };
type Pen = CanvasRenderingContext2D;
type Chosen = { kind: "army" | "region"; id: number } | { kind: "spell"; id: string };

interface Settings {
  seats: number;
  size: "small" | "medium" | "large";
  seed: number | null;
  height: "low" | "medium" | "high" | "random";
  resources: "low" | "medium" | "high";
  recruit_delay: number;
  undead: boolean;
  fog: boolean;
  seasons: boolean;
  season_delay: number;
  dice: boolean;
  turn_s: number;
  turn_limit: number;
  listed: boolean;
}
interface Order {
  kind: "move" | "merge" | "heal" | "explore" | "power" | "recruit" | "upgrade" | "harvest" | "spell";
  army: number | null;
  castle: number | null;
  target: number | null;
  spell: string | null;
}
interface Tile {
  q: number;
  r: number;
  height: number;
  feature: "mine" | "ruins" | "blue" | "green" | "white" | "red" | null;
}
interface Effect {
  name: string;
  text: string;
  turns: number;
  is_ill: boolean;
  key: string;
}
interface Region {
  id: number;
  name: string;
  isle: number;
  q: number;
  r: number;
  in_sight: boolean;
  land: "grass" | "forest" | "snow" | "lava" | "waste";
  tiles: Tile[];
  node: "castle" | "tomb" | "empty";
  race: string | null;
  owner: number | null;
  level: number;
  defence: number;
  works: number;
  artifacts: string[];
  effects: Effect[];
  income: Goods;
  recruit_in: number;
  upgrade_in: number;
}
interface Frontier {
  id: number;
  q: number;
  r: number;
}
interface Bridge {
  ends: [number, number];
  length: number;
}
interface Strength {
  health: number;
  max_health: number;
  attack: number;
  initiative: number;
  level: number;
  xp: number;
}
interface Army {
  id: number;
  owner: number | null;
  race: string | null;
  at: number;
  to: number | null;
  progress: number;
  strength: Strength | null;
  artifacts: string[];
  effects: Effect[];
  power_in: number;
}
interface Fighter {
  owner: number | null;
  race: string;
  initiative: number;
  health_before: number;
  health_after: number;
  damage: number;
}
interface Battle {
  first: Fighter;
  second: Fighter;
  exchanges: number;
}
interface Happening {
  kind: string;
  text: string;
  region: number | null;
  battle: Battle | null;
}
interface Standing {
  seat: number;
  castles: number;
  levels: number;
  health: number;
}
interface Ending {
  winner: number | null;
  reason: string;
  standings: Standing[];
}
interface Board {
  type: "board";
  turn: number;
  seat: number | null;
  is_winter: boolean;
  purse: Goods;
  income: Goods;
  cooldowns: Goods;
  regions: Region[];
  frontier: Frontier[];
  bridges: Bridge[];
  armies: Army[];
  report: Happening[];
  ending: Ending | null;
}
interface Forecast {
  win_percent: number;
  health_left: number;
  is_certain: boolean;
}
interface Offer {
  order: Order;
  text: string;
  cost: Goods;
  turns: number;
  forecast: Forecast | null;
  obstacle: string | null;
}
interface Plan {
  type: "plan";
  turn: number;
  given: Offer[];
  offers: Offer[];
  left: Goods;
}
interface Seat {
  name: string | null;
  race: string | null;
  is_computer: boolean;
  has_stand_in: boolean;
  is_ready: boolean;
  is_out: boolean;
  vote_s: number | null;
}
interface Match {
  type: "match";
  id: string;
  title: string;
  state: MatchState;
  settings: Settings;
  seats: Seat[];
  seat: number | null;
  turn: number;
  turn_s: number;
  next_turn_s: number;
  seconds_left: number;
}
interface Line {
  name: string;
  text: string;
}
interface Chat {
  type: "chat";
  lines: Line[];
}
interface Card {
  id: string;
  title: string;
  state: MatchState;
  names: string[];
  free_seats: number;
  turn: number;
  turn_s: number;
  seconds_left: number;
  waiting_for: string[];
  is_your_turn: boolean;
  result: "won" | "lost" | "draw" | null;
}
interface Lobby {
  type: "lobby";
  mine: Card[];
  listed: Card[];
}
interface Hall {
  type: "hall";
  message: string | null;
}
interface Info {
  type: "info";
  text: string;
}
interface Refusal {
  type: "refusal";
  number: number;
  reason: string;
}
interface RaceEntry {
  key: string;
  name: string;
  sphere: Sphere | null;
  lore: string;
  cost: Goods;
  health: number;
  attack: number;
  initiative: number;
  trait: string;
  power_name: string;
  power: string;
  castle: string;
}
interface SpellEntry {
  key: string;
  name: string;
  sphere: Sphere;
  on: "castle" | "army";
  text: string;
  mana: number;
  cooldown: number;
}
interface ArtifactEntry {
  key: string;
  name: string;
  text: string;
}
interface Catalog {
  game: string;
  queued_commands: number;
  races: RaceEntry[];
  spells: SpellEntry[];
  artifacts: ArtifactEntry[];
  rules: [string, string[]][];
}
