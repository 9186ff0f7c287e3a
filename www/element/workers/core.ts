// A worker for the viewer's own module.
import { initSync, rehearse, serveCore } from '#core';
import { runWorker } from './serve.js';

/** A worker with no session by then was started ahead of any load. */
const IDLE_MS = 50;
const REHEARSALS = 30;

let hasServed = false;

async function practise() {
  for (let round = 0; round < REHEARSALS && !hasServed; round++) await rehearse();
}

runWorker(
  (options) => {
    // If practice fails, so will the first load, which says why.
    setTimeout(() => void practise().catch(() => {}), IDLE_MS);
    return initSync(options);
  },
  (listener) => {
    hasServed = true;
    return serveCore(listener);
  },
);
