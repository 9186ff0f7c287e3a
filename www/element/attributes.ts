// The attributes, their properties, and what they mean to Rust.
import type { Viewer } from '#core';

/** Each attribute as its property, with the value that it has when absent. */
const DEFAULTS = {
  src: '',
  alt: '',
  poster: '',
  loading: 'eager' as 'eager' | 'lazy' | 'auto',
  withCredentials: false,
  drop: false,

  cameraControls: false,
  disableZoom: false,
  disablePan: false,
  touchAction: 'pan-y' as 'pan-y' | 'pan-x' | 'none',
  cameraOrbit: '35deg 70deg auto',
  cameraTarget: 'auto auto auto',
  fieldOfView: '30deg',
  projection: 'perspective' as 'perspective' | 'orthographic',
  autoRotate: false,
  autoRotateDelay: 3000,
  rotationPerSecond: '30deg',
  tumble: false,

  upAxis: 'y' as 'x' | 'y' | 'z' | '-x' | '-y' | '-z',
  orientation: '0deg 0deg 0deg',
  scale: '1 1 1',

  shading: 'lit' as (typeof SHADINGS)[number],
  wireframe: 'none' as 'none' | 'polygons' | 'sharp' | '',
  exposure: 1,
  flat: false,
  flipNormals: false,
  flipV: false,
  shadowIntensity: 0,
  ambientOcclusion: false,
  grid: false,
  axes: false,
  sectionPlane: '',
};

/** In the order of `scene::look::Shading`. */
const SHADINGS = ['lit', 'unlit', 'normals', 'clay', 'checker', 'backfaces'] as const;

export type Attributes = typeof DEFAULTS;

export const PROPERTIES = Object.keys(DEFAULTS) as (keyof Attributes)[];

export function attributeName(property: string): string {
  return property.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Makes each property read and write its attribute, so that the two cannot fall out of step. */
export function reflect(prototype: HTMLElement) {
  for (const property of PROPERTIES) {
    const [name, absent] = [attributeName(property), DEFAULTS[property]];
    Object.defineProperty(prototype, property, {
      configurable: true,
      get(this: HTMLElement) {
        const text = this.getAttribute(name);
        if (typeof absent === 'boolean') return text !== null;
        return typeof absent === 'number' ? number(text, absent) : (text ?? absent);
      },
      set(this: HTMLElement, value: string | number | boolean | null | undefined) {
        // Frameworks set a bare boolean attribute as an empty string.
        if (typeof absent === 'boolean') this.toggleAttribute(name, value === '' || Boolean(value));
        else if (value === null || value === undefined) this.removeAttribute(name);
        else this.setAttribute(name, String(value));
      },
    });
  }
}

const UNITS: Record<string, number> = { deg: Math.PI / 180, turn: 2 * Math.PI, cm: 0.01, mm: 0.001, '%': 0.01 };

/** A number with an optional unit, in radians or the model's units. Anything else, `auto` too, is `absent`. */
function number(text: string | null | undefined, absent: number): number {
  const value = parseFloat(text ?? '') * (UNITS[/[a-z%]*$/.exec(text ?? '')![0]] ?? 1);
  return Number.isFinite(value) ? value : absent;
}

export function numbers(text: string, absent: number[]): number[] {
  const words = text.trim().split(/\s+/);
  return absent.map((value, index) => number(words[index], value));
}

/** A scale of zero would flatten the model out of sight, so it counts as unset. */
export function scales(values: number[]): number[] {
  return values.map((value) => value || 1);
}

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** @internal Tells Rust of a property that has changed, or of all. */
export function apply(viewer: Viewer, values: Attributes, changed?: keyof Attributes) {
  const concerns = (...properties: (keyof Attributes)[]) => !changed || properties.includes(changed);
  if (concerns('cameraOrbit')) {
    const [theta, phi, radius] = numbers(values.cameraOrbit, numbers(DEFAULTS.cameraOrbit, [0, 0, 0]));
    viewer.setOrbit(theta, phi, radius > 0 ? radius : 1, radius <= 0 || values.cameraOrbit.trim().endsWith('%'));
  }
  if (concerns('cameraTarget')) {
    viewer.setTarget(Float64Array.from(numbers(values.cameraTarget, [NaN, NaN, NaN])));
  }
  if (concerns('fieldOfView', 'projection')) {
    const angle = number(values.fieldOfView, number(DEFAULTS.fieldOfView, 0));
    viewer.setLens(clamp(angle, UNITS.deg, 150 * UNITS.deg), values.projection === 'orthographic');
  }

  const look = {
    shading: Math.max(SHADINGS.indexOf(values.shading), 0),
    wireframe: ['polygons', 'sharp'].indexOf(values.wireframe || 'polygons') + 1,
    exposure: Math.max(values.exposure, 0),
    flat: values.flat,
    flipNormals: values.flipNormals,
    flipV: values.flipV,
    shadowIntensity: clamp(values.shadowIntensity, 0, 1),
    ambientOcclusion: values.ambientOcclusion,
    grid: values.grid,
    axes: values.axes,
  };
  const [, minus, axis] = /^(-?)([xyz])$/.exec(values.upAxis.toLowerCase()) ?? ['', '', 'y'];
  const up = [...'xyz'].map((other) => (other === axis ? (minus ? -1 : 1) : 0));
  const orientation = [...numbers(values.orientation, [0, 0, 0]), ...scales(numbers(values.scale, [1, 1, 1])), ...up];
  const [x, y, z, offset] = numbers(values.sectionPlane, [0, 0, 0, 0]);
  viewer.setLook(look, Float64Array.from(orientation), x || y || z ? Float64Array.of(x, y, z, -offset) : undefined);
}

/** How fast `auto-rotate` turns, in radians a second. */
export function spinRate({ rotationPerSecond }: Attributes): number {
  const usual = number(DEFAULTS.rotationPerSecond, 0);
  return number(rotationPerSecond, usual) * (rotationPerSecond.trim().endsWith('%') ? usual : 1);
}
