// Fetches and starts the Rust side, and says what it expects of this one.
import init from '#core';
import { compile, once } from './wasm.js';

/** What a Rust `Viewer` calls. None of these may call back into it before it returns. */
export interface Host {
  /** Shows the bottom left of `canvas`: the canvas itself if it is this viewer's own, else a copy. */
  show(canvas: HTMLCanvasElement, isOwn: boolean, width: number, height: number): void;
  progress(share: number, stage: 'geometry' | 'materials'): void;
  cameraMoved(): void;
  fail(error: Error): void;
}

export interface LoadRequest {
  id: number;
  replaces: boolean;
  entry?: string;
  url?: string;
  withCredentials?: boolean;
  resolveUrl?: (name: string, url: string | undefined) => Promise<string | undefined>;
  files?: { path: string; blob: Blob }[];
}

export function viewerError(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** Starts the engine on this thread, and gives its module for workers to share. */
export const loadEngine = once(async () => {
  try {
    const module = await compile(new URL('./objview.wasm', import.meta.url));
    await init({ module_or_path: module });
    return module;
  } catch (cause) {
    throw viewerError('network', `The viewer could not start. ${String(cause)}`);
  }
});

/** Rust holds a host for as long as its viewer lives, which must not keep the element alive. */
export function weakly(host: Host): Host {
  const reference = new WeakRef(host);
  return {
    show: (...values) => reference.deref()?.show(...values),
    progress: (...values) => reference.deref()?.progress(...values),
    cameraMoved: () => reference.deref()?.cameraMoved(),
    fail: (error) => reference.deref()?.fail(error),
  };
}
