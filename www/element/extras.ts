// The on-demand module, which is fetched only when a model or a call needs it.
import init, { serveExtras } from '#extras';
import { compile, once } from './wasm.js';
import type { Program } from './workers/thread.js';

const compiled = once(() => compile(new URL('./extras.wasm', import.meta.url)));

export const extras: Program = {
  script: WORKER_SCRIPT,
  compiled,
  serveHere: once(async () => {
    await init({ module_or_path: await compiled() });
    return serveExtras;
  }),
};
