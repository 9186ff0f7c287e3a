// Properties of the picture: light, maps, transparency and the ways to look.
import assert from 'node:assert/strict';
import {
  BLUE,
  BROWSER,
  FLAT_VIEW,
  GREEN,
  PAINTED_SQUARE,
  RED,
  SQUARE,
  beforeEach,
  codes,
  test,
  textured,
  useHarness,
} from './support/harness.mjs';
import { assertNear, makePng, plain } from './support/picture.mjs';

const harness = useHarness();
beforeEach(() => harness.open({ ...FLAT_VIEW, shading: 'lit' }));

const brightness = ([red, green, blue]) => (red + green + blue) / 3;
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
  const clamped = await square('map_Kd -s 2 1 -clamp on t.png', images);
  assertNear([...clamped.probe(0.4, 0.5), ...clamped.probe(0.6, 0.5)], [...BLUE, 204, 204, 204, 255]);
  const masked = await square('Kd 0 1 0\nmap_d -imfchan b -mm 0.2 0.4 t.png', images);
  assertNear([masked.probe(0.25, 0.5)[3], masked.probe(0.75, 0.5)[3]], [51, 153], 3);
});

test('around a clamped map the material shows as it does with none', async () => {
  for (const statements of [
    'Kd 0.3 0.3 0.3\nmap_Kd',
    'Kd 0 0.6 1\nmap_Kd',
    'map_d',
    'map_Ke',
    'Pm 1\nPr 0.1\nmap_Pr',
    'Pr 0.3\nmap_Pm',
    'norm',
  ]) {
    const bare = await square(statements.replace(/\S+$/, ''));
    const stamped = await square(`${statements} -s 2 2 -clamp on t.png`, { 't.png': plain([220, 128, 200]) });
    assertNear(stamped.probe(0.75, 0.75), bare.probe(0.75, 0.75), 2);
    assert.ok(stamped.difference(bare, 2) > bare.drawn / 5, statements);
  }
});

test('a texture has its colours at any alpha, whether or not that is opacity', async () => {
  await harness.set({ shading: 'unlit' });
  const texels = [
    [240, 20, 40, 128],
    [10, 200, 30, 0],
  ];
  const tga = Buffer.from([
    0,
    0,
    2,
    ...Array(9).fill(0),
    2,
    0,
    1,
    0,
    32,
    8,
    ...texels.flatMap(([r, g, b, a]) => [b, g, r, a]),
  ]);
  for (const image of [makePng(2, 1, (x) => texels[x]), tga]) {
    assertNear((await square('map_Kd t', { t: image })).probe(0.25, 0.5), texels[0], 4);
    const opaque = await look({ 'model.obj': PAINTED_SQUARE, 'model.mtl': '# Blender\nnewmtl m\nmap_Kd t', t: image });
    assertNear([opaque.probe(0.25, 0.5), opaque.probe(0.75, 0.5)].flat(), [240, 20, 40, 255, 10, 200, 30, 255], 3);
  }
});

test('a large texture is whole, and is not copied once for each slice where that costs all of it', async () => {
  const prepare = () => {
    const { texSubImage2D } = WebGL2RenderingContext.prototype;
    window.uploads = 0;
    WebGL2RenderingContext.prototype.texSubImage2D = function (...values) {
      const isBitmap = values.at(-1) instanceof ImageBitmap;
      for (const start = performance.now(); isBitmap && performance.now() - start < 30;);
      window.uploads += isBitmap;
      return texSubImage2D.apply(this, values);
    };
  };
  const images = { 't.png': makePng(4096, 4096, (x, y) => (y < 4000 ? RED : BLUE)) };
  for (const options of [{}, { prepare }]) {
    await harness.open(FLAT_VIEW, options);
    const picture = await square('map_Kd t.png', images);
    assertNear([picture.probe(0.5, 0.99), picture.probe(0.5, 0.01)].flat(), [...RED, ...BLUE]);
  }
  assert.ok((await harness.page.evaluate(() => window.uploads)) <= 7);
});

test('a PNG that is cut short is named, and Kd shows', async () => {
  const png = makePng(300, 300, (x, y) => [x, (x * y) % 256, 0]);
  for (const length of [45, png.length >> 1]) {
    const info = await harness.show({ ...textured(), 't.png': png.subarray(0, length) });
    assert.deepEqual([codes(info), (await harness.picture()).probe(0.5, 0.1)[3]], [['unsupported-image'], 255]);
  }
});

