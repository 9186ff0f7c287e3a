// A worker's script. Its first message is the compiled module, and the rest are `Order`s.
import type { Delivery, Reply, Server } from '#core';

/** A job for a session, or with none, the end of that session. */
export interface Order {
  session: number;
  job?: unknown;
}

/** A reply to one session or, if the worker itself has failed, to all. */
export interface Report {
  session?: number;
  reply: Reply;
  memoryBytes: number;
}

export type Serve = (listener: (reply: Reply) => void) => Pick<Server, 'receive' | 'free'>;

/** Gives a function that takes orders. */
export function dispatcher(serve: Serve, report: (session: number, reply: Reply) => void): (order: Order) => void {
  const servers = new Map<number, ReturnType<Serve>>();
  return ({ session, job }) => {
    const server = servers.get(session) ?? serve((reply) => report(session, reply));
    servers.set(session, server);
    if (job !== undefined) return server.receive(job);
    servers.delete(session);
    server.free();
  };
}

/** The ports in a message, which cannot be copied. */
export function ports(value: unknown): MessagePort[] {
  if (value instanceof MessagePort) return [value];
  return value instanceof Object && !ArrayBuffer.isView(value) ? Object.values(value).flatMap(ports) : [];
}

/** The arrays, ports and bitmaps in a reply, but for a bitmap that stands beside the word for copying it. */
function movable(value: unknown): Transferable[] {
  if (Array.isArray(value) && value[0] === ('copied' satisfies Delivery)) {
    // By then it has been posted.
    queueMicrotask(() => (value[1] as ImageBitmap).close());
    return [];
  }
  if (ArrayBuffer.isView(value)) return [value.buffer];
  if (value instanceof ImageBitmap || value instanceof MessagePort) return [value];
  return value instanceof Object ? Object.values(value).flatMap(movable) : [];
}

export function runWorker(
  start: (options: { module: WebAssembly.Module }) => { memory: WebAssembly.Memory },
  serve: Serve,
) {
  let memory: WebAssembly.Memory | undefined;
  const report = (session: number | undefined, reply: Reply) =>
    postMessage({ session, reply, memoryBytes: memory?.buffer.byteLength ?? 0 } satisfies Report, {
      transfer: movable(reply),
    });
  // Rust reports its own crashes. This is for a module that cannot start.
  addEventListener('error', (event) => {
    event.preventDefault();
    const code = event.error instanceof RangeError ? 'too-large' : 'internal';
    report(undefined, { crashed: { code, message: `The viewer could not start. ${event.message}` } });
  });
  onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    const dispatch = dispatcher(serve, report);
    onmessage = ({ data }: MessageEvent<Order>) => dispatch(data);
    ({ memory } = start({ module }));
  };
}
