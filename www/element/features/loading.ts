// When the element loads what, and how it tells of that.
import type { GivenFile, RawSource } from '#core';
import type { Attributes } from '../attributes.js';
import { viewerError } from '../engine.js';
import { emit } from '../events.js';
import type { Model } from '../model.js';
import type { Scene } from '../scene.js';
import type { Shell } from '../shell.js';
import type * as api from '../types.js';

export interface Request {
  source: api.Source;
  options?: api.LoadOptions;
  /** The sets of files that have completed its model. */
  later?: GivenFile[][];
}

export const isAddress = (source: api.Source) => typeof source === 'string' || source instanceof URL;

type Element = HTMLElement & Attributes & { resolveUrl?: api.UrlResolver | null };

function absolute(url: string | URL): string {
  try {
    return new URL(url, document.baseURI).href;
  } catch {
    throw viewerError('not-found', 'The address is not a URL.');
  }
}

/** The page's policy, if that is stricter than the default. Scripts cannot read one that came in a header. */
function referrerPolicy(): string {
  const policies = [...document.querySelectorAll<HTMLMetaElement>('meta[name=referrer]')].map(({ content }) => content);
  return policies.filter((policy) => /^(no-referrer|(same-|strict-)?origin)$/.test(policy)).at(-1) ?? '';
}

function describeSource(source: api.Source, { resolveUrl: resolver, withCredentials }: Element): RawSource {
  if (isAddress(source)) {
    const resolveUrl = async (name: string, usual: string | undefined) => {
      const url = await resolver?.(name, usual);
      return url ? absolute(url) : undefined;
    };
    const requester = { withCredentials, referrer: location.href, referrerPolicy: referrerPolicy() };
    return { address: { url: absolute(source), requester, resolveUrl } };
  }
  const blobs: (Blob & Partial<File>)[] = Symbol.iterator in source ? [...source] : [source];
  return { files: blobs.map((blob) => ({ blob, path: blob.webkitRelativePath || blob.name || 'model.obj' })) };
}

export class Loader {
  /** What to load once the element is in the page and, if it is lazy, nearly in view. */
  due?: Request;
  /** What it showed last, to bring back if it is put in the page again. */
  #shown?: Required<Request> & { id: number };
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
    [this.due, this.#shown] = [src ? { source: src } : undefined, undefined];
  }

  /** Hears that the element has left the page. */
  suspend() {
    this.due ??= this.#shown ?? (this.#element.src ? { source: this.#element.src } : undefined);
  }

  /** Gives the new model, or the newest of those that were completed. */
  async open(scene: Scene, request: Request, replaces: boolean): Promise<Model> {
    const { options: { signal, entry } = {}, later = [] } = request;
    const started = () => {
      this.#progress = 0;
      this.#shell.setError();
      this.report(0, 'geometry');
    };
    this.#underWay++;
    try {
      const source = describeSource(request.source, this.#element);
      const { models, isNew } = await scene.load(
        { source, entry: String(entry ?? ''), replaces, later },
        signal,
        started,
      );
      if (isNew && replaces) {
        const given = 'address' in source ? source.address.url : source.files.map(({ blob }) => blob as File);
        this.#shown = { source: given, options: { entry }, later, id: models[0].id };
      } else if ('files' in source && models.some(({ id }) => id === this.#shown?.id)) {
        this.#shown?.later.push(source.files);
      }
      this.report(1, 'done');
      for (const { info } of models) emit(this.#element, 'load', info);
      return models.at(-1)!;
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
