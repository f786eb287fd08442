// Asks for the world's state twice a second while the page can be seen, and shows it.

import { showMap } from "./map.js";
import { colourOf, counted, keepChildren } from "./parts.js";

const POLL_MS = 500;
const TIMEOUT_MS = 10_000;
const TONES = { running: "good", draining: "wary", silent: "wary", paused: "bad", dead: "bad" };
const [CHART_WIDTH, CHART_HEIGHT] = [100, 30];
const CHART_GAP_S = 5;
const LATE_FOR_S = 5;

const byId = (id) => document.getElementById(id);
const titleOf = (game, state) => state.titles[game] ?? game;
const inMs = (ms) => `${ms.toFixed(ms < 1 ? 2 : ms < 100 ? 1 : 0)} ms`;
const peakOf = (server) => Math.max(0, ...server.ticks.map(([, ms]) => ms));
let latest = null;

/** The chart's unbroken stretches, each a list of points. */
function stretches(ticks, state, topMs) {
  const found = [];
  let lastS = -Infinity;
  for (const [atS, ms] of ticks) {
    if (ms === null) {
      lastS = -Infinity;
      continue;
    }
    if (atS - lastS > CHART_GAP_S) found.push([]);
    found.at(-1).push([CHART_WIDTH * (1 - (state.now_s - atS) / state.history_s), CHART_HEIGHT * (1 - ms / topMs)]);
    lastS = atS;
  }
  return found;
}

function showServer(row, server, state, topMs) {
  const part = (name) => row.querySelector(`.${name}`);
  const isOnMap = server.role === "shard" && server.game === state.mapped_game;
  row.style.setProperty("--owner", isOnMap ? colourOf(server.id) : "var(--faint)");
  part("name").textContent = server.id;
  part("name").title = `${server.id}, pid ${server.pid}`;
  part("state").textContent = server.state;
  part("state").className = `state ${TONES[server.state]}`;
  const zones = Object.values(state.zones).filter((zone) => zone.owner === server.id).length;
  const holds = [isOnMap ? counted(zones, "zone") : titleOf(server.game, state), counted(server.players, "player")];
  part("holds").textContent = holds.filter(Boolean).join(" · ");

  const nowMs = server.ticks.at(-1)[1];
  const peakMs = peakOf(server);
  part("tick").textContent = nowMs === null ? "–" : inMs(nowMs);
  part("tick").classList.toggle("slow", nowMs > state.tick_ms);
  part("peak").textContent = peakMs ? `peak ${inMs(peakMs)}` : "";
  const lines = stretches(server.ticks, state, topMs);
  const closed = (line) => `M${line[0][0]},${CHART_HEIGHT} ${line.join(" ")} V${CHART_HEIGHT}Z`;
  part("line").setAttribute("d", lines.map((line) => `M${line.join(" ")}`).join(""));
  part("area").setAttribute("d", lines.map(closed).join(""));
}

function showServers(list, servers, state) {
  const make = () => byId("server").content.firstElementChild.cloneNode(true);
  const entries = servers.map((server) => [server.id, server]);
  // One scale for the list, or an idle process would look as busy as any.
  const topMs = 1.1 * Math.max(1, ...servers.map(peakOf));
  keepChildren(list, entries, make, (row, server) => showServer(row, server, state, topMs));
}

function showEvent(item, { at_s, tone, text }) {
  if (item.firstChild) return;
  const time = document.createElement("time");
  time.className = "note";
  time.textContent = new Date(1000 * at_s).toLocaleTimeString("en-GB");
  item.className = tone;
  item.append(time, text);
}

/** Whether most of its latest readings are over a tick. One slow moment does not count. */
function isLate({ ticks }, state) {
  const recent = ticks.filter(([atS]) => atS > state.now_s - LATE_FOR_S);
  return recent.length > 2 && recent.filter(([, ms]) => ms > state.tick_ms).length > recent.length / 2;
}

const subject = (servers) => (servers.length === 1 ? `${servers[0].id} is` : `${servers.length} processes are`);

/** The worst that is true. It is red only while players suffer, or may. */
function judge(state) {
  const { trouble, servers } = state;
  if (trouble) return ["bad", trouble];
  const [dead, paused, silent, draining] = ["dead", "paused", "silent", "draining"].map((name) =>
    servers.filter((server) => server.state === name),
  );
  const late = servers.filter((server) => isLate(server, state));
  const waiting = Object.values(state.zones).filter((zone) => !zone.is_served).length;
  const jobOf = (server) => (server.game ? `${titleOf(server.game, state)} shard` : "gateway");
  const filled = servers.filter((server) => server.state !== "dead").map(jobOf);
  const needed = state.mapped_game ? [jobOf({ game: state.mapped_game })] : [];
  if (!needed.length && !servers.some((server) => server.game)) needed.push("shard");
  const absent = [...needed, "gateway", ...dead.map(jobOf)].find((job) => !filled.includes(job));

  if (dead.length && waiting) return ["bad", `${subject(dead)} dead: no owner for ${counted(waiting, "zone")}`];
  if (absent) return ["bad", `No ${absent} is running`];
  if (paused.length) return ["bad", `${subject(paused)} paused`];
  if (silent.length) return ["wary", `${subject(silent)} silent`];
  if (late.length) return ["wary", `${subject(late)} running late`];
  if (dead.length) return ["wary", `${subject(dead)} dead, and play goes on`];
  if (draining.length) return ["wary", `${subject(draining)} draining`];
  return ["good", "Everything is running"];
}

function showHealth(tone, text) {
  byId("health").className = tone;
  // A screen reader would repeat it at every write.
  if (byId("health").textContent !== text) byId("health").textContent = text;
}

function show(state) {
  const [shards, gateways] = ["shard", "gateway"].map((role) => state.servers.filter((each) => each.role === role));
  showHealth(...judge(state));
  byId("players").textContent = shards.reduce((sum, shard) => sum + shard.players, 0).toLocaleString("en");
  byId("zones").textContent = Object.keys(state.zones).length.toLocaleString("en");
  byId("shards-up").textContent = `${shards.filter((shard) => shard.state !== "dead").length} of ${shards.length}`;
  showServers(byId("shards"), shards, state);
  showServers(byId("gateways"), gateways, state);
  byId("world").hidden = !state.mapped_game;
  if (state.mapped_game) byId("world-title").textContent = `${titleOf(state.mapped_game, state)}'s world`;
  showMap(state, byId("whole").checked);
  const events = state.events.map((event) => [`${event.at_s} ${event.text}`, event]);
  keepChildren(byId("events"), events, () => document.createElement("li"), showEvent);
}

async function fetchState() {
  try {
    const response = await fetch("state", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

async function poll() {
  if (!document.hidden) {
    const state = await fetchState();
    document.body.classList.toggle("stale", !state);
    if (state) show((latest = state));
    else showHealth("bad", "The ops server does not answer");
  }
  setTimeout(poll, POLL_MS);
}

byId("whole").addEventListener("change", () => latest && showMap(latest, byId("whole").checked));
poll();
