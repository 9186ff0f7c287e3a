// When the element loads what, and how it tells of that.
import type { RawSource } from '#core';
import type { Attributes } from '../attributes.js';
import { viewerError } from '../engine.js';
import { emit } from '../events.js';
import type { Model } from '../model.js';
import type { Scene } from '../scene.js';
import type { Shell } from '../shell.js';
import type * as api from '../types.js';

type Request = [api.Source, api.LoadOptions?];
type Element = HTMLElement & Attributes & { resolveUrl?: api.UrlResolver | null };

function absolute(url: string | URL): string {
  try {
    return new URL(url, document.baseURI).href;
  } catch {
    throw viewerError('not-found', 'The address is not a URL.');
  }
}

function describeSource(source: api.Source, { resolveUrl: resolver, withCredentials }: Element): RawSource {
  if (typeof source === 'string' || source instanceof URL) {
    const resolveUrl = async (name: string, usual: string | undefined) => {
      const url = await resolver?.(name, usual);
      return url ? absolute(url) : undefined;
    };
    return { address: { url: absolute(source), withCredentials, resolveUrl } };
  }
  const blobs: (Blob & Partial<File>)[] = Symbol.iterator in source ? [...source] : [source];
  return { files: blobs.map((blob) => ({ blob, path: blob.webkitRelativePath || blob.name || 'model.obj' })) };
}

export class Loader {
  /** What to load once the element is in the page and, if it is lazy, nearly in view. */
  due?: Request;
  /** What it showed last, to bring back if it is put in the page again. */
  #shown?: Request;
  #underWay = 0;
  #progress = 0;
  readonly #element: Element;
  readonly #shell: Shell;

  constructor(element: Element, shell: Shell) {
    this.#element = element;
    this.#shell = shell;
  }

  /** Hears that `src` has changed. */
  follow(src: string | null) {
    [this.due, this.#shown] = [src ? [src] : undefined, undefined];
  }

  /** Hears that the element has left the page. */
  suspend() {
    this.due ??= this.#shown ?? (this.#element.src ? [this.#element.src] : undefined);
  }

  async open(scene: Scene, given: api.Source, { signal, entry }: api.LoadOptions, replaces: boolean): Promise<Model> {
    const started = () => {
      this.#progress = 0;
      this.#shell.setError();
      this.report(0, 'geometry');
    };
    this.#underWay++;
    try {
      const [source, before] = [describeSource(given, this.#element), scene.models];
      const model = await scene.load({ source, entry: String(entry ?? ''), replaces }, signal, started);
      if (replaces && !before.includes(model)) {
        this.#shown = [
          'address' in source ? source.address.url : source.files.map(({ blob }) => blob as File),
          { entry },
        ];
      }
      this.report(1, 'done');
      emit(this.#element, 'load', model.info);
      return model;
    } catch (error) {
      if ((error as Error).name !== 'AbortError') this.fail(error as Error);
      throw error;
    } finally {
      if (--this.#underWay === 0) this.#shell.setProgress();
    }
  }

  report(share: number, stage: api.Progress['stage']) {
    if (this.#underWay === 0) return;
    this.#progress = Math.max(this.#progress, share);
    this.#shell.setProgress(this.#progress);
    emit(this.#element, 'progress', { totalProgress: this.#progress, stage });
  }

  fail(error: Error) {
    this.#shell.setError(error.message);
    emit(this.#element, 'error', error as api.ViewerError);
  }
}
