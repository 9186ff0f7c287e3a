// Keys for the whole page, and the sheet that lists them.
import { showError, viewer } from './app.js';
import { button, find, h, section } from './dom.js';
import { measuring } from './measuring.js';
import { pickFiles } from './opening.js';
import { partActions } from './panels/parts.js';
import { STANDARD_VIEWS } from './panels/view.js';
import { showTab, togglePanels } from './tabs.js';
import { cycleOption, toggleOption } from './view-options.js';

const sheet = find<HTMLDialogElement>('#shortcuts');

function startMeasuring(mode: 'distance' | 'angle') {
  showTab('Measure');
  measuring.toggle(mode);
}

function stop() {
  viewer.cancelLoad();
  measuring.toggle('');
  partActions.deselect();
  showError('');
}

/** The keys, what the sheet says of them, and what they do given which was pressed. */
const SHORTCUTS: [string[], string, (which: number) => unknown][] = [
  [['o'], 'Open files', () => pickFiles()],
  [['f'], 'Fit the selected part, or all', partActions.frame],
  [[...'123456'], 'Front, back, left, right, top, bottom', (which) => viewer.fit(STANDARD_VIEWS[which])],
  [['0'], 'Perspective or orthographic', () => cycleOption('projection')],
  [['u'], 'Next up axis', () => cycleOption('up-axis')],
  [['r'], 'Spin', () => toggleOption('auto-rotate')],
  [['m'], 'Next shading', () => cycleOption('shading')],
  [['e'], 'Next wireframe', () => cycleOption('wireframe')],
  [['g', 'x'], 'Grid, axes', (which) => toggleOption(['grid', 'axes'][which])],
  [['h', 'i'], 'Hide or isolate the selected part', (which) => (which ? partActions.isolate() : partActions.hide())],
  [['j'], 'Show all parts', partActions.showAll],
  [['d', 'a'], 'Measure a distance or an angle', (which) => startMeasuring(which ? 'angle' : 'distance')],
  [['p'], 'Show or hide the panels', () => togglePanels()],
  [['escape'], 'Cancel, stop measuring, deselect', stop],
  [['?'], 'This sheet', () => sheet.showModal()],
];

const ON_THE_MODEL: [string[], string][] = [
  [['drag', 'arrows'], 'Orbit'],
  [['right-drag', 'shift+arrows'], 'Pan'],
  [['wheel', '+', '-'], 'Zoom'],
  [['shift+wheel', 'w', 's'], 'Walk forwards or back, through walls too'],
  [['click', 'enter'], 'Select or measure; Enter takes the middle'],
  [['double-click'], 'Orbit that point'],
];

function table(rows: [string[], string, ...unknown[]][]) {
  return h(
    'dl',
    {},
    ...rows.flatMap(([keys, text]) => [h('dt', {}, ...keys.map((key) => h('kbd', {}, key))), h('dd', {}, text)]),
  );
}

export function addShortcuts() {
  sheet.append(
    button('Close', () => sheet.close()),
    section('On the model', table(ON_THE_MODEL)),
    section('Anywhere', table(SHORTCUTS)),
  );
  find('#help').onclick = () => sheet.showModal();
  addEventListener('keydown', (event) => {
    const isTyping = (event.target as Element).matches('textarea, select, input:is([type=search], [type=number])');
    if (isTyping || sheet.open || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const shortcut = SHORTCUTS.find(([keys]) => keys.includes(key));
    if (shortcut) event.preventDefault();
    shortcut?.[2](shortcut[0].indexOf(key));
  });
}
