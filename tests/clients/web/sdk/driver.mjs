// Runs what the tests send. Each line in is an async function's body with its arguments, and each line out its result.

import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import * as greed from "../../../../clients/web/sdk/greed/index.js";
import * as sdk from "../../../../clients/web/sdk/index.js";
import * as isles from "../../../../clients/web/sdk/isles/index.js";
import { Replay, sessionOf } from "./replay.mjs";

function revive(_key, value) {
  if (value?.$bigint) return BigInt(value.$bigint);
  return typeof value?.$bytes === "string" ? Uint8Array.from(Buffer.from(value.$bytes, "hex")) : value;
}

function replace(_key, value) {
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (value === Number.POSITIVE_INFINITY) return { $endless: true };
  if (value instanceof Uint8Array) return { $bytes: Buffer.from(value).toString("hex") };
  return value instanceof Map ? Object.fromEntries(value) : value;
}

/** A copy that later frames do not change. */
const frozen = (value) => JSON.parse(JSON.stringify(value, replace));
Object.assign(globalThis, { sdk, greed, isles, Replay, sessionOf, frozen });

const AsyncFunction = (async () => {}).constructor;
for await (const line of createInterface({ input: process.stdin })) {
  const { code, given } = JSON.parse(line, revive);
  const reply = await new AsyncFunction(...Object.keys(given), code)(...Object.values(given)).then(
    (result) => ({ result }),
    (error) => ({ error: error.stack }),
  );
  // Lets the SDK's promises settle before the next line looks at them.
  await setImmediate();
  console.log(JSON.stringify(reply, replace));
}
