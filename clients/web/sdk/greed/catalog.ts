// The world's size and timing, and its tables of content. docs/protocol.md explains each key.

export type Surface = "ground" | "rough" | "water" | "solid";
export type Effects = Record<string, number>;

export interface Catalog {
  game: "greed";
  size: number;
  tick_ms: number;
  turn_ms: number;
  view_radius: number;
  queued_commands: number;
  level_xp: number[];
  price_per_level: number;
  alert_steps: number;
  ram_strength: number;
  speed_percent_per_level: number;
  level_strength: number[];
  day_s?: number;
  holding_levels?: number[];
  matrix: Record<string, Record<string, number>>;
  bosses: Record<string, Boss>;
  tiles: Tile[];
  bases: Base[];
  turrets: Turret[];
  items: Item[];
  enemies: Enemy[];
  triggers: Trigger[];
}
export interface Tile {
  key: string;
  name: string;
  surface: Surface;
  attack_percent: number;
  defence_percent: number;
  safe: boolean;
  wild: boolean;
  speed_percent: number;
  colour: string;
}
export interface Base {
  key: string;
  name: string;
  class: string;
  speed: number;
  max_hp: number;
  moves_at_once: number;
  vision: number;
  crosses: ("ground" | "rough" | "water")[];
  climb: number;
  fixed: boolean;
  price: number;
  rare: Rare | null;
}
export interface Turret {
  key: string;
  name: string;
  class: string;
  strength: number;
  min_range: number;
  max_range: number;
  shots: number;
  repairs: boolean;
  explodes: boolean;
  price: number;
  rare: Rare | null;
}
export interface Rare {
  of: string;
  text: string;
  effects: Effects;
}
export interface Item {
  key: string;
  name: string;
  text: string;
  effects: Effects;
  lasts: "once" | "short" | "long" | "permanent";
  harmful: boolean;
  radius: number;
  price: number;
}
export interface Enemy {
  key: string;
  name: string;
}
export interface Boss {
  title: string;
  phases: Phase[];
  strength_percent: number;
}
export interface Phase {
  from_percent: number;
  hint: string;
}
export interface Trigger {
  key: string;
  name: string;
  effect:
    | "repair"
    | "switch"
    | "door"
    | "gate"
    | "teleporter"
    | "chest"
    | "sign"
    | "person"
    | "shop"
    | "flag";
  sells?: string | null;
}
export type Table = "tiles" | "bases" | "turrets" | "items" | "enemies" | "triggers";
