// The parts tree. Only the rows in view exist, so its size does not matter.
import type { Model } from 'objview';
import { baseName, on, onTap, viewer } from '../app.js';
import { button, h, note, row } from '../dom.js';
import { measuring } from '../measuring.js';
import type { Panel } from '../tabs.js';

const ROW_PX = 28;

interface Row {
  name: string;
  model: Model;
  /** Its own part, or all those under it. */
  parts: number[];
  triangles: number;
  level: number;
  children?: Row[];
  isFolded?: boolean;
}

let roots: Row[] | undefined;
let rows: Row[] = [];
let selected: Row | undefined;

function branch(name: string, model: Model, level: number, children: Row[]): Row {
  const triangles = children.reduce((sum, child) => sum + child.triangles, 0);
  return { name, model, level, children, triangles, parts: children.flatMap((child) => child.parts) };
}

/** Models if there are several, then objects that have several groups, then parts. */
function buildTree(): Row[] {
  const level = viewer.models.length > 1 ? 2 : 1;
  return viewer.models.flatMap((model) => {
    const objects = new Map<string | number, Row[]>();
    model.info.parts.forEach(({ name, object, triangles }, part) => {
      const siblings = objects.get(object || part) ?? [];
      objects.set(object || part, siblings);
      siblings.push({ name, model, parts: [part], triangles, level });
    });
    const tops = [...objects].map(([object, parts]) =>
      parts.length === 1
        ? parts[0]
        : branch(
            String(object),
            model,
            level,
            parts.map((part) => ({ ...part, level: level + 1 })),
          ),
    );
    return level > 1 ? [branch(baseName(model.info.file), model, 1, tops)] : tops;
  });
}

function listRows() {
  const query = search.value.trim().toLowerCase();
  const list = (row: Row, isFound: boolean): Row[] => {
    isFound ||= row.name.toLowerCase().includes(query);
    const below = row.children && (query || !row.isFolded) ? row.children.flatMap((child) => list(child, isFound)) : [];
    return isFound || below.length > 0 ? [row].concat(below) : [];
  };
  rows = (roots ??= buildTree()).flatMap((row) => list(row, !query));
  draw();
}

const isHidden = ({ model, parts }: Row) => parts.every((part) => model.hiddenParts.has(part));

function drawRow(row: Row, index: number) {
  const element = h(
    'div',
    {
      role: 'treeitem',
      id: `part-${index}`,
      class: isHidden(row) ? 'hidden-part' : '',
      'aria-level': row.level,
      'aria-selected': row === selected,
      'aria-expanded': row.children && !row.isFolded,
      'aria-description': isHidden(row) ? 'hidden' : undefined,
      'data-index': index,
    },
    h('span', { class: 'fold', 'data-does': 'fold', 'aria-hidden': true }, row.children && (row.isFolded ? '▸' : '▾')),
    h('span', { class: 'name', title: row.name }, row.name),
    h('span', { class: 'note' }, row.triangles.toLocaleString()),
    h('span', { class: 'eye', 'data-does': 'hide', title: 'Hide or show', 'aria-hidden': true }),
  );
  Object.assign(element.style, { top: `${index * ROW_PX}px`, paddingLeft: `${(row.level - 1) * 14}px` });
  return element;
}

function draw() {
  const first = Math.max(Math.floor(tree.scrollTop / ROW_PX) - 4, 0);
  const inView = rows.slice(first, first + Math.ceil(innerHeight / ROW_PX) + 8);
  sheet.style.height = `${rows.length * ROW_PX}px`;
  sheet.replaceChildren(...inView.map((row, offset) => drawRow(row, first + offset)));
  if (inView.includes(selected!))
    tree.setAttribute('aria-activedescendant', `part-${first + inView.indexOf(selected!)}`);
  else tree.removeAttribute('aria-activedescendant');
  [tree.hidden, nothing.hidden] = [rows.length === 0, rows.length > 0];
  for (const action of actions) action.disabled = !selected;
  actions[0].textContent = selected && isHidden(selected) ? 'Show' : 'Hide';
}

function select(row?: Row) {
  if (selected && selected.model !== row?.model) selected.model.highlight();
  selected = row;
  row?.model.highlight(row.parts);
  reveal();
}

function reveal() {
  const top = rows.indexOf(selected!) * ROW_PX;
  if (top >= 0) tree.scrollTop = Math.min(Math.max(tree.scrollTop, top + ROW_PX - tree.clientHeight), top);
  draw();
}

function fold(row?: Row, isFolded = !row?.isFolded) {
  if (row) row.isFolded = isFolded;
  listRows();
}

export const partActions = {
  hide(row = selected) {
    row?.model[isHidden(row) ? 'show' : 'hide'](row.parts);
    draw();
  },
  isolate() {
    if (!selected) return;
    for (const model of viewer.models) model.isolate(model === selected.model ? selected.parts : []);
    // Alone, a part needs no colour to tell it from others.
    selected.model.highlight();
    draw();
  },
  frame: () => (selected ? selected.model.frame(selected.parts) : viewer.fit()),
  showAll() {
    for (const model of viewer.models) model.show();
    draw();
  },
  deselect: () => select(),
};

function onclick({ target, detail }: MouseEvent) {
  const { does } = (target as HTMLElement).dataset;
  const row = rows[Number((target as HTMLElement).closest<HTMLElement>('[data-index]')?.dataset.index)] as
    Row | undefined;
  if (does === 'hide') partActions.hide(row);
  else if (does === 'fold' && row?.children) fold(row);
  else select(row === selected && detail === 1 ? undefined : row);
  if (!does && detail === 2) partActions.frame();
}

function onkeydown(event: KeyboardEvent) {
  const index = rows.indexOf(selected!);
  const next = {
    ArrowDown: index + 1,
    ArrowUp: index - 1,
    PageDown: index + 10,
    PageUp: index - 10,
    Home: 0,
    End: rows.length,
  }[event.key];
  if (next !== undefined) select(rows[Math.min(Math.max(next, 0), rows.length - 1)]);
  else if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') fold(selected, event.key === 'ArrowLeft');
  else if (event.key === ' ') partActions.hide();
  else if (event.key === 'Enter') partActions.frame();
  else return;
  event.preventDefault();
}

const search = h('input', {
  type: 'search',
  placeholder: 'Search parts',
  'aria-label': 'Search parts',
  oninput: listRows,
});
const sheet = h('div', { role: 'presentation' });
const tree = h('div', { role: 'tree', 'aria-label': 'Parts', tabindex: 0, onscroll: draw, onclick, onkeydown }, sheet);
const nothing = note('No parts to list.');
const actions = [
  button('Hide', () => partActions.hide()),
  button('Isolate', partActions.isolate),
  button('Frame', partActions.frame),
];

on('scene', () => {
  select();
  [roots, rows, search.value] = [undefined, [], ''];
});

onTap((x, y) => {
  if (measuring.mode) return;
  const hit = viewer.pick(x, y);
  // Selecting a model's only part would just paint it all.
  if (!hit || (viewer.models.length === 1 && hit.model.info.parts.length === 1)) return select();
  const isHit = (row: Row) => row.model === hit.model && row.parts.includes(hit.part);
  let row = (roots ??= buildTree()).find(isHit);
  for (; row?.children; row = row.children.find(isHit)) row.isFolded = false;
  if (!rows.includes(row!)) {
    search.value = '';
    listRows();
  }
  select(row === selected ? undefined : row);
});

export const parts: Panel = {
  name: 'Parts',
  render() {
    listRows();
    queueMicrotask(reveal);
    return [search, row(...actions, button('Show all', partActions.showAll)), tree, nothing];
  },
};
