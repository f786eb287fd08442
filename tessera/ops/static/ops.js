// Asks for the world's state twice a second while the page can be seen, and shows it.

import { showMap } from "./map.js";
import { colourOf, counted, keepChildren } from "./parts.js";

const POLL_MS = 500;
const TIMEOUT_MS = 10_000;
const TONES = { running: "good", draining: "wary", silent: "wary", paused: "bad", dead: "bad" };
const [CHART_WIDTH, CHART_HEIGHT] = [100, 30];
const CHART_GAP_S = 8;
const STALE_S = 10;
const MAX_PROBLEMS = 6;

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
  part("name").title = `${server.id}, pid ${server.pid}, release ${server.release}`;
  part("state").textContent = server.state;
  part("state").className = `state ${TONES[server.state]}`;
  const zones = Object.values(state.zones).filter((zone) => zone.owner === server.id).length;
  const holds = [isOnMap ? counted(zones, "zone") : titleOf(server.game, state), counted(server.players, "player")];
  part("holds").textContent = holds.filter(Boolean).join(" · ");
  part("probe").textContent = probeText(server, state);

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

/** The slowest of the gateway's probes, or of those that went to the shard. */
function probeText(server, state) {
  const results =
    server.role === "gateway"
      ? (state.probes[server.id] ?? [])
      : Object.values(state.probes).flat().filter((result) => result.shard === server.id);
  if (!results.length) return "";
  if (results.some((result) => result.fault)) return "probe failed";
  return `probe ${Math.round(1000 * Math.max(...results.map((result) => result.seconds)))} ms`;
}

/** The server has put the likeliest cause first. */
function showProblems(state) {
  const stale = state.age_s > STALE_S ? [{ tone: "bad", text: "Ops has stopped watching: see its log" }] : [];
  const [first, ...others] = [...stale, ...state.problems];
  showHealth(first?.tone ?? "good", first?.text ?? "Everything is running");
  const shown = others.slice(0, MAX_PROBLEMS);
  if (others.length > shown.length) shown.push({ tone: "plain", text: `and ${others.length - shown.length} more` });
  const entries = shown.map((problem) => [problem.text, problem]);
  keepChildren(byId("problems"), entries, () => document.createElement("li"), (item, { tone, text }) => {
    item.className = tone;
    if (item.textContent !== text) item.textContent = text;
  });
}

function showHealth(tone, text) {
  byId("health").className = tone;
  // A screen reader would repeat it at every write.
  if (byId("health").textContent !== text) byId("health").textContent = text;
}

function show(state) {
  const [shards, gateways] = ["shard", "gateway"].map((role) => state.servers.filter((each) => each.role === role));
  showProblems(state);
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
    else showProblems({ problems: [{ tone: "bad", text: "The ops server does not answer" }] });
  }
  setTimeout(poll, POLL_MS);
}

byId("whole").addEventListener("change", () => latest && showMap(latest, byId("whole").checked));
poll();
