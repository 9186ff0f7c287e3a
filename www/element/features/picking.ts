// From the screen to points on models, and back.
import type { RawProjection } from '#core';
import type { Model } from '../model.js';
import type { Scene } from '../scene.js';
import type { Hit, Vector3 } from '../types.js';

export interface Point {
  clientX: number;
  clientY: number;
}

/** From -1 to 1 across an element, with y up. */
export function screenPoint(element: Element, { clientX, clientY }: Point): [number, number] {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

export function pick(scene: Scene | undefined, surface: Element, point: Point): Hit | null {
  const hit = scene?.viewer?.pick(...screenPoint(surface, point));
  const model = scene?.models.find(({ id }) => id === hit?.model);
  return hit && model ? { ...hit, model } : null;
}

/** Where a point of a model is, in CSS pixels from the top left of `box`. */
export function project(
  scene: Scene | undefined,
  box: Pick<Element, 'clientWidth' | 'clientHeight'>,
  model: Model | undefined,
  position: Vector3,
  normal: Vector3 = [0, 0, 0],
): RawProjection | undefined {
  const numbers = ([x = 0, y = 0, z = 0]: Vector3) => Float64Array.of(x, y, z);
  const found = model && scene?.viewer?.project(model.id, numbers(position), numbers(normal));
  return found && { ...found, x: ((1 + found.x) / 2) * box.clientWidth, y: ((1 - found.y) / 2) * box.clientHeight };
}
