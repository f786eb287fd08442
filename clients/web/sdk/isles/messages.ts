// Written by `python -m clients.web.export.vocabulary`. Do not edit.

export type Notice = Board | Plan | Match | Chat | Lobby | Hall | Refusal | Info;
export type Request = Host | Open | Sit | SetComputer | Start | Give | Undo | Ready | Vote | Say | Resign;
export type Sphere = "blue" | "green" | "white" | "red";
export type State = "waiting" | "playing" | "over";
export type Goods = Record<string, number>;
export interface Army {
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
export interface ArtifactEntry {
  key: string;
  name: string;
  text: string;
}
export interface Battle {
  first: Fighter;
  second: Fighter;
  exchanges: number;
}
export interface Board {
  type: "board";
  turn: number;
  seat: number | null;
  is_winter: boolean;
  purse: Record<string, number>;
  income: Record<string, number>;
  cooldowns: Record<string, number>;
  regions: Region[];
  frontier: Frontier[];
  bridges: Bridge[];
  armies: Army[];
  report: Happening[];
  ending: Ending | null;
}
export interface Bridge {
  ends: [number, number];
  length: number;
}
export interface Card {
  id: string;
  title: string;
  state: "waiting" | "playing" | "over";
  names: string[];
  free_seats: number;
  turn: number;
  turn_s: number;
  seconds_left: number;
  waiting_for: string[];
  is_your_turn: boolean;
  result: "won" | "lost" | "draw" | null;
}
export interface Catalog {
  game: string;
  queued_commands: number;
  races: RaceEntry[];
  spells: SpellEntry[];
  artifacts: ArtifactEntry[];
  rules: [string, string[]][];
}
export interface Chat {
  type: "chat";
  lines: Line[];
}
export interface Effect {
  name: string;
  text: string;
  turns: number;
  is_ill: boolean;
  key: string;
}
export interface Ending {
  winner: number | null;
  reason: string;
  standings: Standing[];
}
export interface Fighter {
  owner: number | null;
  race: string;
  initiative: number;
  health_before: number;
  health_after: number;
  damage: number;
}
export interface Forecast {
  win_percent: number;
  health_left: number;
  is_certain: boolean;
}
export interface Frontier {
  id: number;
  q: number;
  r: number;
}
export interface Give {
  do: "order";
  turn: number;
  order: Order;
}
export interface Hall {
  type: "hall";
  message: string | null;
}
export interface Happening {
  kind: "income" | "harvest" | "crumble" | "spell" | "power" | "recruit" | "upgrade" | "explore" | "artifact" | "level" | "battle" | "capture" | "undead" | "season" | "defeat" | "failed";
  text: string;
  region: number | null;
  battle: Battle | null;
}
export interface Host {
  do: "host";
  title: string;
  race: string;
  settings?: Settings;
}
export interface Info {
  type: "info";
  text: string;
}
export interface Line {
  name: string;
  text: string;
}
export interface Lobby {
  type: "lobby";
  mine: Card[];
  listed: Card[];
}
export interface Match {
  type: "match";
  id: string;
  title: string;
  state: "waiting" | "playing" | "over";
  settings: Settings;
  seats: Seat[];
  seat: number | null;
  turn: number;
  turn_s: number;
  next_turn_s: number;
  seconds_left: number;
}
export interface Offer {
  order: Order;
  text: string;
  cost: Record<string, number>;
  turns: number;
  forecast: Forecast | null;
  obstacle: string | null;
}
export interface Open {
  do: "open";
  match?: string | null;
}
export interface Order {
  kind: "move" | "merge" | "heal" | "explore" | "power" | "recruit" | "upgrade" | "harvest" | "spell";
  army: number | null;
  castle: number | null;
  target: number | null;
  spell: string | null;
}
export interface Plan {
  type: "plan";
  turn: number;
  given: Offer[];
  offers: Offer[];
  left: Record<string, number>;
}
export interface RaceEntry {
  key: string;
  name: string;
  sphere: "blue" | "green" | "white" | "red" | null;
  lore: string;
  cost: Record<string, number>;
  health: number;
  attack: number;
  initiative: number;
  trait: string;
  power_name: string;
  power: string;
  castle: string;
}
export interface Ready {
  do: "ready";
  turn: number;
  ready?: boolean;
}
export interface Refusal {
  type: "refusal";
  number: number;
  reason: string;
}
export interface Region {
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
  income: Record<string, number>;
  recruit_in: number;
  upgrade_in: number;
}
export interface Resign {
  do: "resign";
}
export interface Say {
  do: "say";
  text: string;
}
export interface Seat {
  name: string | null;
  race: string | null;
  is_computer: boolean;
  has_stand_in: boolean;
  is_ready: boolean;
  is_out: boolean;
  vote_s: number | null;
}
export interface SetComputer {
  do: "computer";
  seat: number;
  seated?: boolean;
  race?: string | null;
}
export interface Settings {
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
export interface Sit {
  do: "sit";
  race: string;
}
export interface SpellEntry {
  key: string;
  name: string;
  sphere: "blue" | "green" | "white" | "red";
  on: "castle" | "army";
  text: string;
  mana: number;
  cooldown: number;
}
export interface Standing {
  seat: number;
  castles: number;
  levels: number;
  health: number;
}
export interface Start {
  do: "start";
}
export interface Strength {
  health: number;
  max_health: number;
  attack: number;
  initiative: number;
  level: number;
  xp: number;
}
export interface Tile {
  q: number;
  r: number;
  height: number;
  feature: "mine" | "ruins" | "blue" | "green" | "white" | "red" | null;
}
export interface Undo {
  do: "undo";
  turn: number;
  order: Order;
}
export interface Vote {
  do: "vote";
  turn_s?: number | null;
}
