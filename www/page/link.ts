// Links that restore a view. `docs/page.md` has the format, which every later release must still read.
import type { Model, Vector3 } from 'objview';
import { origins, viewer } from './app.js';

const VERSION = '1';

/** The viewer's attributes that a link may set. */
const ATTRIBUTES =
  'camera-orbit camera-target field-of-view projection up-axis shading wireframe exposure flat flip-normals flip-v shadow-intensity ambient-occlusion grid axes section-plane auto-rotate'.split(
    ' ',
  );

/** The attributes that would show the view as it is now. */
export function viewAttributes(): [string, string][] {
  const camera = { 'camera-orbit': String(viewer.getCameraOrbit()), 'camera-target': String(viewer.getCameraTarget()) };
  const set = ATTRIBUTES.filter((name) => viewer.hasAttribute(name)).map((name) => [name, viewer.getAttribute(name)!]);
  return Object.entries({ ...(Object.fromEntries(set) as Record<string, string>), ...camera });
}

/** `[1, 2, 3, 7]` as `1-3.7`. */
function ranges(numbers: Iterable<number>): string {
  const runs: number[][] = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === number - 1) runs.at(-1)![1] = number;
    else runs.push([number]);
  }
  return runs.map((run) => run.join('-')).join('.');
}

/** Nothing unless every model came by URL. */
export function makeLink(): string | undefined {
  const urls = viewer.models.map((model) => origins.get(model));
  if (urls.length === 0 || !urls.every((url) => typeof url === 'string')) return undefined;
  const view = new URLSearchParams([['v', VERSION], ...viewAttributes()]);
  viewer.models.forEach((model, index) => {
    const { position, rotation, scale } = model.transform;
    const place = [...position, ...rotation, ...scale].join(' ');
    if (model.info.models.length > 1) view.set(`entry${index}`, model.info.file);
    if (model.hiddenParts.size > 0) view.set(`hide${index}`, ranges(model.hiddenParts));
    if (place !== '0 0 0 0 0 0 1 1 1') view.set(`place${index}`, place);
  });
  return `${location.origin}${location.pathname}?${new URLSearchParams(urls.map((url) => ['src', url]))}#${view}`;
}

/** The models that the page's address names, each with what to do once it has loaded. */
export function readLink(): { url: string; entry?: string; restore(model: Model): void }[] {
  const view = new URLSearchParams(location.hash.slice(1));
  // A link holds the whole view, so it overrides the visitor's own settings.
  for (const name of view.has('v') ? ATTRIBUTES : []) {
    if (view.has(name)) viewer.setAttribute(name, view.get(name)!);
    else viewer.removeAttribute(name);
  }
  const urls = new URLSearchParams(location.search).getAll('src').filter(Boolean);
  return urls.map((url, index) => ({
    url,
    entry: view.get(`entry${index}`) ?? undefined,
    restore(model) {
      const hidden = new Uint8Array(model.info.parts.length);
      for (const [first, last = first] of view
        .get(`hide${index}`)
        ?.split('.')
        .map((run) => run.split('-').map(Number)) ?? []) {
        hidden.fill(1, first, last + 1);
      }
      if (hidden.includes(1)) model.hide([...hidden.keys()].filter((part) => hidden[part]));
      const place = view.get(`place${index}`)?.split(' ').map(Number) ?? [];
      const [position, rotation, scale] = [0, 3, 6].map((start) => place.slice(start, start + 3) as Vector3);
      if (place.length === 9 && place.every(Number.isFinite)) model.setTransform({ position, rotation, scale });
    },
  }));
}

/** The address no longer says what is showing, and its camera and cut suit no other model. */
export function forgetLink() {
  if (location.search || location.hash) history.replaceState(null, '', location.pathname);
  for (const name of ['camera-orbit', 'camera-target', 'section-plane']) viewer.removeAttribute(name);
}
