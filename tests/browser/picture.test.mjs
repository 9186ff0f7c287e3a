// Properties of the picture: light, maps, transparency and the ways to look.
import assert from 'node:assert/strict';
import {
  BLUE,
  FLAT_VIEW,
  GREEN,
  PAINTED_SQUARE,
  RED,
  SQUARE,
  beforeEach,
  test,
  useHarness,
} from './support/harness.mjs';
import { assertNear, makePng } from './support/picture.mjs';

const harness = useHarness();
beforeEach(() => harness.open({ ...FLAT_VIEW, shading: 'lit' }));

const brightness = ([red, green, blue]) => (red + green + blue) / 3;
const plain = (colour) => makePng(2, 2, () => colour);
const halves = (left, right) => makePng(128, 128, (x) => (x < 64 ? left : right));
const [BLACK, WHITE] = [
  [0, 0, 0],
  [255, 255, 255],
];

async function look(files, attributes = {}) {
  await harness.set(attributes);
  assert.equal((await harness.show(files)).error, undefined);
  return harness.picture();
}

const square = (statements, images = {}, obj = PAINTED_SQUARE) =>
  look({ 'model.obj': obj, 'model.mtl': `newmtl m\n${statements}`, ...images });

/** Squares across the view at these depths, each with its material. */
function panes(...layers) {
  const pane = ([material, z]) => `v 0 0 ${z}\nv 1 0 ${z}\nv 1 1 ${z}\nv 0 1 ${z}\nusemtl ${material}\nf -4 -3 -2 -1\n`;
  const library =
    'newmtl red\nKd 1 0 0\nd 0.5\nnewmtl blue\nKd 0 0 1\nd 0.5\nnewmtl green\nKd 0 1 0\nd 0.3\nnewmtl wall\nKd 0 1 0';
  return { 'model.obj': `mtllib model.mtl\n${layers.map(pane).join('')}`, 'model.mtl': library };
}

test('a lit surface that faces the camera keeps its colour, and exposure scales it', async () => {
  assertNear((await square('Kd 0.2 0.5 0.8')).middle, [51, 128, 204, 255], 12);
  await harness.set({ exposure: 0.25 });
  assertNear((await harness.picture()).middle, [22, 62, 102, 255], 8);
});

test('no side is left black or washed out, whatever the library says', async () => {
  await harness.load('/models/cube.obj');
  for (const orbit of ['35deg 70deg', '215deg 130deg', '100deg 5deg']) {
    await harness.set({ 'camera-orbit': orbit });
    assert.equal(
      (await harness.picture()).count((r, g, b, a) => a === 255 && (r < 90 || b > 150)),
      0,
    );
  }
  await harness.set(FLAT_VIEW);
  await harness.set({ shading: 'lit' });
  assertNear((await square('Kd 0.6 0 0\nKa 1 1 1\nKs 1 1 1\nNs 0\nillum 2')).middle, [155, 0, 0, 255], 60);
});

test('light does not depend on winding or on which way normals point', async () => {
  const face = (normal, corners) => `${SQUARE}vn 0.3 0 ${normal}\nvn -0.3 0 ${-normal}\nf ${corners}`;
  const usual = await look({ 'model.obj': face(1, '1//1 2//1 3//1 4//1') });
  for (const corners of ['4//1 3//1 2//1 1//1', '1//2 2//2 3//2 4//2'])
    assert.equal((await look({ 'model.obj': face(1, corners) })).difference(usual), 0);
});

test('a normal map tilts the light the right way, on mirrored UVs too', async () => {
  // The key light is up and to the left.
  const lit = async (normal, obj, option = '') =>
    brightness((await square(`norm ${option} n.png`, { 'n.png': plain(normal) }, obj)).middle);
  const [left, right, up, down] = [
    [50, 128, 230],
    [205, 128, 230],
    [128, 205, 230],
    [128, 50, 230],
  ];
  assert.ok((await lit(left)) > (await lit(right)) + 20);
  assert.ok((await lit(up)) > (await lit(down)) + 20);
  assertNear(await lit(right, PAINTED_SQUARE.replace('1/1 2/2 3/3 4/4', '1/2 2/1 3/4 4/3')), await lit(left), 2);
  assertNear(await lit(left, undefined, '-bm 0'), await lit([128, 128, 255]), 2);
  assertNear(await lit([188, 188, 255]), await lit([128, 128, 255]), 2);
});

test('a height map lights the slope that rises away from the light', async () => {
  const ridge = makePng(128, 128, (x) => Array(3).fill(255 - 4 * Math.abs(x - 63.5)));
  const picture = await square('bump -bm 60 h.png', { 'h.png': ridge });
  assert.ok(brightness(picture.probe(0.25, 0.5)) > brightness(picture.probe(0.75, 0.5)) + 20);
});

