// The viewer's attributes that the user sets from the page, and remembering them.
import { viewer } from './app.js';
import { saveSettings, settings } from './settings.js';

/** Flips mend one file, and would spoil the next. */
const REMEMBERED =
  'projection field-of-view up-axis shading wireframe exposure flat shadow-intensity ambient-occlusion grid axes'.split(
    ' ',
  );

export const CHOICES = {
  shading: {
    lit: 'Lit',
    unlit: 'Unlit',
    clay: 'Clay',
    normals: 'Normals',
    checker: 'UV checker',
    backfaces: 'Back faces',
  },
  wireframe: { none: 'None', polygons: 'Polygons', sharp: 'Sharp edges' },
  projection: { perspective: 'Perspective', orthographic: 'Orthographic' },
  'up-axis': { y: 'Y', z: 'Z', x: 'X', '-y': '−Y', '-z': '−Z', '-x': '−X' },
};

/** `null` removes the attribute. */
export function setOption(name: string, value: string | null) {
  if (value === null) viewer.removeAttribute(name);
  else viewer.setAttribute(name, value);
  // A link's target is a place in the scene as it stood.
  if (name === 'up-axis' && viewer.hasAttribute('camera-target')) {
    viewer.removeAttribute('camera-target');
    viewer.fit();
  }
  const others = Object.entries(settings.view).filter(([other]) => other !== name);
  if (REMEMBERED.includes(name))
    saveSettings({ view: Object.fromEntries(value === null ? others : [...others, [name, value]]) });
}

export function toggleOption(name: string) {
  setOption(name, viewer.hasAttribute(name) ? null : '');
}

export function cycleOption(name: keyof typeof CHOICES) {
  const values = Object.keys(CHOICES[name]);
  setOption(name, values[(Math.max(values.indexOf(viewer.getAttribute(name)!), 0) + 1) % values.length]);
}

export function resetOptions() {
  for (const name of [...REMEMBERED, 'flip-normals', 'flip-v']) setOption(name, null);
}

export function setTheme(theme: string) {
  document.documentElement.dataset.theme = theme;
}

export function restoreOptions() {
  setTheme(settings.theme);
  for (const name of REMEMBERED.filter((name) => name in settings.view)) viewer.setAttribute(name, settings.view[name]);
}
