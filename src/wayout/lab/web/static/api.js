// The client for the server's API. The server runs every search.

import { byId } from "./dom.js";
import { pack, unpack } from "./wire.js";

const PATIENCE_MS = 900;
const MOST_BYTES = 40 << 20;
const SLOW = "Working\u2026 The first search of each kind compiles for this machine, once.";
let waiting = 0;

export class NoAnswer extends Error {}

export async function ask(action, message) {
  const request = message && { method: "POST", body: pack(message) };
  if (request?.body.size > MOST_BYTES) throw new Error("The lab takes at most 40 MB at once; use wayout solve.");
  const timer = setTimeout(() => (byId("busy").textContent = SLOW), PATIENCE_MS);
  waiting += 1;
  try {
    const unreachable = () => {
      throw new NoAnswer("The lab's server does not answer. Start wayout serve again, and this page will carry on.");
    };
    const response = await fetch(`api/${action}`, request).catch(unreachable);
    if (!response.ok) throw new Error(await response.text());
    return unpack(await response.arrayBuffer().catch(unreachable));
  } finally {
    clearTimeout(timer);
    if (--waiting === 0) byId("busy").textContent = "";
  }
}

/** Wrap `work` so that calls made while it is running are coalesced into one later run. */
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    document.body.ariaBusy = "true";
    while (isWanted) {
      isWanted = false;
      await work();
    }
    isRunning = false;
    document.body.ariaBusy = "false";
  };
}
