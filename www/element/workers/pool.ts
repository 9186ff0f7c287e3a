// The workers that all of a page's viewers share: one for each core at most, and one more only for a
// module that would otherwise have none.
//
// Sessions share a worker when there is no core to spare, so none ever waits behind a slow download.
// A worker ends when it has no sessions, which is how its memory goes back.
import type { Channel, Module, Pool, Reply, Weight } from '#core';
import { type Program, Thread } from './thread.js';

/** An idle worker stays this long, since a model's jobs come in bursts. */
const LINGER_MS = 1000;
/** One that holds more memory than this does not stay. */
const MOST_IDLE_BYTES = 8 << 20;

const cores = () => navigator.hardwareConcurrency || 2;
const isLarge = (thread: Thread) => thread.memoryBytes > MOST_IDLE_BYTES;

export class WorkerPool implements Pool {
  readonly #programs: Record<Module, () => Promise<Program>>;
  /** Each with the timer that ends it, while it is idle. */
  readonly #threads = new Map<Thread, ReturnType<typeof setTimeout> | undefined>();
  #lastSession = 0;

  constructor(programs: Record<Module, () => Promise<Program>>) {
    this.#programs = programs;
  }

  open(module: Module, weight: Weight, listener: (reply: Reply) => void): Channel {
    const [thread, session] = [this.#choose(module, weight), ++this.#lastSession];
    clearTimeout(this.#threads.get(thread));
    thread.sessions.set(session, listener);
    return { post: (job) => thread.post({ session, job }), close: () => this.#close(thread, session) };
  }

  get spareCores() {
    return Math.max(cores() - [...this.#threads.keys()].filter(({ sessions }) => sessions.size > 0).length, 0);
  }

  /** Starts a worker ahead of a load, which it waits for however long that takes. */
  prepare() {
    if (this.#threads.size === 0) this.#add('core');
  }

  /** Ends the workers that are idle. */
  trim() {
    for (const thread of this.#threads.keys()) if (thread.sessions.size === 0) this.#end(thread);
  }

  #choose(module: Module, weight: Weight): Thread {
    // A large one comes last, so that it gets the chance to end.
    const [best]: (Thread | undefined)[] = [...this.#threads.keys()]
      .filter((thread) => thread.module === module && !thread.hasCrashed)
      .sort((a, b) => Number(isLarge(a)) - Number(isLarge(b)) || a.sessions.size - b.sessions.size);
    if (best && (best.sessions.size === 0 || weight === 'light')) return best;
    const isFull = () => this.#threads.size >= cores();
    if (isFull()) this.trim();
    return best && isFull() ? best : this.#add(module);
  }

  #add(module: Module): Thread {
    const thread = new Thread(module, this.#programs[module]());
    this.#threads.set(thread, undefined);
    return thread;
  }

  #close(thread: Thread, session: number) {
    thread.sessions.delete(session);
    thread.post({ session });
    if (thread.sessions.size > 0) return;
    if (thread.hasCrashed || isLarge(thread)) return this.#end(thread);
    const timer = setTimeout(() => this.#end(thread), LINGER_MS);
    this.#threads.set(thread, timer);
  }

  #end(thread: Thread) {
    clearTimeout(this.#threads.get(thread));
    this.#threads.delete(thread);
    thread.end();
  }
}
