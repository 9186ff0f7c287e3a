// Starts workers for Rust. Their script is inlined, so that it needs no request, works from any
// origin, and asks nothing of a bundler.
import { Server } from '#core';
import { loadEngine } from './engine.js';

export interface Channel {
  post(message: unknown): void;
  stop(): void;
}

/** One of the wasm modules. */
export interface Program {
  script: string;
  /** Of the script, once a worker has needed it. */
  url?: string;
  module(): Promise<WebAssembly.Module>;
  /** For pages that forbid workers. */
  serveHere(post: (message: unknown) => void): Promise<Pick<Server, 'receive' | 'free'>>;
}

const core: Program = {
  script: WORKER_SCRIPT,
  module: loadEngine,
  serveHere: (post) => Promise.resolve(new Server(post)),
};

/** Runs a program in a worker or, if none may start, on this thread. */
class Runner implements Channel {
  receive: (message: unknown) => void = () => {};
  /** Every job so far, until the worker has shown that it runs. */
  #unanswered: unknown[] | undefined = [];
  #send?: (message: unknown) => void;
  #end?: () => void;
  #isStopped = false;

  constructor(program: Promise<Program>) {
    program.then((program) => this.#start(program)).catch(() => this.#deliver('download'));
  }

  async #start(program: Program) {
    program.url ??= URL.createObjectURL(new Blob([program.script], { type: 'text/javascript' }));
    try {
      const worker = new Worker(program.url);
      this.#endWith(() => worker.terminate());
      const refusal = new Promise((resolve) => (worker.onerror = resolve));
      worker.onmessage = ({ data }) => {
        this.#unanswered = undefined;
        this.#deliver(data);
      };
      worker.postMessage(await program.module());
      this.#connect((message) => worker.postMessage(message));
      await refusal;
    } catch {
      // A page's policy may refuse a worker at once, too.
    }
    await program.module();
    const server = await program.serveHere((message) => queueMicrotask(() => this.#deliver(message)));
    this.#endWith(() => server.free());
    this.#connect((message) => server.receive(message));
  }

  #endWith(end: () => void) {
    this.#end = end;
    if (this.#isStopped) end();
  }

  #connect(send: (message: unknown) => void) {
    this.#send = send;
    if (!this.#isStopped) this.#unanswered?.forEach(send);
  }

  #deliver(message: unknown) {
    if (!this.#isStopped) this.receive(message);
  }

  post(message: unknown) {
    this.#unanswered?.push(message);
    this.#send?.(message);
  }

  stop() {
    this.#isStopped = true;
    this.#end?.();
  }
}

let spare: Runner | undefined;

/** Starts a worker ahead of the first load. */
export function prepareWorker() {
  spare ??= new Runner(Promise.resolve(core));
}

export function dropSpareWorker() {
  spare?.stop();
  spare = undefined;
}

/** `receive` gets each reply, or a word for how the worker died. */
export function openChannel(isExtras: boolean, receive: (message: unknown) => void): Channel {
  if (!isExtras) prepareWorker();
  const runner = isExtras ? new Runner(import('./extras.js').then(({ extras }) => extras)) : spare!;
  if (!isExtras) spare = undefined;
  runner.receive = receive;
  return runner;
}
