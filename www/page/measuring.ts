// Distances and angles between points that the user picks, and their drawing over the viewer.
import type { Model, Vector3 } from 'objview';
import { on, onTap, onViewChange, viewer } from './app.js';
import { facts, find, h, note, svg } from './dom.js';
import { figure, measure } from './units.js';

const SNAP_PX = 14;
const POINTS_NEEDED = { '': 0, distance: 2, angle: 3 };

type Mode = keyof typeof POINTS_NEEDED;

let points: { model: Model; position: Vector3 }[] = [];

export const measuring = {
  mode: '' as Mode,
  snaps: true,
  readout: h('div', { role: 'status' }),
  /** Tells the panel's buttons. */
  changed: () => {},

  /** Starts a kind of measurement, or ends it if it is under way. */
  toggle(mode: Mode) {
    [this.mode, points] = [this.mode === mode ? '' : mode, []];
    viewer.classList.toggle('measuring', Boolean(this.mode));
    if (this.mode) viewer.autoRotate = false;
    this.changed();
    update();
  },
};

/** In the file's own coordinates, unless the points are on different models. */
function places(): Vector3[] {
  const isOneModel = points.every(({ model }) => model === points[0].model);
  return points.map(({ model, position }) => (isOneModel ? position : viewer.project(position, model)!.shared));
}

const minus = (a: Vector3, b: Vector3) => a.map((value, axis) => value - b[axis]);

function result(): string | undefined {
  if (points.length === 0 || points.length < POINTS_NEEDED[measuring.mode]) return undefined;
  const [a, b, c] = places();
  if (measuring.mode === 'distance') return measure(Math.hypot(...minus(a, b)));
  const [u, v] = [minus(a, b), minus(c, b)];
  const cosine = u.reduce((sum, value, axis) => sum + value * v[axis], 0) / (Math.hypot(...u) * Math.hypot(...v));
  return Number.isNaN(cosine)
    ? 'No angle'
    : `${((Math.acos(Math.min(Math.max(cosine, -1), 1)) * 180) / Math.PI).toFixed(2)}°`;
}

function update() {
  const [value, at] = [result(), places()];
  const entries = at.map((place, index): [string, string] => [`Point ${index + 1}`, place.map(figure).join('; ')]);
  if (value && measuring.mode === 'distance')
    entries.unshift([
      'Along X, Y, Z',
      minus(at[1], at[0])
        .map((step) => measure(Math.abs(step)))
        .join('; '),
    ]);
  if (value) entries.unshift([measuring.mode === 'distance' ? 'Distance' : 'Angle', value]);
  const hint =
    measuring.mode === 'angle'
      ? 'Click three points on the model. The second is the corner.'
      : 'Click two points on the model.';
  measuring.readout.replaceChildren(
    measuring.mode && !value ? note(hint) : '',
    entries.length > 0 ? facts(entries) : '',
  );
  draw();
}

function draw() {
  const spots = points
    .map(({ model, position }) => viewer.project(position, model))
    .filter((spot) => spot?.isInFront === true);
  const drawing = find('#measurement');
  if (spots.length === 0) return drawing.replaceChildren();
  const [label, [first, second = first]] = [result(), spots.map((spot) => spot!)];
  const [x, y] =
    measuring.mode === 'angle' ? [second.x, second.y] : [(first.x + second.x) / 2, (first.y + second.y) / 2];
  drawing.replaceChildren(
    svg('polyline', { points: spots.map((spot) => `${spot!.x},${spot!.y}`).join(' ') }),
    ...spots.map((spot) => svg('circle', { cx: spot!.x, cy: spot!.y, r: 5 })),
    svg('text', { x, y: y - 12 }, label),
  );
}

onTap((x, y) => {
  const hit = measuring.mode ? viewer.pick(x, y) : null;
  if (!hit) return;
  const [vertex, box] = [viewer.project(hit.vertex, hit.model)!, viewer.getBoundingClientRect()];
  const snaps = measuring.snaps && Math.hypot(box.left + vertex.x - x, box.top + vertex.y - y) < SNAP_PX;
  if (points.length === POINTS_NEEDED[measuring.mode]) points = [];
  points.push({ model: hit.model, position: snaps ? hit.vertex : hit.position });
  update();
});
on('scene', () => {
  points = points.filter(({ model }) => viewer.models.includes(model));
  update();
});
on('units', update);
on('layout', update);
onViewChange(draw);
