// The workers that help `objview/parse`. Each lasts for one file.
import { builtIn } from './node.js';
import type { Hiring } from './reader.js';

let url: string | undefined;

function startWorker(): Pick<Worker, 'postMessage' | 'terminate'> {
  const threads = builtIn('worker_threads');
  // A worker that cannot start is never given a chunk, so its error is of no concern.
  if (threads) return new threads.Worker(WORKER_SCRIPT, { eval: true, execArgv: [] }).on('error', () => {});
  return new Worker((url ??= URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: 'text/javascript' }))));
}

/** Those of all calls, which share the cores. */
let atWork = 0;

export class Crew {
  readonly #workers: ReturnType<typeof startWorker>[] = [];

  get spareCores() {
    const cores = globalThis.navigator?.hardwareConcurrency ?? builtIn('os')?.availableParallelism() ?? 1;
    return Math.max(cores - 1 - atWork, 0);
  }

  /** Throws where there may be no workers. */
  hire(hiring: Hiring) {
    if (this.spareCores === 0) return;
    const worker = startWorker();
    this.#workers.push(worker);
    atWork++;
    worker.postMessage(hiring, hiring.ports);
  }

  dismiss() {
    atWork -= this.#workers.length;
    for (const worker of this.#workers) worker.terminate();
  }
}
