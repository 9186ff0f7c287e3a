// Where the camera is, as the element tells it. Until the engine has started, all is zero.
import type { Bearings, Pose, Viewer } from '#core';
import type { Orbit, StandardView, Target } from '../types.js';

/** Azimuth and angle from the up axis, in quarter turns. */
const VIEWS = { front: [0, 1], right: [1, 1], back: [2, 1], left: [-1, 1], top: [0, 0], bottom: [0, 2] };

export function pose(viewer?: Viewer): Pose {
  return viewer?.pose() ?? { target: [0, 0, 0], theta: 0, phi: 0, radius: 0, fieldOfView: 0, perspective: 0 };
}

export function orbit({ theta, phi, radius }: Pose): Orbit {
  return { theta, phi, radius, toString: () => `${theta}rad ${phi}rad ${radius}m` };
}

export function target({ target: [x, y, z] }: Pose): Target {
  return { x, y, z, toString: () => `${x}m ${y}m ${z}m` };
}

export function fit(viewer?: Viewer, view?: StandardView) {
  const [theta, phi] = view ? VIEWS[view].map((quarters) => (quarters * Math.PI) / 2) : [];
  viewer?.fit(theta, phi);
}

export function bearings(viewer?: Viewer): Bearings {
  // prettier-ignore
  return viewer?.bearings() ?? { gridSpacing: 0, axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]] };
}
