// One model in a viewer's scene.
import type { Viewer } from '#core';
import { scales } from './attributes.js';
import { vector } from './info.js';
import type { MeshCheck, ModelInfo, TextureInfo, Vector3 } from './types.js';

/** A part or material by its index in {@link ModelInfo}, or all that have a name. */
export type Selector = number | string;
export type Selection = Selector | Iterable<Selector>;

export interface Transform {
  /** A move, in the file's units. */
  position: Vector3;
  /** Roll about Z, pitch about X and yaw about Y, in degrees, about the model's middle. */
  rotation: Vector3;
  /** About the model's middle. */
  scale: Vector3;
}

/** @internal */
export interface Owner {
  viewer(): Viewer | undefined;
  remove(model: Model): void;
}

function select(list: { name: string }[], selection: Selection): number[] {
  const wanted = new Set<Selector>(typeof selection === 'object' ? selection : [selection]);
  const indices: number[] = [];
  list.forEach(({ name }, index) => (wanted.has(index) || wanted.has(name)) && indices.push(index));
  return indices;
}

/** sRGB and alpha from 0 to 1, for any CSS colour. */
function parseColor(color: string): number[] {
  if (!CSS.supports('color', color)) throw new TypeError(`Not a colour: ${color}`);
  const context = new OffscreenCanvas(1, 1).getContext('2d')!;
  context.fillStyle = color;
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data].map((value) => value / 255);
}

export class Model {
  /** What `load()` or `add()` gave for it, or gave last if files came later. */
  info: ModelInfo;
  /** @internal */
  readonly id: number;
  readonly #scene: Owner;
  #transform: Transform = { position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1] };
  #hidden = new Set<number>();

  /** @internal */
  constructor(id: number, info: ModelInfo, scene: Owner) {
    this.id = id;
    this.info = info;
    this.#scene = scene;
  }

  /** Where it stands. By default models keep their own coordinates, and so share them. */
  get transform(): Transform {
    return structuredClone(this.#transform);
  }

  setTransform(change: Partial<Transform>) {
    const { position, rotation, scale } = { ...this.#transform, ...change };
    const isVector = (values: Vector3) => values.length === 3 && values.every(Number.isFinite);
    if (![position, rotation, scale].every(isVector)) throw new TypeError('A transform takes three numbers each.');
    this.#transform = structuredClone({ position, rotation, scale });
    const radians = vector(rotation.map((angle) => (angle * Math.PI) / 180));
    this.#scene.viewer()?.place(this.id, { position: vector(position), rotation: radians, scale: scales(scale) });
  }

  /** The indices of the parts that are hidden. */
  get hiddenParts(): ReadonlySet<number> {
    return this.#hidden;
  }

  /** Hides some parts, or all. */
  hide(parts: Selection = this.info.parts.keys()) {
    this.#setHidden([...this.#hidden, ...select(this.info.parts, parts)]);
  }

  /** Shows some parts again, or all. */
  show(parts: Selection = this.#hidden) {
    const shown = new Set(select(this.info.parts, parts));
    this.#setHidden([...this.#hidden].filter((part) => !shown.has(part)));
  }

  /** Shows just these parts. */
  isolate(parts: Selection) {
    this.#hidden = new Set(this.info.parts.keys());
    this.show(parts);
  }

  #setHidden(parts: number[]) {
    this.#hidden = new Set(parts);
    this.#scene.viewer()?.hideParts(this.id, Uint32Array.from(parts));
  }

  /** Highlights just these parts, or none. */
  highlight(parts: Selection = []) {
    this.#scene.viewer()?.highlightParts(this.id, Uint32Array.from(select(this.info.parts, parts)));
  }

  /** Moves the camera to fill the view with some parts, or all. */
  frame(parts: Selection = this.info.parts.keys()) {
    this.#scene.viewer()?.frameParts(this.id, Uint32Array.from(select(this.info.parts, parts)));
  }

  /** Gives materials a CSS colour, or their own again with `null`. A colour with alpha sets their opacity too. */
  setColor(materials: Selection, color: string | null) {
    const parsed = color === null ? undefined : parseColor(color);
    for (const material of select(this.info.materials, materials)) {
      const values =
        parsed &&
        Float32Array.of(...parsed.slice(0, 3), parsed[3] < 1 ? parsed[3] : this.info.materials[material].opacity);
      this.#scene.viewer()?.recolour(this.id, material, values);
    }
  }

  /** Measures the mesh and looks for faults, in a worker. */
  async check(): Promise<MeshCheck> {
    return this.#running().check(this.id);
  }

  /** Draws or hides the faults that `check()` found. */
  showFaults(isShown = true) {
    this.#scene.viewer()?.showFaults(this.id, isShown);
  }

  /** One of its textures, scaled to a square. */
  async thumbnail({ image }: TextureInfo, size = 64): Promise<ImageBitmap> {
    return this.#running().thumbnail(this.id, image, size);
  }

  #running(): Viewer {
    const viewer = this.#scene.viewer();
    if (!viewer) throw new DOMException('The model was removed.', 'AbortError');
    return viewer;
  }

  /** Takes it out of the scene and frees it. */
  remove() {
    this.#scene.viewer()?.removeModel(this.id);
    this.#scene.remove(this);
  }
}
