// Turns pointers, the wheel and keys into moves of the camera.
import type { Viewer } from '#core';
import type { Attributes } from '../attributes.js';
import { type Point, screenPoint } from './picking.js';

/** A step of a key, in viewport heights. */
const KEY_STEP = 0.05;
const KEY_ZOOM = 1.25;
const KEY_WALK = 0.03;
const ZOOM_PER_WHEEL_PX = 0.0015;
const WALK_PER_WHEEL_PX = 0.0003;
/** By `WheelEvent.deltaMode`: pixels, lines and pages. */
const WHEEL_PX = [1, 33, 400];
/** Finding what is under the pointer takes a moment, so one find serves a whole turn of the wheel. */
const ANCHOR_LIFE_MS = 400;

const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export interface Controlled {
  viewer(): Viewer | undefined;
  /** Hears that the user has moved the camera, or is holding it. */
  touched(isHeld: boolean): void;
}

export function addControls(element: HTMLElement & Attributes, surface: HTMLElement, owner: Controlled) {
  const pointers = new Map<number, Point>();
  let anchor: (Point & { time: number; point: Float64Array }) | undefined;

  /** Listens while the controls are on. A handler returns true if it has used the event. */
  function on<K extends keyof HTMLElementEventMap>(
    target: HTMLElement,
    type: K,
    handle: (event: HTMLElementEventMap[K], viewer: Viewer) => boolean | void,
  ) {
    const listener = (event: HTMLElementEventMap[K]) => {
      const viewer = owner.viewer();
      if (!element.cameraControls || !viewer || !handle(event, viewer)) return;
      if (type !== 'pointerdown') event.preventDefault();
      owner.touched(pointers.size > 0);
    };
    target.addEventListener(type, listener, { passive: false });
  }

  function zoomAt(viewer: Viewer, at: Point, factor: number, slackPx: number) {
    const { clientX, clientY } = at;
    const time = performance.now();
    const kept =
      anchor && time - anchor.time < ANCHOR_LIFE_MS && distance(anchor, at) < slackPx ? anchor.point : undefined;
    anchor = { clientX, clientY, time, point: kept ?? viewer.anchor(...screenPoint(surface, at)) };
    // Zooming to a point off the middle is a kind of pan.
    viewer.zoom(factor, element.disablePan ? undefined : anchor.point);
  }

  on(surface, 'pointerdown', (event) => {
    pointers.set(event.pointerId, event);
    if (event.isTrusted) surface.setPointerCapture(event.pointerId);
    return true;
  });

  on(surface, 'pointermove', (event, viewer) => {
    const last = pointers.get(event.pointerId);
    if (!last) return false;
    pointers.set(event.pointerId, event);
    const share = 1 / surface.clientHeight / pointers.size;
    const drag = [(event.clientX - last.clientX) * share, (event.clientY - last.clientY) * share] as const;
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (!other && !(event.buttons & 6) && !event.shiftKey && !event.ctrlKey && !event.metaKey) viewer.orbit(...drag);
    else if (!element.disablePan) viewer.pan(...drag);
    if (other && !element.disableZoom) {
      const middle = { clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 };
      zoomAt(viewer, middle, (distance(last, other) + 1) / (distance(event, other) + 1), Infinity);
    }
    return true;
  });

  for (const type of ['pointerup', 'pointercancel'] as const) {
    surface.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId) && owner.touched(pointers.size > 0));
  }

  // One finger may scroll the page, but two are the viewer's. iOS heeds `touch-action` only at first, and
  // then turns any drag into a scroll unless its moves are cancelled.
  let finger: { start: Point; isOurs?: boolean } | undefined;
  surface.addEventListener('touchstart', ({ touches }) => (finger = { start: touches[0] }), { passive: true });
  on(surface, 'touchmove', ({ touches, cancelable }) => {
    if (touches.length > 1 || !finger) return touches.length > 1 && cancelable;
    const [across, down] = (['clientX', 'clientY'] as const).map((axis) =>
      Math.abs(touches[0][axis] - finger!.start[axis]),
    );
    const { touchAction } = element;
    if (across !== down) finger.isOurs ??= touchAction === 'none' || across > down === (touchAction !== 'pan-x');
    return finger.isOurs && cancelable;
  });
  on(surface, 'contextmenu', () => !element.disablePan);
  on(surface, 'dblclick', (event, viewer) => !element.disablePan && viewer.centreOn(...screenPoint(surface, event)));

  on(surface, 'wheel', (event, viewer) => {
    if (element.disableZoom) return false;
    // With Shift, some systems turn the wheel sideways. A trackpad's pinch comes with Ctrl, in small steps.
    const travel = (event.deltaY || (event.shiftKey ? event.deltaX : 0)) * WHEEL_PX[event.deltaMode];
    const px = Math.max(-500, Math.min(travel * (event.ctrlKey ? 5 : 1), 500));
    if (event.shiftKey && !element.disablePan) viewer.walk(-px * WALK_PER_WHEEL_PX);
    else zoomAt(viewer, event, Math.exp(px * ZOOM_PER_WHEEL_PX), 4);
    return true;
  });

  on(element, 'keydown', ({ key, shiftKey, ctrlKey, metaKey, altKey, target }, viewer) => {
    if (target !== element || ctrlKey || metaKey || altKey) return false;
    const [right, down] = (ARROWS[key] ?? [0, 0]).map((step) => step * KEY_STEP);
    const zoom = { PageUp: -1, '+': -1, '=': -1, PageDown: 1, '-': 1 }[key];
    const walk = { w: 1, s: -1 }[key];
    if (ARROWS[key] && !shiftKey) viewer.orbit(right, down);
    else if (ARROWS[key] && !element.disablePan) viewer.pan(right, down);
    else if (zoom && !element.disableZoom) viewer.zoom(KEY_ZOOM ** zoom);
    else if (walk && !element.disablePan && !element.disableZoom) viewer.walk(walk * KEY_WALK);
    else if (key === 'Home') viewer.fit();
    else return false;
    return true;
  });
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