test('each map changes the side that it marks', async () => {
  await harness.set({ 'camera-orbit': '14deg 108deg auto' });
  for (const [statements, sign] of [
    ['Kd 0 0 0\nmap_Ke m.png', 1],
    ['Kd 0 0 0\nKs 1 1 1\nNs 30\nmap_Ks m.png', 1],
    ['Kd 0 0 0\nKs 1 1 1\nNs 60\nmap_Ns m.png', 1],
    ['Kd 0 0 0\nPr 0.3\nmap_Pr -mm 0.4 0.6 m.png', -1],
    ['Kd 0.5 0.5 0.5\nPr 0.4\nmap_Pm m.png', 1],
    ['Kd 0.5 0.5 0.5\nKa 1 1 1\nmap_Ka m.png', 1],
  ]) {
    // These normals mirror the key light into the camera.
    const obj = PAINTED_SQUARE.replace('usemtl', 'vn 0 0 1\nusemtl').replace(/(\d\/\d)/g, '$1/1');
    const picture = await square(statements, { 'm.png': halves(BLACK, WHITE) }, obj);
    assert.ok(sign * (brightness(picture.probe(0.75, 0.5)) - brightness(picture.probe(0.25, 0.5))) > 8, statements);
  }
});

test('-clamp, -s, -mm and -imfchan apply', async () => {
  await harness.set({ shading: 'unlit' });
  const images = { 't.png': halves(RED, BLUE) };
  assertNear((await square('map_Kd -s 2 1 t.png', images)).probe(0.6, 0.5), RED);
  assertNear((await square('map_Kd -s 2 1 -clamp on t.png', images)).probe(0.6, 0.5), BLUE);
  const masked = await square('Kd 0 1 0\nmap_d -imfchan b -mm 0.2 0.4 t.png', images);
  assertNear([masked.probe(0.25, 0.5)[3], masked.probe(0.75, 0.5)[3]], [51, 153], 3);
});

test('two panes of glass blend exactly, and any number in any order alike', async () => {
  const [red, blue, green] = [
    ['red', 0.2],
    ['blue', 0.1],
    ['green', 0],
  ];
  assertNear((await look(panes(blue, red), { shading: 'unlit' })).middle, [170, 0, 85, 191], 3);
  assertNear((await look(panes(red, ['wall', 0]))).middle, [128, 128, 0, 255], 3);
  assertNear((await look(panes(red, ['wall', 1]))).middle, GREEN, 3);
  await harness.set({ shading: 'lit', 'camera-orbit': '30deg 70deg auto' });
  assert.equal((await look(panes(red, blue, green))).difference(await look(panes(green, red, blue))), 0);
});

test('a model that is wholly transparent is shown, with a warning', async () => {
  const info = await harness.show({ 'model.obj': PAINTED_SQUARE, 'model.mtl': 'newmtl m\nd 0' });
  assert.deepEqual([info.warnings[0].code, (await harness.picture()).middle[3]], ['invisible', 255]);
});

test('a cut-out has no dark fringe', async () => {
  await harness.set({ shading: 'unlit' });
  const leaf = makePng(300, 300, (x, y) => (Math.hypot(x - 150, y - 150) < 100 ? WHITE : [0, 0, 0, 0]));
  const picture = await square('map_Kd t.png', { 't.png': leaf });
  assert.ok(picture.count((r, g, b, a) => a > 30 && a < 225) > 100);
  assert.equal(
    picture.count((r, g, b, a) => a > 30 && r < 240),
    0,
  );
});

test('pixel art stays crisp, and a fine pattern far away is the mean of its light', async () => {
  await harness.set({ shading: 'unlit' });
  const checks = (side) => ({ 't.png': makePng(side, side, (x, y) => ((x + y) % 2 ? WHITE : BLACK)) });
  assert.ok((await square('map_Kd t.png', checks(8))).count((r, g, b, a) => a === 255 && r > 5 && r < 250) < 50);
  assertNear((await square('map_Kd t.png', checks(2048))).middle, [188, 188, 188, 255], 4);
});

test('edges are anti-aliased', async () => {
  assert.ok(
    (await look({ 'model.obj': `${SQUARE}f 1 2 3` }, { 'camera-orbit': '20deg 80deg' })).count(
      (r, g, b, a) => a > 0 && a < 255,
    ) > 200,
  );
});

