// Sizes, the mesh check, distances and angles, and the section plane.
import type { MeshCheck, Model, Vector3 } from 'objview';
import { announce, baseName, on, showError, viewer } from '../app.js';
import { button, facts, h, labelled, note, row, section, select } from '../dom.js';
import { measuring } from '../measuring.js';
import { saveSettings, settings } from '../settings.js';
import type { Panel } from '../tabs.js';
import { METRES, measure } from '../units.js';

const checks = new WeakMap<Model, MeshCheck>();
const summary = h('div');
const showsFaults = h('input', { type: 'checkbox', checked: true, onchange: showFaults });

function showFaults() {
  for (const model of viewer.models) model.showFaults(showsFaults.checked);
}

function describe(model: Model) {
  const { file, bounds, vertices, faces, triangles, parts } = model.info;
  const check = checks.get(model);
  const fault = (kind: string, total: number) =>
    h('span', { class: total > 0 ? `fault ${kind}` : '' }, total.toLocaleString());
  const counts = Object.entries({ Vertices: vertices, Faces: faces, Triangles: triangles, Parts: parts.length });
  return [
    viewer.models.length > 1 ? h('h3', {}, baseName(file)) : '',
    facts([
      ...[...'XYZ'].map((name, axis): [string, string] => [
        `Size along ${name}`,
        measure(bounds.max[axis] - bounds.min[axis]),
      ]),
      ...counts.map(([name, total]): [string, string] => [name, total.toLocaleString()]),
    ]),
    check
      ? facts([
          ['Surface area', measure(check.area, 2)],
          ['Volume', check.volume === null ? 'None: it is not closed' : measure(check.volume, 3)],
          ['Open edges', fault('open', check.openEdges)],
          ['Non-manifold edges', fault('non-manifold', check.nonManifoldEdges)],
          ['Inconsistent winding', fault('inconsistent', check.inconsistentEdges)],
          ['Degenerate faces', fault('degenerate', check.degenerateFaces)],
          ['Shells', check.shells.toLocaleString()],
          ['Cavities', check.cavities.toLocaleString()],
          ['Inside-out shells', fault('inside-out', check.insideOutShells)],
        ])
      : '',
  ];
}

function summarise() {
  const isChecked = viewer.models.every((model) => checks.has(model));
  const run = button('Check the mesh', async () => {
    run.textContent = 'Checking…';
    run.disabled = true;
    try {
      for (const model of viewer.models) checks.set(model, checks.get(model) ?? (await model.check()));
      showFaults();
    } catch (error) {
      if ((error as Error).name !== 'AbortError') showError(`Cannot check the mesh. ${(error as Error).message}`);
    }
    summarise();
    showsFaults.focus();
  });
  const next = isChecked
    ? labelled('Show faults on the model', showsFaults)
    : row(run, note('Area, volume and faults'));
  summary.replaceChildren(...viewer.models.flatMap(describe), next);
}
on('units', summarise);

function units() {
  const names = Object.fromEntries(Object.keys(METRES).map((unit) => [unit, unit]));
  const setting = (name: 'fileUnit' | 'shownUnit', none: string) =>
    select({ '': none, ...names }, settings[name], (unit) => {
      saveSettings({ [name]: unit });
      shown.disabled = !settings.fileUnit;
      announce('units');
    });
  const shown = setting('shownUnit', 'The same');
  shown.disabled = !settings.fileUnit;
  return [labelled('The file is in', setting('fileUnit', 'No unit')), labelled('Show lengths in', shown)];
}

function rulers() {
  const modes = (['distance', 'angle'] as const).map(
    (mode) => [mode, button(mode === 'angle' ? 'Angle' : 'Distance', () => measuring.toggle(mode))] as const,
  );
  measuring.changed = () => modes.forEach(([mode, element]) => (element.ariaPressed = String(measuring.mode === mode)));
  measuring.changed();
  const snaps: HTMLInputElement = h('input', {
    type: 'checkbox',
    checked: measuring.snaps,
    onchange: () => (measuring.snaps = snaps.checked),
  });
  return [row(...modes.map(([, element]) => element), labelled('Snap to vertices', snaps)), measuring.readout];
}

/** The least and greatest coordinate along an axis, over all models as they are placed. */
function extent(axis: number): [number, number] {
  const values = viewer.models.flatMap((model) => {
    const { min, max } = model.info.bounds;
    const corner = (bits: number) => min.map((value, at) => ((bits >> at) & 1 ? max[at] : value)) as Vector3;
    return Array.from({ length: 8 }, (_, bits) => viewer.project(corner(bits), model)!.shared[axis]);
  });
  return [Math.min(...values), Math.max(...values)];
}

function sectionPlane() {
  const plane = viewer.sectionPlane.split(' ').map(Number);
  const cutAxis = plane.slice(0, 3).findIndex(Boolean);
  const [least, most] = cutAxis < 0 ? [0, 1] : extent(cutAxis);
  const share = cutAxis < 0 ? 0.5 : (plane[3] * plane[cutAxis] - least) / (most - least);
  const cut = () => {
    slider.disabled = flips.disabled = !axes.value;
    if (!axes.value) return viewer.removeAttribute('section-plane');
    const [axis, sign] = ['xyz'.indexOf(axes.value), flips.checked ? -1 : 1];
    const [least, most] = extent(axis);
    viewer.sectionPlane = [
      ...[0, 1, 2].map((at) => (at === axis ? sign : 0)),
      sign * (least + (most - least) * slider.valueAsNumber),
    ].join(' ');
  };
  const axes = select({ '': 'No cut', x: 'X', y: 'Y', z: 'Z' }, 'xyz'[cutAxis] ?? '', cut);
  const slider = h('input', {
    type: 'range',
    min: 0,
    max: 1,
    step: 0.002,
    value: share,
    disabled: cutAxis < 0,
    oninput: cut,
  });
  const flips = h('input', { type: 'checkbox', checked: plane[cutAxis] < 0, disabled: cutAxis < 0, onchange: cut });
  return [labelled('Cut across', axes), labelled('Position', slider), labelled('Keep the other side', flips)];
}

export const measurePanel: Panel = {
  name: 'Measure',
  render() {
    if (!viewer.loaded) return [note('Open a model to measure it.')];
    summarise();
    return [
      section('Distance and angle', ...rulers()),
      section('Size', summary, ...units()),
      section('Section', ...sectionPlane()),
    ];
  },
};
