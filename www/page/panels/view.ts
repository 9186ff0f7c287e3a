// Every way to look at the model.
import { on, onAttributes, viewer } from '../app.js';
import { button, h, labelled, row, section, select } from '../dom.js';
import { saveSettings, settings } from '../settings.js';
import type { Panel } from '../tabs.js';
import { measure } from '../units.js';
import { CHOICES, resetOptions, setOption, setTheme, toggleOption } from '../view-options.js';

export const STANDARD_VIEWS = ['front', 'back', 'left', 'right', 'top', 'bottom'] as const;

function choice(label: string, name: keyof typeof CHOICES) {
  const control = select(CHOICES[name], '', (value) => setOption(name, value));
  onAttributes(() => (control.value = viewer.getAttribute(name) ?? Object.keys(CHOICES[name])[0]));
  return labelled(label, control);
}

function toggle(label: string, name: string) {
  const control = h('input', { type: 'checkbox', onchange: () => toggleOption(name) });
  onAttributes(() => (control.checked = viewer.hasAttribute(name)));
  return labelled(label, control);
}

function slider(label: string, name: string, [min, usual, max, step]: number[], unit = '') {
  const control: HTMLInputElement = h('input', {
    type: 'range',
    min,
    max,
    step,
    oninput: () => setOption(name, control.value + unit),
  });
  onAttributes(() => (control.valueAsNumber = parseFloat(viewer.getAttribute(name) ?? String(usual))));
  return labelled(label, control);
}

function grid() {
  const field = toggle('Grid', 'grid');
  const describe = () =>
    (field.firstChild!.textContent =
      viewer.grid && viewer.loaded ? `Grid, every ${measure(viewer.gridSpacing)}` : 'Grid');
  onAttributes(describe);
  for (const news of ['scene', 'layout', 'units'] as const) on(news, describe);
  return field;
}

function build() {
  const theme = select({ auto: 'As the system', light: 'Light', dark: 'Dark' }, settings.theme, (theme) => {
    saveSettings({ theme });
    setTheme(theme);
  });
  return [
    section(
      'Surface',
      choice('Shading', 'shading'),
      choice('Wireframe', 'wireframe'),
      slider('Exposure', 'exposure', [0.2, 1, 3, 0.05]),
      toggle('Flat faces', 'flat'),
      toggle('Flip normals', 'flip-normals'),
      toggle('Flip textures (V)', 'flip-v'),
    ),
    section(
      'Camera',
      h('div', { class: 'views' }, ...STANDARD_VIEWS.map((view) => button(view, () => viewer.fit(view)))),
      choice('Projection', 'projection'),
      slider('Field of view', 'field-of-view', [10, 30, 100, 1], 'deg'),
      choice('Up axis', 'up-axis'),
    ),
    section(
      'Surroundings',
      slider('Ground shadow', 'shadow-intensity', [0, 0, 1, 0.05]),
      toggle('Ambient occlusion', 'ambient-occlusion'),
      grid(),
      toggle('Axes', 'axes'),
      labelled('Theme', theme),
    ),
    row(button('Reset the view options', resetOptions)),
  ];
}

let contents: Node[] | undefined;

export const view: Panel = { name: 'View', render: () => (contents ??= build()) };
