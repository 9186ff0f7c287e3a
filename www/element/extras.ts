// The on-demand module, which is fetched only when a model or a call needs it.
import init, { Server } from '#extras';
import { compile, once } from './wasm.js';
import type { Program } from './workers.js';

const module = once(() => compile(new URL('./extras.wasm', import.meta.url)));

const start = once(async () => init({ module_or_path: await module() }));

export const extras: Program = {
  script: WORKER_SCRIPT,
  module,
  async serveHere() {
    await start();
    return new Server();
  },
};
