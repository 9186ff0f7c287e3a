// The models in the scene, where they stand, and others that could join them.
import type { Model, Vector3 } from 'objview';
import { type Origin, announce, baseName, origins, viewer } from '../app.js';
import { button, h, note, pagedList, row, section } from '../dom.js';
import { SAMPLES, openChosen, pickFiles } from '../opening.js';
import type { Panel } from '../tabs.js';

function vectorFields(model: Model, label: string, key: 'position' | 'rotation' | 'scale', axes = [0, 1, 2]) {
  const field = (at: number, axis: number) => {
    const oninput = () => {
      const values: Vector3 = model.transform[key];
      values[at] = input.valueAsNumber;
      if (!Number.isFinite(values[at])) return;
      model.setTransform({ [key]: values });
      announce('layout');
    };
    const name = `${label} ${'XYZ'[axis]} of ${baseName(model.info.file)}`;
    const input = h('input', {
      type: 'number',
      step: 'any',
      value: model.transform[key][at],
      'aria-label': name,
      oninput,
    });
    return input;
  };
  return [h('span', {}, label), ...axes.map(field)];
}

function modelSection(model: Model) {
  const remove = () => {
    model.remove();
    announce('scene');
  };
  return section(
    baseName(model.info.file),
    h(
      'div',
      { class: 'transform' },
      ...['', ...'XYZ'].map((axis) => h('span', { class: 'note' }, axis)),
      ...vectorFields(model, 'Move', 'position'),
      // A rotation lists roll, pitch and yaw, which are about Z, X and Y.
      ...vectorFields(model, 'Turn', 'rotation', [1, 2, 0]),
      ...vectorFields(model, 'Scale', 'scale'),
    ),
    row(
      button('Frame', () => model.frame()),
      button('Remove', remove),
    ),
  );
}

function offer(name: string, origin: Origin, entry?: string) {
  const action = (label: string, adds: boolean) =>
    button(label, () => openChosen(origin, { entry, adds }), { 'aria-label': `${label} ${name}` });
  return h(
    'li',
    { class: 'row' },
    h('span', { class: 'wide' }, baseName(name), name.includes('/') && note(name.slice(0, -baseName(name).length))),
    action('Open', false),
    action('Add', true),
  );
}

export const models: Panel = {
  name: 'Models',
  render() {
    const packed = viewer.models.find((model) => model.info.models.length > 1 && origins.has(model));
    const choices =
      packed && pagedList(packed.info.models.toSorted(), (entry) => offer(entry, origins.get(packed)!, entry));
    return [
      ...(choices
        ? [section('Choose a model', note(`These files hold ${packed.info.models.length} models.`), choices)]
        : []),
      ...viewer.models.map(modelSection),
      section(
        'More models',
        row(
          button('Add files…', () => pickFiles({ adds: true })),
          button('Open a folder…', () => pickFiles({ folder: true })),
        ),
        pagedList(Object.entries(SAMPLES), ([name, url]) => offer(name, url)),
      ),
    ];
  },
};
