// The attributes, their properties, and what they mean to Rust.
import type { Shading, Viewer, Wireframe } from '#core';
import type { Vector3 } from './types.js';

const degrees = (radians: number) => `${Math.round((radians * 180) / Math.PI)}deg`;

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
  cameraOrbit: `${degrees(DEFAULT_POSE.theta)} ${degrees(DEFAULT_POSE.phi)} auto`,
  cameraTarget: 'auto auto auto',
  fieldOfView: degrees(DEFAULT_POSE.fieldOfView),
  projection: 'perspective' as 'perspective' | 'orthographic',
  autoRotate: false,
  autoRotateDelay: 3000,
  rotationPerSecond: '30deg',
  tumble: false,

  upAxis: 'y' as 'x' | 'y' | 'z' | '-x' | '-y' | '-z',
  orientation: '0deg 0deg 0deg',
  scale: '1 1 1',

  shading: 'lit' as Shading,
  wireframe: 'none' as Wireframe | '',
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
function number<T>(text: string | null | undefined, absent: T): number | T {
  const value = parseFloat(text ?? '') * (UNITS[/[a-z%]*$/.exec(text ?? '')![0]] ?? 1);
  return Number.isFinite(value) ? value : absent;
}

const words = (text: string) => text.trim().split(/\s+/);

export function numbers<T>(text: string, absent: [T, T, T]): [number | T, number | T, number | T] {
  const [x, y, z] = words(text);
  return [number(x, absent[0]), number(y, absent[1]), number(z, absent[2])];
}

/** A scale of zero would flatten the model out of sight, so it counts as unset. */
export function scales([x, y, z]: Vector3): Vector3 {
  return [x || 1, y || 1, z || 1];
}

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** @internal Tells Rust of a property that has changed, or of all. */
export function apply(viewer: Viewer, values: Attributes, changed?: keyof Attributes) {
  const concerns = (...properties: (keyof Attributes)[]) => !changed || properties.includes(changed);
  if (concerns('cameraOrbit')) {
    const [theta, phi, radius] = numbers(values.cameraOrbit, [DEFAULT_POSE.theta, DEFAULT_POSE.phi, 0]);
    const isShare = values.cameraOrbit.trim().endsWith('%');
    viewer.setOrbit(theta, phi, radius <= 0 ? { framing: 1 } : isShare ? { framing: radius } : { fixed: radius });
  }
  if (concerns('cameraTarget')) viewer.setTarget(...numbers(values.cameraTarget, [null, null, null]));
  if (concerns('fieldOfView', 'projection')) {
    const angle = number(values.fieldOfView, DEFAULT_POSE.fieldOfView);
    viewer.setLens(clamp(angle, UNITS.deg, 150 * UNITS.deg), values.projection === 'orthographic');
  }

  const [, minus, axis] = /^(-?)([xyz])$/.exec(values.upAxis.toLowerCase()) ?? ['', '', 'y'];
  const along = (other: string) => (other === axis ? (minus ? -1 : 1) : 0);
  const [x, y, z] = numbers(values.sectionPlane, [0, 0, 0]);
  viewer.setLook({
    shading: values.shading,
    wireframe: values.wireframe || 'polygons',
    exposure: Math.max(values.exposure, 0),
    flat: values.flat,
    flipNormals: values.flipNormals,
    flipV: values.flipV,
    shadowIntensity: clamp(values.shadowIntensity, 0, 1),
    ambientOcclusion: values.ambientOcclusion,
    grid: values.grid,
    axes: values.axes,
    up: [along('x'), along('y'), along('z')],
    orientation: numbers(values.orientation, [0, 0, 0]),
    scale: scales(numbers(values.scale, [1, 1, 1])),
    section: x || y || z ? [x, y, z, -number(words(values.sectionPlane)[3], 0)] : undefined,
  });
}

/** How fast `auto-rotate` turns, in radians a second. */
export function spinRate({ rotationPerSecond }: Attributes): number {
  const usual = number(DEFAULTS.rotationPerSecond, 0);
  return number(rotationPerSecond, usual) * (rotationPerSecond.trim().endsWith('%') ? usual : 1);
}
