// Playing the exported sounds. They are fetched at the first press, before which a browser plays nothing.

import { preferences } from "../preferences.js";
import { fetchGenerated } from "./art.js";

const MIN_GAP_MS = 70;
// A running audio device costs CPU even in silence.
const QUIET_MS = 3000;

/** @type {AudioContext | null} */
let context = null;
/** @type {Map<string, AudioBuffer>} */
const sounds = new Map();
/** @type {Map<string, number>} */
const playedAt = new Map();
let quietTimer = 0;

/** Call it from a gesture of the player's. Without an audio device the game is silent, and nothing else changes. */
export async function wakeSpeaker() {
  if (!preferences.sound || context) return;
  context = new AudioContext();
  sleepLater();
  const { rate, samples } = await fetchGenerated("sounds").catch(() => ({ rate: 0, samples: {} }));
  for (const [name, bytes] of Object.entries(samples)) {
    const wave = Float32Array.from(new Int16Array(bytes.slice().buffer), (sample) => sample / 2 ** 15);
    const buffer = context.createBuffer(1, wave.length, rate);
    buffer.copyToChannel(wave, 0);
    sounds.set(name, buffer);
  }
}

function sleepLater() {
  clearTimeout(quietTimer);
  quietTimer = setTimeout(() => context?.suspend(), QUIET_MS);
}

/** An unknown name is a turret class of an operator's own, and sounds like a cannon. @param {string} name */
export function play(name, volume = 1) {
  const buffer = sounds.get(name) ?? sounds.get("cannon");
  const isTooSoon = performance.now() - (playedAt.get(name) ?? 0) < MIN_GAP_MS;
  if (!context || !buffer || isTooSoon || volume <= 0 || !preferences.sound || document.hidden) return;
  playedAt.set(name, performance.now());
  if (context.state !== "running") context.resume().catch(() => {});
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(new GainNode(context, { gain: volume })).connect(context.destination);
  source.start();
  sleepLater();
}