test('an image that the GPU refuses is named, and Kd shows', async () => {
  const prepare = () => {
    const { prototype } = WebGL2RenderingContext;
    const { texSubImage2D, getError } = prototype;
    let error;
    prototype.texSubImage2D = function (...values) {
      if (values.at(-1) instanceof ImageBitmap) error = this.INVALID_VALUE;
      else texSubImage2D.apply(this, values);
    };
    prototype.getError = function () {
      return [error ?? getError.call(this), (error = undefined)][0];
    };
  };
  await harness.open(FLAT_VIEW, { prepare });
  const info = await harness.show({
    'model.obj': PAINTED_SQUARE,
    'model.mtl': 'newmtl m\nKd 0 0 1\nmap_Kd t.png',
    't.png': plain(RED),
  });
  assert.deepEqual([codes(info), info.missing], [['upload-failed'], []]);
  await harness.assertColour(BLUE);
});

test('stripes stay sharp on a slant that is diagonal in the texture', async () => {
  await harness.set({ shading: 'unlit' });
  // The square is squeezed along the stripes, which run from corner to corner.
  const obj = PAINTED_SQUARE.replace(/v 0 0 0[^t]*0\n/, 'v 0 -0.2 0\nv 1 0 0\nv 0 0.2 0\nv -1 0 0\n');
  const stripes = makePng(512, 512, (x, y) => ((x + y) % 24 < 12 ? WHITE : BLACK));
  const picture = await square('map_Kd t.png', { 't.png': stripes }, obj);
  assert.ok(picture.count((r, g, b, a) => a === 255 && r < 90) > picture.drawn / 5);
});

test("a normal that lies in its face gives the face's own light", async () => {
  await harness.set({ projection: null, 'camera-orbit': '25deg 70deg' });
  const usual = await look({ 'model.obj': `${SQUARE}f 1 2 3 4` });
  assert.equal((await look({ 'model.obj': `${SQUARE}vn 1 0 0\nf 1//1 2//1 3//1 4//1` })).difference(usual), 0);
});

test("the ground's shadow and grid stay under a model's own floor", async () => {
  for (const face of ['f 1 2 3 4', 'f 4 3 2 1']) {
    const files = {
      'model.obj': `v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nv 4 2 4\nv 5 2 4\nv 4 2 5\nf 5 6 7\n${face}\nl 1 5`,
    };
    const bare = await look(files, {
      projection: null,
      'camera-orbit': '35deg 70deg',
      'shadow-intensity': null,
      grid: null,
    });
    const grounded = await look(files, { 'shadow-intensity': 1, grid: '' });
    const isDarker = (_, at) => at % 4 === 0 && bare.data[at + 3] === 255 && grounded.data[at] < bare.data[at] - 8;
    assert.ok(bare.data.filter(isDarker).length < 20, face);
  }
});

test('the axes point as getAxes says, whichever is up', async () => {
  const colours = [
    (r, g, b) => r > g + 90 && r > b + 90,
    (r, g, b) => g > r + 60 && g > b + 60,
    (r, g, b) => b > r + 90 && b > g + 60,
  ];
  for (const up of ['y', 'z', '-x']) {
    const picture = await look(
      { 'model.obj': 'v -1 -1 -1\nv 1 1 1' },
      { axes: '', 'up-axis': up, 'camera-orbit': '35deg 60deg' },
    );
    for (const [axis, [right, upwards]] of (await harness.page.evaluate(() => viewer.getAxes())).entries()) {
      const near = [-1, 0, 1].flatMap((x) =>
        [-1, 0, 1].map((y) => picture.pixel(200 + 80 * right + x, 200 - 80 * upwards + y)),
      );
      assert.ok(
        near.some((pixel) => colours[axis](...pixel)),
        `axis ${axis} with ${up} up`,
      );
    }
  }
});

test('glass shows on a GPU that cannot multisample floats, and no shader has a flat varying', async () => {
  const prepare = () => {
    const { prototype } = WebGL2RenderingContext;
    const { getInternalformatParameter: query, renderbufferStorageMultisample: allocate, shaderSource } = prototype;
    prototype.getInternalformatParameter = function (target, format, name) {
      return format === this.RGBA16F ? new Int32Array() : query.call(this, target, format, name);
    };
    prototype.renderbufferStorageMultisample = function (target, samples, format, ...size) {
      if (samples === 0 || format !== this.RGBA16F) allocate.call(this, target, samples, format, ...size);
    };
    prototype.shaderSource = function (shader, source) {
      shaderSource.call(this, shader, source.replace(/\bflat\b/, 'forbidden'));
    };
  };
  await harness.open({ ...FLAT_VIEW, axes: '' }, { prepare });
  assertNear((await look(panes(['red', 0.2], ['wall', 0]))).pixel(230, 170), [128, 128, 0, 255], 4);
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
  const top = BROWSER === 'webkit' ? 0.88 : 0.99;
  assert.deepEqual([dot.probe(0.01, 0.99)[3], dot.probe(0.5, top)[3] > 0, dot.box.width > 8], [0, true, true]);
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
