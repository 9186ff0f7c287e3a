// One worker and its sessions. Its script is inlined, so that it needs no request, works from any
// origin, and asks nothing of a bundler.
import type { Module, Reply } from '#core';
import { type Order, type Report, type Serve, dispatcher, ports } from './serve.js';

/** One of the wasm modules. */
export interface Program {
  script: string;
  /** Of the script, once a worker has needed it. */
  url?: string;
  compiled(): Promise<WebAssembly.Module>;
  /** For pages that forbid workers. */
  serveHere(): Promise<Serve>;
}

const DOWNLOAD_FAILED: Reply = {
  crashed: { code: 'network', message: 'A part of the viewer could not be downloaded. Check the connection.' },
};

/** Runs a program in a worker or, if none may start, on this thread. */
export class Thread {
  readonly module: Module;
  /** The listener of each open session. */
  readonly sessions = new Map<number, (reply: Reply) => void>();
  /** The size of its wasm memory, which never shrinks. */
  memoryBytes = 0;
  /** If so, it takes no more sessions. */
  hasCrashed = false;
  /** Every order so far, until the worker has shown that it runs. */
  #unanswered: Order[] | undefined = [];
  #send?: (order: Order) => void;
  #worker?: Worker;
  #isOver = false;

  constructor(module: Module, program: Promise<Program>) {
    this.module = module;
    program.then((program) => this.#start(program)).catch(() => this.#hear(undefined, DOWNLOAD_FAILED));
  }

  async #start(program: Program) {
    if (this.#isOver) return;
    const refusal = this.#startWorker(program);
    const compiled = await program.compiled();
    this.#worker?.postMessage(compiled);
    this.#connect((order) => this.#worker?.postMessage(order, ports(order)));
    await refusal;
    this.#connect(dispatcher(await program.serveHere(), (session, reply) => this.#hear(session, reply)));
  }

  /** Settles if the page's policy refuses the worker, which it may do at once or later. */
  #startWorker(program: Program): Promise<unknown> {
    return new Promise((refuse) => {
      program.url ??= URL.createObjectURL(new Blob([program.script], { type: 'text/javascript' }));
      this.#worker = new Worker(program.url);
      this.#worker.onerror = refuse;
      this.#worker.onmessage = ({ data }: MessageEvent<Report>) => {
        this.memoryBytes = data.memoryBytes;
        this.#hear(data.session, data.reply);
      };
    }).catch(() => {});
  }

  #connect(send: (order: Order) => void) {
    this.#send = send;
    this.#unanswered?.forEach(send);
  }

  #hear(session: number | undefined, reply: Reply) {
    this.#unanswered = undefined;
    this.hasCrashed ||= 'crashed' in reply;
    if (session === undefined) this.sessions.forEach((listener) => listener(reply));
    else this.sessions.get(session)?.(reply);
  }

  post(order: Order) {
    this.#unanswered?.push(order);
    this.#send?.(order);
  }

  end() {
    this.#isOver = true;
    this.#worker?.terminate();
  }
}
