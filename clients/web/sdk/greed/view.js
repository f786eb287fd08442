// What one player can see of GREED, kept up to date from the server's frames.

import { ProtocolError } from "../errors.js";
import { applyEdits } from "../operations.js";
import { read, readNotice } from "../shapes.js";
import { MAX_HEIGHT, PATCH_MEMORY, PATCH_SIZE } from "../vocabulary.js";
import { Entity } from "./entity.js";
import { unpackPlace } from "./places.js";
import { FIELDS, Kind, NOTICE_SHAPES, SHAPES } from "./vocabulary.js";

/** @import { Held, Operation, Terrain, Values } from "../operations.js" */
/** @import { Catalog, Surface, Table } from "./catalog.js" */
/** @import * as notices from "./notices.js" */

/**
 * @typedef {{id: bigint, base: string | null, turret: string | null, level: number, x: number, y: number}} Posting
 * @typedef {{key: string, height: number, surface: Surface, safe: boolean, wild: boolean}} Tile
 * @typedef {{kind: number, source: Entity | null, target: Entity | null, amount: number}} GameEvent
 */

const OWN_HANDLE = 0;
/** The notices that are simply state, and where the view keeps each. @type {Record<string, string>} */
const KEPT = {
  quests: "quests",
  invitation_code: "invitationCode",
  clan: "clan",
  online: "online",
  estate: "estate",
  map: "worldMap",
  season: "season",
  inspection: "inspection",
  leaderboard: "leaderboard",
};

export class View {
  /** All that is in view, your own mech included. @type {Map<bigint, Entity>} */
  entities = new Map();
  catalog = /** @type {Catalog} */ ({});
  /** What is ready to be deployed or used, by slot number. @type {notices.Thing[]} */
  slots = [];
  /** @type {notices.Thing[]} */
  inventory = [];
  /** Your deployed units, and roughly where they are. @type {Posting[]} */
  army = [];
  /** @type {notices.QuestLog} */
  quests = read(SHAPES, "QuestLog", {});
  /** @type {string[]} */
  party = [];
  /** @type {string | null} */
  partyLeader = null;
  /** @type {notices.Companion[]} */
  companions = [];
  /** @type {string[]} */
  ignored = [];
  /** It and the shop close when the mech moves. @type {notices.Dialogue | null} */
  dialogue = null;
  /** @type {notices.Shop | null} */
  shop = null;
  /** @type {notices.Trade | null} */
  trade = null;
  /** @type {notices.Inspection | null} */
  inspection = null;
  /** @type {notices.Leaderboard | null} */
  leaderboard = null;
  /** @type {notices.InvitationCode | null} */
  invitationCode = null;
  /** @type {notices.Clan} */
  clan = read(SHAPES, "Clan", {});
  /** @type {notices.Online | null} */
  online = null;
  /**
   * The latest word of each, by its flag's id, with the last `management` that was sent.
   * @type {Map<bigint, notices.Holding>}
   */
  holdings = new Map();
  /** @type {notices.Estate} */
  estate = read(SHAPES, "Estate", {});
  /** @type {notices.WorldMap | null} */
  worldMap = null;
  /** @type {notices.Season | null} */
  season = null;
  /** @type {Record<string, string>} */
  remembered = {};
  /** @type {notices.GreatCarrier | null} */
  greatCarrier = null;
  /** Each row of tiles at each height. @type {Tile[][]} */
  #tiles = [];
  /** @type {Map<string, Map<string | null, any>>} */
  #rows = new Map();
  /** @type {Held[]} */
  #held = [];
  /** @type {Map<number, Entity>} */
  #handles = new Map();
  /** @type {(Terrain | undefined)[]} */
  #patches = [];

  get me() {
    return this.#entity(OWN_HANDLE);
  }

  /** How many the mech's level allows. */
  get maxHoldings() {
    return (this.catalog.holding_levels ?? []).filter((level) => level <= this.me.level).length;
  }

  /** Null outside the world, and where none has been sent. @param {number} x @param {number} y */
  tile(x, y) {
    if (x < 0 || y < 0 || x >= this.catalog.size || y >= this.catalog.size) return null;
    const patch = this.patch(Math.floor(x / PATCH_SIZE), Math.floor(y / PATCH_SIZE));
    const index = (y % PATCH_SIZE) * PATCH_SIZE + (x % PATCH_SIZE);
    return patch ? this.#tiles[patch.tiles[index]][patch.heights[index]] : null;
  }

