// Opens files and URLs, and tells how that is going.
import type { Model, ViewerError } from 'objview';
import { type Origin, announce, baseName, on, origins, showError, viewer } from './app.js';
import { button, find } from './dom.js';
import { forgetLink, readLink } from './link.js';
import { showTab } from './tabs.js';
import { count } from './units.js';

export const SAMPLES = { Vase: 'models/vase.obj', Hourglass: 'models/hourglass.obj', Shell: 'models/shell.obj' };
const CUBE = 'models/cube.obj';
const WELCOME_ORBIT = 'auto auto 150%';
const STAGES = { geometry: 'Reading', materials: 'Loading materials for', done: 'Opened' };

let loadsUnderWay = 0;
let loadingName = '';
let lastLoadMs = 0;
let isWelcome = false;

function nameOf(origin: Origin, entry?: string): string {
  const file =
    typeof origin === 'string' ? undefined : (origin.find(({ name }) => /\.(obj|gz|zip)$/i.test(name)) ?? origin.at(0));
  return baseName(entry ?? file?.name ?? (typeof origin === 'string' ? origin.split(/[?#]/)[0] : 'the folder'));
}

/** Gives nothing if it fails, which the page has then said. */
export async function open(
  origin: Origin,
  { adds = false, entry }: { adds?: boolean; entry?: string } = {},
): Promise<Model | undefined> {
  const [start, before, name] = [performance.now(), viewer.models, nameOf(origin, entry)];
  loadingName = name;
  loadsUnderWay++;
  showError('');
  try {
    // Nobody wants their model beside the cube.
    if (adds && !isWelcome) await viewer.add(origin, { entry });
    else await viewer.load(origin, { entry });
    lastLoadMs = performance.now() - start;
    // These files may only have completed a model that was loading when they came.
    const model = viewer.models.find((model) => !before.includes(model) && !origins.has(model));
    if (model) origins.set(model, typeof origin === 'string' ? new URL(origin, location.href).href : origin);
    return model;
  } catch (error) {
    if ((error as Error).name !== 'AbortError') showError(`Cannot open “${name}”. ${(error as ViewerError).message}`);
    return undefined;
  } finally {
    if (--loadsUnderWay === 0) find('#loading').hidden = true;
  }
}

/** Opens what the user chose. */
export async function openChosen(origin: Origin, options: { adds?: boolean; entry?: string } = {}) {
  const loose =
    typeof origin === 'string' || options.entry
      ? []
      : origin.filter((file) => /\.obj(\.gz)?$/i.test(file.name) && !file.webkitRelativePath);
  const wasWelcome = isWelcome;
  const model = await open(origin, { entry: loose.at(0)?.name, ...options });
  if (model && (!options.adds || wasWelcome)) leaveForNewScene();
  announce('scene');
  if (!model) return;
  // Models that are dropped side by side are all wanted. Of those in a folder or a zip, only some may be.
  for (const { name } of loose.slice(1)) {
    if (!(await open(origin, { adds: true, entry: name }))) break;
    announce('scene');
  }
  if (!options.entry && loose.length === 0 && model.info.models.length > 1) showTab('Models');
}

function leaveForNewScene() {
  forgetLink();
  viewer.jumpCameraToGoal();
  endWelcome();
}

function endWelcome() {
  if (isWelcome) Object.assign(viewer, { autoRotate: false, tumble: false });
  if (viewer.cameraOrbit === WELCOME_ORBIT) viewer.removeAttribute('camera-orbit');
  isWelcome = false;
}

/** Asks for files, and opens them. */
export function pickFiles({ adds = false, folder = false } = {}) {
  const picker = find<HTMLInputElement>('#picker');
  picker.webkitdirectory = folder;
  picker.dataset.adds = adds ? 'yes' : '';
  picker.click();
}

function showStatus() {
  const sum = (field: 'vertices' | 'triangles' | 'lines' | 'points') =>
    viewer.models.reduce((sum, { info }) => sum + info[field], 0);
  const problems = viewer.models.flatMap(({ info }) => info.warnings).length;
  const missing = viewer.models.flatMap(({ info }) => info.missing);
  const name =
    viewer.models.length > 1 ? count(viewer.models.length, 'model') : baseName(viewer.model?.info.file ?? '');
  const parts = [
    name,
    count(sum('vertices'), 'vertex', 'vertices'),
    count(sum('triangles'), 'triangle'),
    sum('lines') > 0 && count(sum('lines'), 'line'),
    sum('points') > 0 && count(sum('points'), 'point'),
    `${Math.round(lastLoadMs).toLocaleString()} ms`,
  ];
  const summary =
    missing.length > 0
      ? `Missing: ${missing.slice(0, 2).join(', ')}${missing.length > 2 ? '…' : ''}`
      : count(problems, 'problem');
  find('#status').replaceChildren(
    viewer.loaded ? parts.filter(Boolean).join(' · ') : '',
    problems > 0 ? button(summary, () => showTab('Problems'), { class: 'warning' }) : '',
  );
  find('#welcome').hidden = viewer.loaded && !isWelcome;
  document.title = viewer.loaded && !isWelcome ? `${name} – objview` : 'objview';
  viewer.alt = name;
}

export async function start() {
  const picker = find<HTMLInputElement>('#picker');
  picker.addEventListener('change', () => {
    const files = [...picker.files!];
    picker.value = '';
    if (files.length > 0) void openChosen(files, { adds: Boolean(picker.dataset.adds) });
  });
  find('#open').onclick = () => pickFiles();
  find('#add').onclick = () => pickFiles({ adds: true });
  find('#cancel').onclick = () => viewer.cancelLoad();
  find('#error button').onclick = () => showError('');
  find('#samples').append(...Object.entries(SAMPLES).map(([name, url]) => button(name, () => openChosen(url))));
  addDropping();

  viewer.addEventListener('progress', ({ detail: { totalProgress, stage } }) => {
    find('#loading').hidden = stage === 'done' || loadsUnderWay === 0;
    find('#stage').textContent = `${STAGES[stage]} ${loadingName}`;
    find<HTMLProgressElement>('#loading progress').value = totalProgress;
  });
  // Loads that the page did not start, and faults outside any load.
  viewer.addEventListener('error', ({ detail }) => loadsUnderWay === 0 && showError(detail.message));
  viewer.addEventListener('load', () => {
    if (loadsUnderWay > 0) return;
    endWelcome();
    announce('scene');
  });
  on('scene', showStatus);

  const linked = readLink();
  for (const [index, { url, entry, restore }] of linked.entries()) {
    const model = await open(url, { adds: index > 0, entry });
    if (model) restore(model);
  }
  if (linked.length === 0) {
    isWelcome = true;
    Object.assign(viewer, { autoRotate: true, tumble: true, cameraOrbit: WELCOME_ORBIT });
    await open(CUBE);
  }
  announce('scene');
}

function addDropping() {
  viewer.addEventListener('files-dropped', (event) => {
    event.preventDefault();
    void openChosen(event.detail);
  });
  // A drop beside the viewer counts too, where the browser would leave the page for the file.
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    if (event.target === viewer || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    viewer.dispatchEvent(new DragEvent('drop', { dataTransfer: event.dataTransfer, cancelable: true }));
  });
}
