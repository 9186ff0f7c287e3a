// What an element has in Rust: its viewer, its models and its loads.
import { type Host, type LoadRequest, type RawModel, Viewer } from '#core';
import { loadEngine, weakly } from './engine.js';
import { unpack } from './info.js';
import { Model } from './model.js';

export function abortError(): DOMException {
  return new DOMException('The load was cancelled.', 'AbortError');
}

let lastId = 0;

export class Scene {
  /** Nothing until the engine has started, or after the end. */
  viewer?: Viewer;
  models: Model[] = [];
  readonly #host: Host;
  readonly #started: (viewer: Viewer) => void;
  /** Cancels the loads since the last that replaced the scene. */
  #loads = new AbortController();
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

  cancel() {
    this.#loads.abort();
    this.#loads = new AbortController();
  }

  end() {
    this.#isOver = true;
    this.cancel();
    this.viewer?.free();
    this.viewer = undefined;
    this.models = [];
  }

  /** A load that replaces the scene cancels those before it. One that adds waits its turn. */
  load(request: Omit<LoadRequest, 'id'>, signal: AbortSignal | undefined, started: () => void): Promise<Model> {
    if (request.replaces) this.cancel();
    const signals = [this.#loads.signal, ...(signal ? [signal] : [])];
    const turn = this.#queue;
    const over = new AbortController();
    const result = new Promise<Model>((resolve, reject) => {
      let running: Viewer | undefined;
      const abort = () => {
        running?.cancel();
        over.abort();
        reject(abortError());
      };
      for (const signal of signals) signal.addEventListener('abort', abort, { signal: over.signal });
      if (signals.some(({ aborted }) => aborted)) abort();
      const run = async () => {
        await turn;
        const viewer = await this.ready();
        if (over.signal.aborted) return;
        started();
        const raw = await (running = viewer).load({ ...request, id: ++lastId });
        resolve(this.#admit(raw, request.replaces));
      };
      void run()
        .catch(reject)
        .finally(() => over.abort());
    });
    this.#queue = Promise.allSettled([turn, result]);
    return result;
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