  /**
   * A square of terrain as it was sent: it is a new object whenever it changes.
   * @param {number} column @param {number} row
   */
  patch(column, row) {
    const patch = this.#patches[slotOf(column, row)];
    return patch?.x === column && patch.y === row ? patch : null;
  }

  /**
   * One row of the catalog, such as `content("bases", entity.base)`.
   * @template {Table} T @param {T} table @param {string | null} key @returns {Catalog[T][number]}
   */
  content(table, key) {
    if (!this.#rows.has(table))
      this.#rows.set(table, new Map(this.catalog[table].map((row) => [row.key, row])));
    const row = this.#rows.get(table)?.get(key);
    if (!row) throw new RangeError(`there is no ${key} among the ${table}`);
    return row;
  }

  /** Whether it is a monster, or of a garrison that you could fight. @param {Entity} entity */
  isHostile(entity) {
    return (
      entity.kind === Kind.HOSTILE && (!entity.owner || this.holdings.get(entity.owner)?.stance === "enemy")
    );
  }

  /** Whether it is your mech, or of its army. @param {Entity} entity */
  isMine(entity) {
    return this.me.id === (entity.kind === Kind.ALLY ? entity.owner : entity.id);
  }

  /** How many share a thing's slot. All but one of them are listed in the `inventory`. @param {notices.Thing} thing */
  count(thing) {
    return (
      1 + (thing.item && thing.slot ? this.inventory.filter(({ item }) => item === thing.item).length : 0)
    );
  }

  /**
   * What to call something, such as "level 5 heavy machine gun medium tank".
   * @param {Entity | notices.Thing | Posting} subject
   */
  label(subject) {
    if ("trigger" in subject && subject.trigger) return this.content("triggers", subject.trigger).name;
    if ("item" in subject && subject.item) return this.content("items", subject.item).name;
    if (!subject.base) return "credits";
    const turret = subject.turret ? `${this.content("turrets", subject.turret).name} ` : "";
    return `level ${subject.level} ${turret}${this.content("bases", subject.base).name}`;
  }

  /** For the session. @param {Catalog} catalog */
  takeCatalog(catalog) {
    const before = this.catalog.tiles;
    this.catalog = catalog;
    this.#rows.clear();
    this.#tiles = catalog.tiles.map(({ key, surface, safe, wild }) =>
      Array.from({ length: MAX_HEIGHT + 1 }, (_, height) => ({ key, height, surface, safe, wild })),
    );
    // The land in view must last until the snapshot, though its tiles may have new positions.
    const positions = new Map(catalog.tiles.map(({ key }, position) => [key, position]));
    this.#patches = this.#patches.map(
      (patch) => patch && { ...patch, tiles: patch.tiles.map((old) => positions.get(before[old]?.key) ?? 0) },
    );
  }

  /** For the session. @param {Operation[]} operations @param {boolean} isSnapshot */
  apply(operations, isSnapshot) {
    /** @type {{events: GameEvent[], notices: notices.Notice[]}} */
    const news = { events: [], notices: [] };
    const before = isSnapshot ? this.#forgetAttachment() : null;
    for (const operation of operations) {
      if (operation.op === "event") {
        const { kind, amount } = operation;
        const [source, target] = [operation.source, operation.target].map((handle) =>
          handle === null ? null : this.#entity(handle),
        );
        news.events.push({ kind, source, target, amount });
      } else if (operation.op === "notice") {
        const notice = readNotice(SHAPES, NOTICE_SHAPES, operation.notice);
        if (notice) news.notices.push(this.#takeNotice(notice));
      } else {
        this.#change(operation, before);
      }
    }
    return news;
  }

  #forgetAttachment() {
    const before = new Map(this.entities);
    this.entities.clear();
    this.#handles.clear();
    this.#patches = [];
    this.#setHold([]);
    this.dialogue = this.shop = this.trade = null;
    return before;
  }

  /** @param {number} handle */
  #entity(handle) {
    const entity = this.#handles.get(handle);
    if (!entity) throw new ProtocolError(`handle ${handle} was never described`);
    return entity;
  }

  /** @param {Operation} operation @param {Map<bigint, Entity> | null} before what was in view before a snapshot */
  #change(operation, before) {
    if (operation.op === "move") {
      const entity = this.#entity(operation.handle);
      entity.x += operation.dx;
      entity.y += operation.dy;
      this.entities.set(entity.id, entity);
      if (operation.handle === OWN_HANDLE) this.dialogue = this.shop = null;
    } else if (operation.op === "update") {
      this.#setValues(this.#entity(operation.handle), operation.values);
    } else if (operation.op === "leave") {
      this.entities.delete(this.#entity(operation.handle).id);
    } else if (operation.op === "enter") {
      const fresh = this.#setValues(new Entity(operation.id, operation.x, operation.y), operation.values);
      // Whoever holds on to an entity, `me` above all, keeps a live one across a snapshot.
      const entity = Object.assign(before?.get(fresh.id) ?? fresh, fresh);
      this.entities.set(entity.id, entity);
      this.#handles.set(operation.handle, entity);
    } else if (operation.op === "hold") {
      this.#setHold(applyEdits(this.#held, operation.edits));
    } else if (operation.op === "terrain") {
      if (operation.tiles.some((row) => row >= this.#tiles.length))
        throw new ProtocolError("an unknown tile");
      this.#patches[slotOf(operation.x, operation.y)] = operation;
    }
  }

  /**
   * Only the keys that the target has. Others may be from a newer server.
   * @template {object} T
   * @param {T} target @param {Values} values
   */
  #setValues(target, values) {
    for (const [number, value] of values) {
      const field = FIELDS[number];
      if (!field || !(field.name in target)) continue;
      /** @type {unknown} */
      let meant = typeof value === "string" || field.isWide ? value : Number(value);
      if (field.table) {
        meant = value ? this.catalog[/** @type {Table} */ (field.table)][Number(value) - 1]?.key : null;
        if (meant === undefined) throw new ProtocolError(`there is no row ${value} of ${field.table}`);
      }
      /** @type {any} */ (target)[field.name] = meant;
    }
    return target;
  }

  /** @param {Held[]} held */
  #setHold(held) {
    this.#held = held;
    this.army = [];
    /** @type {notices.Thing[][]} */
    const levels = [[]];
    for (const { id, depth, values } of held) {
      /** @type {notices.Thing} */
      const blank = read(SHAPES, "Thing", { id });
      const { post, ...thing } = this.#setValues({ ...blank, post: 1 }, values);
      if (!levels[depth]) throw new ProtocolError("a thing is inside nothing");
      if (thing.kind === Kind.TAG) {
        const [x, y] = unpackPlace(post);
        this.army.push({ id, base: thing.base, turret: thing.turret, level: thing.level, x, y });
      } else {
        levels[depth].push(thing);
      }
      levels.splice(depth + 1, levels.length, thing.cargo);
    }
    this.slots = levels[0].filter(({ slot }) => slot).sort((one, other) => one.slot - other.slot);
    this.inventory = levels[0].filter(({ slot }) => !slot);
  }

  /** @param {notices.Notice} notice */
  #takeNotice(notice) {
    if (notice.type in KEPT) Object.assign(this, { [KEPT[notice.type]]: notice });
    else if (notice.type === "dialogue") [this.dialogue, this.shop] = [notice, null];
    else if (notice.type === "shop") [this.dialogue, this.shop] = [null, notice];
    else if (notice.type === "companions") this.companions = notice.members;
    else if (notice.type === "remembered") this.remembered = notice.values;
    else if (notice.type === "great_carrier") this.greatCarrier = notice.place && notice;
    else if (notice.type === "ignored") this.ignored = notice.names;
    else if (notice.type === "trade")
      this.trade = ["done", "cancelled"].includes(notice.state) ? null : notice;
    else if (notice.type === "party") {
      [this.party, this.partyLeader] = [notice.members, notice.leader];
      this.companions = this.companions.filter(({ name }) => notice.members.includes(name));
    } else if (notice.type === "holding") {
      const last = this.holdings.get(notice.flag);
      const kept = last?.stance === notice.stance && last.owner === notice.owner ? last.management : null;
      this.holdings.set(notice.flag, { ...notice, management: notice.management ?? kept });
    }
    return notice;
  }
}

/** @param {number} column @param {number} row */
function slotOf(column, row) {
  return (row % PATCH_MEMORY) * PATCH_MEMORY + (column % PATCH_MEMORY);
}
