// The page. It uses the element's public API and nothing else.
import { onAttributes, viewer } from './app.js';
import { find } from './dom.js';
import { addGizmo } from './gizmo.js';
import { start } from './opening.js';
import { materials } from './panels/materials.js';
import { measurePanel } from './panels/measure.js';
import { models } from './panels/models.js';
import { parts } from './panels/parts.js';
import { problems } from './panels/problems.js';
import { share } from './panels/share.js';
import { view } from './panels/view.js';
import { addShortcuts } from './shortcuts.js';
import { addTabs } from './tabs.js';
import { restoreOptions, toggleOption } from './view-options.js';

restoreOptions();
addTabs([parts, materials, problems, measurePanel, view, models, share]);
addGizmo();
addShortcuts();
find('#fit').onclick = () => viewer.fit();
find('#spin').onclick = () => toggleOption('auto-rotate');
onAttributes(() => (find('#spin').ariaPressed = String(viewer.autoRotate)));
// A link that differs only in its view does not load the page again by itself.
addEventListener('hashchange', () => location.reload());

await start();
// Only secure pages may work offline, and the page does without where that is refused.
navigator.serviceWorker?.register('offline.js').catch(() => {});
