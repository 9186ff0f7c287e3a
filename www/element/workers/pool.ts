// The workers that all of a page's viewers share: at most one for each core.
//
// Sessions share a worker when there is no core to spare, so a slow download holds up no other.
// A worker ends when it has none, which is how its memory goes back.
import type { Channel, Module, Pool, Reply, Weight } from '#core';
import { type Program, Thread } from './thread.js';

/** An idle worker stays this long, since a model's jobs come in bursts. */
const LINGER_MS = 1000;
/** One that holds more memory than this does not stay. */
const MOST_IDLE_BYTES = 32 << 20;

interface Session {
  id: number;
  module: Module;
  weight: Weight;
  listener: (reply: Reply) => void;
  thread?: Thread;
  /** Those that were posted before it had a thread. */
  jobs: unknown[];
}

const quietest = (threads: Thread[]): Thread | undefined =>
  threads.sort((a, b) => a.sessions.size - b.sessions.size)[0];

export class WorkerPool implements Pool {
  readonly #programs: Record<Module, () => Promise<Program>>;
  /** Each with the timer that ends it, while it is idle. */
  readonly #threads = new Map<Thread, ReturnType<typeof setTimeout> | undefined>();
  readonly #waiting = new Set<Session>();
  #lastId = 0;

  constructor(programs: Record<Module, () => Promise<Program>>) {
    this.#programs = programs;
  }

  open(module: Module, weight: Weight, listener: Session['listener']): Channel {
    const session: Session = { id: ++this.#lastId, module, weight, listener, jobs: [] };
    this.#waiting.add(session);
    this.#place();
    return {
      post: (job) => (session.thread ? session.thread.post({ session: session.id, job }) : session.jobs.push(job)),
      close: () => this.#close(session),
    };
  }

  /** Starts a worker ahead of a load, which it waits for however long that takes. */
  prepare() {
    if (this.#threads.size === 0) this.#add('core');
  }

  /** Ends the workers that are idle. */
  trim() {
    this.#where((thread) => thread.sessions.size === 0).forEach((thread) => this.#end(thread));
  }

  #where(test: (thread: Thread) => boolean): Thread[] {
    return [...this.#threads.keys()].filter(test);
  }

  #place() {
    for (const session of this.#waiting) {
      const thread = this.#choose(session);
      if (!thread) continue;
      this.#waiting.delete(session);
      clearTimeout(this.#threads.get(thread));
      (session.thread = thread).sessions.set(session.id, session.listener);
      for (const job of session.jobs.splice(0)) thread.post({ session: session.id, job });
    }
  }

  #choose({ module, weight }: Session): Thread | undefined {
    const own = quietest(this.#where((thread) => thread.module === module && !thread.isRetired));
    if (own && (own.sessions.size === 0 || weight === 'light')) return own;
    const cores = navigator.hardwareConcurrency || 2;
    if (this.#threads.size >= cores) this.trim();
    if (this.#threads.size < cores) return this.#add(module);
    // If all run the other module, one must finish what it has and make way.
    const all = this.#where(() => true);
    if (!own && !all.some(({ isRetired }) => isRetired)) quietest(all)!.isRetired = true;
    return own;
  }

  #add(module: Module): Thread {
    const thread = new Thread(module, this.#programs[module]());
    this.#threads.set(thread, undefined);
    return thread;
  }

  #close(session: Session) {
    const { thread, id } = session;
    this.#waiting.delete(session);
    if (!thread) return;
    thread.sessions.delete(id);
    thread.post({ session: id });
    if (thread.sessions.size > 0) return;
    if (thread.isRetired || thread.memoryBytes > MOST_IDLE_BYTES) this.#end(thread);
    else
      this.#threads.set(
        thread,
        setTimeout(() => this.#end(thread), LINGER_MS),
      );
    this.#place();
  }

  #end(thread: Thread) {
    clearTimeout(this.#threads.get(thread));
    this.#threads.delete(thread);
    thread.end();
  }
}
