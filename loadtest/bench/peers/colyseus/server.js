// node server.js stateview|handpacked PLAYERS
// Prints its port, answers each line of input with its ticks and moves so far, and ends with its input.

import { createInterface } from "node:readline";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { HandPackedRoom, StateViewRoom, stats } from "./rooms.js";

const ROOMS = { stateview: StateViewRoom, handpacked: HandPackedRoom };
const [peer, players] = process.argv.slice(2);

// No pings, which would only add to its cost.
const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("walk", ROOMS[peer], { players: Number(players) });
await server.listen(0, "127.0.0.1");

createInterface({ input: process.stdin })
  .on("line", () => console.log(`${stats.ticks} ${stats.moves}`))
  .on("close", () => process.exit());
console.log(String(transport.server.address().port));
