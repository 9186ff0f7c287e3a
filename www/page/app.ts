// What the page's parts share: the viewer, how its models were opened, and news of changes.
import 'objview';
import type { Model, ObjViewerElement } from 'objview';
import { find } from './dom.js';

export const viewer = find<ObjViewerElement>('obj-viewer');

/** A URL, or the files that a model came in. */
export type Origin = string | File[];

export const origins = new WeakMap<Model, Origin>();

/** `scene`: models came, went or got their materials. `layout`: they moved. `units`: lengths read otherwise. */
type News = 'scene' | 'layout' | 'units';

const news = new EventTarget();

export function announce(kind: News) {
  news.dispatchEvent(new Event(kind));
}

export function on(kind: News, listener: () => void) {
  news.addEventListener(kind, listener);
}

/** Calls back now, and whenever one of the viewer's attributes changes. */
export function onAttributes(listener: () => void) {
  new MutationObserver(listener).observe(viewer, { attributes: true });
  listener();
}

/** Calls back whenever a point of a model may have moved on the screen. */
export function onViewChange(listener: () => void) {
  let frame = 0;
  const update = () => {
    listener();
    // Spinning sends no events.
    cancelAnimationFrame(frame);
    if (viewer.autoRotate) frame = requestAnimationFrame(update);
  };
  viewer.addEventListener('camera-change', update);
  new ResizeObserver(update).observe(viewer);
  on('scene', update);
  on('layout', update);
  onAttributes(update);
}

/** Hears of presses on the viewer that are not drags, and of Enter, which stands for its middle. */
export function onTap(listener: (clientX: number, clientY: number) => void) {
  const SLOP_PX = 5;
  let down: PointerEvent | undefined;
  viewer.addEventListener('pointerdown', (event) => (down = event.isPrimary && event.button === 0 ? event : undefined));
  viewer.addEventListener('pointerup', ({ clientX, clientY }) => {
    if (down && Math.hypot(clientX - down.clientX, clientY - down.clientY) < SLOP_PX) listener(clientX, clientY);
    down = undefined;
  });
  viewer.addEventListener('keydown', ({ key }) => {
    const { left, top, width, height } = viewer.getBoundingClientRect();
    if (key === 'Enter') listener(left + width / 2, top + height / 2);
  });
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function showError(message: string) {
  find('#error').hidden = !message;
  find('#error p').textContent = message;
}