test('a millimetre part shows on a ten kilometre site', async () => {
  const flat = (half, y, material) =>
    `v ${-half} ${y} ${half}\nv ${half} ${y} ${half}\nv ${half} ${y} ${-half}\nv ${-half} ${y} ${-half}\nusemtl ${material}\nf -4 -3 -2 -1\n`;
  const obj = `mtllib model.mtl\n${flat(0.0005, 0.001, 'part')}${flat(5, 0, 'yard')}${flat(5000, -1, 'site')}`;
  const files = {
    'model.obj': obj,
    'model.mtl': 'newmtl part\nKd 1 0 0\nnewmtl yard\nKd 0 1 0\nnewmtl site\nKd 0 0 1',
  };
  const picture = await look(files, {
    shading: 'unlit',
    projection: null,
    'camera-target': '0 0.001 0',
    'camera-orbit': '0deg 80deg 0.006',
  });
  assertNear([picture.middle, picture.pixel(200, 350)].flat(), [...RED, ...GREEN]);
});

test('points are round, and lines keep their width on a dense screen', async () => {
  const dot = await look({ 'model.obj': 'v 0 0 0' });
  assert.deepEqual([dot.probe(0.01, 0.99)[3], dot.probe(0.5, 0.99)[3] > 0, dot.box.width > 8], [0, true, true]);
  const line = { 'model.obj': 'v 0 0 0\nv 1 0 0\nl 1 2' };
  const thin = await look(line);
  await harness.open(FLAT_VIEW, { deviceScaleFactor: 3 });
  const dense = await look(line);
  assert.ok(dense.width === 1200 && thin.box.height <= 2 && dense.box.height >= 3);
});

test('a wireframe keeps quads as quads, and sharp edges leave out flat ones', async () => {
  const files = { 'model.obj': `${SQUARE}v 2 0 0\nv 2 1 0\nf 1 2 3 4\nf 2 5 6 3` };
  const isWire = (r, g, b) => b > r + 40;
  const wireAt = (picture, x, y) =>
    [-1, 0, 1].some((step) => isWire(...picture.probe(x + step / picture.box.width, y)));
  const polygons = await look(files, { wireframe: '', shading: 'unlit' });
  assert.deepEqual([wireAt(polygons, 0.5, 0.5), wireAt(polygons, 0.25, 0.5)], [true, false]);
  const sharp = await look(files, { wireframe: 'sharp' });
  assert.ok(!wireAt(sharp, 0.5, 0.5) && sharp.count(isWire) > 500);
  await harness.set({ wireframe: null });
  assert.equal((await harness.picture()).count(isWire), 0);
});

test('the ways to look show what they are for', async () => {
  const files = {
    'model.obj': PAINTED_SQUARE.replace('usemtl', 'vn 0.6 0 0.8\nusemtl').replace(/(\d\/\d)/g, '$1/1'),
    'model.mtl': 'newmtl m\nmap_Kd t.png',
    't.png': makePng(1, 2, (x, y) => (y ? BLUE : GREEN)),
  };
  const isRed = ([red, green]) => red > 2 * green;
  assertNear((await look(files, { shading: 'normals' })).middle, [204, 128, 230, 255], 2);
  assertNear((await look(files, { flat: '' })).middle, [128, 128, 255, 255], 2);
  assertNear((await look(files, { 'flip-normals': '' })).middle, [128, 128, 0, 255], 2);
  assert.ok(isRed((await look(files, { shading: 'backfaces' })).middle));
  assert.ok(!isRed((await look(files, { 'flip-normals': null })).middle));
  assertNear((await look(files, { shading: 'clay' })).probe(0.5, 0.75), [190, 182, 174, 255]);
  const checker = await look(files, { shading: 'checker' });
  assert.ok(Math.abs(brightness(checker.probe(0.47, 0.53)) - brightness(checker.probe(0.53, 0.53))) > 40);
  assertNear((await look(files, { shading: 'unlit', 'flip-v': '' })).probe(0.5, 0.75), BLUE);
  assertNear(
    (await look(files, { 'flip-v': null, 'up-axis': 'z', 'camera-orbit': '0deg 0deg' })).probe(0.5, 0.75),
    GREEN,
  );
});

test('shadow, occlusion, grid, axes and a cut each show, and leave nothing behind', async () => {
  await harness.set({ 'camera-orbit': '35deg 60deg 130%', projection: null });
  await harness.load('/models/hourglass.obj');
  const bare = await harness.picture();
  const checks = {
    'shadow-intensity': ['1', (picture) => picture.count((r, g, b, a) => a > 20 && r + g + b === 0) > 500],
    'ambient-occlusion': ['', (picture) => picture.drawn === bare.drawn && picture.difference(bare) > 500],
    grid: ['', (picture) => picture.drawn > bare.drawn + 2000],
    axes: ['', (picture) => picture.count((r, g, b, a) => a > 100 && g > r + 60 && g > b + 60) > 10],
    'section-plane': ['0 1 0 0', (picture) => picture.box.top > bare.box.top + 50],
  };
  for (const [name, [value, holds]] of Object.entries(checks)) {
    await harness.set({ [name]: value });
    assert.ok(holds(await harness.picture()), name);
    await harness.set({ [name]: null });
    assert.equal((await harness.picture()).difference(bare), 0, name);
  }
});
