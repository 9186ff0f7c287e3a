// What an element has in Rust: its viewer, its models and its loads.
import { type Host, type LoadRequest, type RawModel, type RawSource, Viewer, holdsModel } from '#core';
import { loadEngine, weakly } from './engine.js';
import { unpack } from './info.js';
import { Model } from './model.js';

export function abortError(): DOMException {
  return new DOMException('The load was cancelled.', 'AbortError');
}

/** The new model, or those that were completed. */
interface Outcome {
  models: Model[];
  isNew: boolean;
}

let lastId = 0;

export class Scene {
  /** Nothing until the engine has started, or after the end. */
  viewer?: Viewer;
  models: Model[] = [];
  readonly #host: Host;
  readonly #started: (viewer: Viewer) => void;
  /** Each cancels a load that is under way or waiting. */
  readonly #loads = new Set<AbortController>();
  /** Settles when they are all over. */
  #queue: Promise<unknown> = Promise.resolve();
  #isOver = false;

  constructor(host: Host, started: (viewer: Viewer) => void) {
    this.#host = host;
    this.#started = started;
  }

  async ready(): Promise<Viewer> {
    await loadEngine();
    if (this.#isOver) throw abortError();
    if (!this.viewer) this.#started((this.viewer = new Viewer(weakly(this.#host))));
    return this.viewer;
  }

  cancel(loads = [...this.#loads]) {
    for (const load of loads) load.abort();
  }

  end() {
    this.#isOver = true;
    this.cancel();
    this.viewer?.free();
    this.viewer = undefined;
    this.models = [];
  }

  /**
   * A load that replaces the scene cancels those before it. One that adds, or that has no model among
   * its files, waits its turn.
   */
  load(request: Omit<LoadRequest, 'id'>, signal: AbortSignal | undefined, started: () => void): Promise<Outcome> {
    const own = new AbortController();
    const superseding = request.replaces && this.#loads.size > 0 && this.#supersede(request.source);
    this.#loads.add(own);
    const signals = [own.signal, ...(signal ? [signal] : [])];
    const turn = this.#queue;
    const over = new AbortController();
    over.signal.addEventListener('abort', () => this.#loads.delete(own));
    const result = new Promise<Outcome>((resolve, reject) => {
      let running: Viewer | undefined;
      const abort = () => {
        running?.cancel();
        over.abort();
        reject(abortError());
      };
      for (const signal of signals) signal.addEventListener('abort', abort, { signal: over.signal });
      if (signals.some(({ aborted }) => aborted)) abort();
      const run = async () => {
        await superseding;
        await turn;
        const viewer = await this.ready();
        if (over.signal.aborted) return;
        started();
        const id = ++lastId;
        const loaded = await (running = viewer).load({ ...request, id });
        resolve({ models: loaded.map((raw) => this.#admit(raw, request.replaces)), isNew: loaded[0].id === id });
      };
      void run()
        .catch(reject)
        .finally(() => over.abort());
    });
    this.#queue = Promise.allSettled([turn, result]);
    return result;
  }

  async #supersede(source: RawSource) {
    const earlier = [...this.#loads];
    if ('address' in source || ((await this.ready()) && (await holdsModel(source.files)))) this.cancel(earlier);
  }

  #admit(raw: RawModel, replaces: boolean): Model {
    const completed = this.models.find(({ id }) => id === raw.id);
    if (completed) return Object.assign(completed, { info: unpack(raw) });
    const model = new Model(raw.id, unpack(raw), {
      viewer: () => this.viewer,
      remove: (model) => (this.models = this.models.filter((other) => other !== model)),
    });
    this.models = replaces ? [model] : [...this.models, model];
    return model;
  }
}
