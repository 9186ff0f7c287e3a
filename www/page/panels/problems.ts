// What was missing or repaired, and a way to supply each missing file.
import type { Warning } from 'objview';
import { viewer } from '../app.js';
import { button, h, note, pagedList, section } from '../dom.js';
import { openChosen } from '../opening.js';
import type { Panel } from '../tabs.js';
import { count } from '../units.js';

const warnings = () => viewer.models.flatMap(({ info }) => info.warnings);

function missingItem(name: string) {
  // Whatever the chosen file is called, it stands for this one.
  const supply = () =>
    picker.files?.[0] && openChosen([new File([picker.files[0]], name.replaceAll('"', '').split(/[\\/]/).at(-1)!)]);
  const picker = h('input', { type: 'file', hidden: true, onchange: supply });
  return h(
    'li',
    { class: 'row' },
    h('span', { class: 'wide' }, name),
    picker,
    button('Supply…', () => picker.click(), { 'aria-label': `Supply ${name}` }),
  );
}

function warningItem({ message, file, line, count: times }: Warning) {
  const place = [file, line && `line ${line}`, times > 1 && count(times, 'time')].filter(Boolean).join(' · ');
  return h('li', {}, h('p', {}, message), note(place));
}

export const problems: Panel = {
  name: 'Problems',
  badge: () => warnings().length,
  render() {
    if (warnings().length === 0) return [note('No problems found. Measure can check the mesh itself.')];
    const missing = [...new Set(viewer.models.flatMap(({ info }) => info.missing))];
    const supplies =
      missing.length > 0
        ? [section('Missing files', note('Drop them on the model, or choose each.'), pagedList(missing, missingItem))]
        : [];
    return [...supplies, section('Warnings', pagedList(warnings(), warningItem))];
  },
};
