// The on-demand module's script, which is fetched only when a model or a call needs it.
import init, { serveExtras } from '#extras';

export const script = WORKER_SCRIPT;

/** For pages that forbid workers. */
export async function serveHere(module: WebAssembly.Module) {
  await init({ module_or_path: module });
  return serveExtras;
}
