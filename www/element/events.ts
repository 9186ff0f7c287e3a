// The element's events, with their types.
import type { ViewerEventMap } from './types.js';

type Events = Omit<HTMLElementEventMap, keyof ViewerEventMap> & ViewerEventMap;

export interface Listening {
  addEventListener<K extends keyof Events>(
    type: K,
    listener: (event: Events[K]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<K extends keyof Events>(
    type: K,
    listener: (event: Events[K]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
}

export function emit<K extends keyof ViewerEventMap>(
  target: EventTarget,
  type: K,
  detail: ViewerEventMap[K]['detail'],
) {
  target.dispatchEvent(new CustomEvent(type, { detail }));
}
