// Written by `python -m clients.web.export.vocabulary`. Do not edit.

export type Notice = Dialogue | Shop | QuestLog | Chat | ChannelChat | Info | Ignored | Invitation | Party | Trade | Leaderboard | Inspection | Banner | Death | Voice | Companions | InvitationCode | Clan | ClanInvitation | Online | Holding | Estate | WorldMap | Season | Remembered | GreatCarrier;
export interface Banner {
  kind: string;
  title: string;
  text: string;
  type: "banner";
}
export interface ChannelChat {
  channel: "local" | "party" | "private" | "clan" | "world";
  name: string;
  text: string;
  to: string | null;
  tag: string | null;
  type: "channel_chat";
}
export interface Chat {
  channel: "local" | "party" | "private" | "clan" | "world";
  name: string;
  text: string;
  to: string | null;
  tag: string | null;
  type: "chat" | "channel_chat";
}
export interface Clan {
  name: string;
  tag: string;
  colour: number;
  members: ClanMember[];
  type: "clan";
}
export interface ClanInvitation {
  name: string;
  clan: string;
  type: "clan_invitation";
}
export interface ClanMember {
  name: string;
  rank: number;
  online: boolean;
}
export interface Companion {
  name: string;
  online: boolean;
  place: [number, number] | null;
  level: number;
  hp: number;
  max_hp: number;
}
export interface Companions {
  members: Companion[];
  type: "companions";
}
export interface Death {
  cause: string;
  credits: number;
  things: string[];
  type: "death";
}
export interface Defender {
  thing: Thing;
  post: [number, number] | null;
  is_fallen: boolean;
  is_yours: boolean;
}
export interface Dialogue {
  speaker: bigint;
  name: string;
  text: string;
  choices: string[];
  quests: (string | null)[];
  places: ([number, number] | null)[];
  type: "dialogue";
}
export interface Estate {
  places: [number, number][];
  reports: Report[];
  unread: number;
  type: "estate";
}
export interface Forecast {
  unit: bigint;
  deals: number;
  takes: number;
  volley_deals: number;
  volley_takes: number;
}
export interface GreatCarrier {
  name: string;
  place: [number, number] | null;
  level: number;
  hp: number;
  max_hp: number;
  type: "great_carrier";
}
export interface Holding {
  flag: bigint;
  place: [number, number];
  name: string;
  level: number;
  stance: "wild" | "own" | "friendly" | "safe" | "enemy";
  now_s: number;
  owner: string | null;
  clan: string | null;
  colour: number;
  safe_until_s: number;
  is_raided: boolean;
  defenders: number;
  reserve: number;
  store_credits: number;
  points_per_day: number;
  is_bumped: boolean;
  management: Management | null;
  type: "holding";
}
export interface Ignored {
  names: string[];
  type: "ignored";
}
export interface Improvement {
  key: string;
  name: string;
  text: string;
  tier: number;
  price: number | null;
}
export interface Info {
  text: string;
  type: "info";
}
export interface Inspection {
  thing: Thing;
  speed: number;
  moves_at_once: number;
  strength: number;
  min_range: number;
  max_range: number;
  vision: number;
  carried: number;
  target: bigint;
  intent: number;
  forecasts: Forecast[];
  type: "inspection";
}
export interface Invitation {
  name: string;
  type: "invitation";
}
export interface InvitationCode {
  code: string;
  expires_s: number;
  type: "invitation_code";
}
export interface Leaderboard {
  top: Standing[];
  mine: Standing | null;
  type: "leaderboard";
}
export interface Management {
  garrison: Defender[];
  tiles: [number, number][];
  max_posted: number;
  max_reserve: number;
  max_level: number;
  worth: number;
  budget: number;
  store_units: Thing[];
  credits_per_day: number;
  store_full_s: number;
  improvements: Improvement[];
  upkeep_per_day: number;
  paid_until_s: number;
  wild_s: number;
  may_collect: boolean;
}
export interface MapHolding {
  name: string;
  place: [number, number];
  level: number;
  owner: string | null;
  clan: string | null;
  colour: number;
  is_bot: boolean;
  safe_until_s: number;
}
export interface MapVillage {
  name: string;
  place: [number, number];
  level: number;
  region: string;
}
export interface Offer {
  things: Thing[];
  credits: number;
  confirmed: boolean;
}
export interface Online {
  players: OnlinePlayer[];
  total: number;
  type: "online";
}
export interface OnlinePlayer {
  name: string;
  level: number;
  tag: string | null;
  is_bot: boolean;
}
export interface Party {
  members: string[];
  leader: string | null;
  type: "party";
}
export interface PastSeason {
  number: number;
  ended_s: number;
  mech: Score | null;
  clan: Score | null;
}
export interface QuestLog {
  tasks: Task[];
  finished: string[];
  total: number;
  keys: string[];
  opened: [number, number][];
  type: "quests";
}
export interface Remembered {
  values: Record<string, string>;
  type: "remembered";
}
export interface Report {
  kind: "repelled" | "looted" | "captured" | "wild" | "season";
  at_s: number;
  name: string;
  place: [number, number];
  text: string;
  raider: string | null;
  fallen: string[];
  returned: string[];
  lost_credits: number;
  earned_credits: number;
}
export interface Score {
  rank: number;
  name: string;
  points: number;
}
export interface Season {
  number: number;
  now_s: number;
  ends_s: number;
  mechs: Score[];
  clans: Score[];
  hall_of_fame: PastSeason[];
  mine: Score | null;
  type: "season";
}
export interface Shop {
  id: bigint;
  name: string;
  wares: Ware[];
  bids: [bigint, number][];
  full: boolean;
  type: "shop";
}
export interface Standing {
  rank: number;
  name: string;
  level: number;
  xp: number;
}
export interface Task {
  quest: string;
  title: string;
  text: string;
  taken: boolean;
  action: string;
  subject: string | null;
  done: number;
  count: number;
  level: number;
  goal: [number, number] | null;
}
export interface Thing {
  id: bigint;
  kind: number;
  item: string | null;
  base: string | null;
  turret: string | null;
  level: number;
  hp: number;
  max_hp: number;
  shots: number;
  xp: number;
  credits: number;
  powerup: string | null;
  slot: number;
  cargo: Thing[];
}
export interface Trade {
  state: "asking" | "asked" | "open" | "done" | "cancelled";
  partner: bigint;
  name: string;
  revision: number;
  mine: Offer;
  theirs: Offer;
  type: "trade";
}
export interface Voice {
  unit: bigint;
  name: string;
  text: string;
  phase: number;
  type: "voice";
}
export interface Ware {
  thing: Thing;
  price: number;
}
export interface WorldMap {
  now_s: number;
  cell: number;
  explored: [number, number, number][];
  villages: MapVillage[];
  holdings: MapHolding[];
  type: "map";
}
