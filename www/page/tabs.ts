// The panels, as ARIA tabs. A panel is built when it is first seen after the scene has changed.
import { on } from './app.js';
import { find, h } from './dom.js';

export interface Panel {
  name: string;
  render(): Node[];
  /** A count to show on its tab. */
  badge?(): number;
}

const tabs: { panel: Panel; tab: HTMLElement; body: HTMLElement; isStale: boolean }[] = [];
const isNarrow = matchMedia('(width < 760px)');
let current = '';

function refresh() {
  const isOpen = !document.body.classList.contains('folded');
  find('#toggle-panels').ariaExpanded = String(isOpen);
  for (const entry of tabs) {
    const isCurrent = entry.panel.name === current;
    Object.assign(entry.tab, { ariaSelected: String(isCurrent), tabIndex: isCurrent ? 0 : -1 });
    entry.tab.dataset.badge = String(entry.panel.badge?.() || '');
    entry.body.hidden = !isCurrent;
    if (isCurrent && isOpen && entry.isStale) {
      entry.isStale = false;
      entry.body.replaceChildren(...entry.panel.render());
    }
  }
}

export function showTab(name: string) {
  current = name;
  togglePanels(true);
}

export function togglePanels(isOpen = document.body.classList.contains('folded')) {
  document.body.classList.toggle('folded', !isOpen);
  refresh();
}

export function addTabs(panels: Panel[]) {
  for (const panel of panels) {
    const id = panel.name.toLowerCase();
    // On a phone the tabs stay in view, and the open one folds its panel away.
    const onclick = () => (isNarrow.matches && current === panel.name ? togglePanels() : showTab(panel.name));
    const tab = h('button', { role: 'tab', id: `tab-${id}`, 'aria-controls': id, onclick }, panel.name);
    tabs.push({
      panel,
      tab,
      body: h('div', { role: 'tabpanel', id, 'aria-labelledby': tab.id, tabindex: 0 }),
      isStale: true,
    });
  }
  const onkeydown = (event: KeyboardEvent) => {
    const index = tabs.findIndex(({ panel }) => panel.name === current);
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    const { panel, tab } = tabs.at(next % tabs.length)!;
    showTab(panel.name);
    tab.focus();
    event.preventDefault();
  };
  find('#panels').append(
    h('div', { role: 'tablist', onkeydown }, ...tabs.map(({ tab }) => tab)),
    ...tabs.map(({ body }) => body),
  );
  find('#toggle-panels').onclick = () => togglePanels();
  on('scene', () => {
    for (const entry of tabs) entry.isStale = true;
    refresh();
  });
  current = panels[0].name;
  togglePanels(!isNarrow.matches);
}
