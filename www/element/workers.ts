// Starts workers for Rust. Their script is inlined, so that it needs no request, works from any
// origin, and asks nothing of a bundler.
import { Server } from '#core';
import { Death } from './death.js';
import { loadEngine } from './engine.js';

/** Hears each reply to a job, or how its worker died. */
type Listener = (reply: unknown[] | Death) => void;

/** One of the wasm modules. */
export interface Program {
  script: string;
  /** Of the script, once a worker has needed it. */
  url?: string;
  module(): Promise<WebAssembly.Module>;
  /** For pages that forbid workers. */
  serveHere(): Promise<Pick<Server, 'receive' | 'free'>>;
}

const core: Program = {
  script: WORKER_SCRIPT,
  module: loadEngine,
  serveHere: () => Promise.resolve(new Server()),
};

/** Runs a program in a worker or, if none may start, on this thread. */
class Channel {
  /** By job. */
  readonly #listeners: Listener[] = [];
  /** Every job so far, until the worker has shown that it runs. */
  #unanswered: unknown[][] | undefined = [];
  #send?: (job: unknown[], id: number) => void;
  #end?: () => void;
  #isStopped = false;
  #death?: Death;

  constructor(program: Promise<Program>) {
    program.then((program) => this.#start(program)).catch(() => this.#die(Death.Download));
  }

  async #start(program: Program) {
    program.url ??= URL.createObjectURL(new Blob([program.script], { type: 'text/javascript' }));
    try {
      const worker = new Worker(program.url);
      this.#endWith(() => worker.terminate());
      const refusal = new Promise((resolve) => (worker.onerror = resolve));
      worker.onmessage = ({ data }: MessageEvent<[number, unknown[]] | Death>) => {
        this.#unanswered = undefined;
        if (typeof data === 'number') this.#die(data);
        else this.#listeners[data[0]](data[1]);
      };
      worker.postMessage(await program.module());
      this.#connect((job, id) => worker.postMessage([id, job]));
      await refusal;
    } catch {
      // A page's policy may refuse a worker at once, too.
    }
    await program.module();
    const server = await program.serveHere();
    this.#endWith(() => server.free());
    this.#connect((job, id) => server.receive(job, this.#listeners[id]));
  }

  #endWith(end: () => void) {
    this.#end = end;
    if (this.#isStopped) end();
  }

  #connect(send: (job: unknown[], id: number) => void) {
    this.#send = send;
    if (!this.#isStopped) this.#unanswered?.forEach(send);
  }

  #die(death: Death) {
    this.#death ??= death;
    for (const listener of this.#listeners) listener(this.#death);
  }

  get isBroken(): boolean {
    return this.#death !== undefined;
  }

  post(job: unknown[], listener: Listener) {
    if (this.#death !== undefined) return listener(this.#death);
    this.#listeners.push(listener);
    this.#unanswered?.push(job);
    this.#send?.(job, this.#listeners.length - 1);
  }

  stop() {
    this.#isStopped = true;
    this.#end?.();
  }
}

let spare: Channel | undefined;

/** Starts a worker ahead of the first load. */
export function prepareWorker() {
  spare ??= new Channel(Promise.resolve(core));
}

export function dropSpareWorker() {
  spare?.stop();
  spare = undefined;
}

export function openChannel(isExtras: boolean): object {
  if (isExtras) return new Channel(import('./extras.js').then(({ extras }) => extras));
  prepareWorker();
  const channel = spare!;
  spare = undefined;
  return channel;
}
