// Fetches and starts the Rust side.
import init, { type Host, serveCore, timesHeard, usePool } from '#core';
import { compile, once, unlessStalled } from './wasm.js';
import { WorkerPool } from './workers/pool.js';
import type { Program } from './workers/thread.js';

export function viewerError(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** Starts the engine on this thread, and gives its module for workers to share. */
export const loadEngine = once(async () => {
  try {
    const module = await compile(new URL('./objview.wasm', import.meta.url));
    await init({ module_or_path: module });
    usePool(pool);
    return module;
  } catch (cause) {
    throw viewerError('network', `The viewer could not start. ${String(cause)}`);
  }
});

const core: Program = { script: WORKER_SCRIPT, compiled: loadEngine, serveHere: () => Promise.resolve(serveCore) };

const loadExtras = once(async (): Promise<Program> => {
  const [{ script, serveHere }, module] = await Promise.all([
    unlessStalled(() => import('./extras.js'), timesHeard),
    compile(new URL('./extras.wasm', import.meta.url), timesHeard),
  ]);
  return { script, compiled: () => Promise.resolve(module), serveHere: once(() => serveHere(module)) };
});

export const pool = new WorkerPool({ core: () => Promise.resolve(core), extras: loadExtras });

/** Rust holds a host for as long as its viewer lives, which must not keep the element alive. */
export function weakly(host: Host): Host {
  const reference = new WeakRef(host);
  return {
    show: (...values) => reference.deref()?.show(...values),
    progress: (...values) => reference.deref()?.progress(...values),
    cameraMoved: () => reference.deref()?.cameraMoved(),
    fail: (error) => reference.deref()?.fail(error),
  };
}
