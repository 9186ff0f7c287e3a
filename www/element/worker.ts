// A worker's whole script. Its first message is the compiled module, and the rest are jobs.
import { Server, initSync } from '#glue';
import { Death } from './death.js';

// Rust ends in a trap both when it panics and when memory runs out, and says so first if it is memory.
Object.assign(self, { objviewRanOut: () => postMessage(Death.Memory) });
const die = (event: Event & { error?: unknown }) => {
  event.preventDefault();
  console.error(event.error);
  // An array that cannot be allocated is a RangeError.
  postMessage(event.error instanceof RangeError ? Death.Memory : Death.Fault);
};
addEventListener('error', die);

function movable(value: unknown): Transferable[] {
  return value instanceof Uint8Array ? [value.buffer] : value instanceof ImageBitmap ? [value] : [];
}

onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  initSync({ module });
  const server = new Server();
  onmessage = ({ data: [id, job] }: MessageEvent<[number, unknown[]]>) =>
    server.receive(job, (reply: unknown[]) => postMessage([id, reply], { transfer: reply.flat().flatMap(movable) }));
};
