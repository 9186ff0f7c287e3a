// Finding files, by URL and by drop, and what happens when servers and files misbehave.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import {
  BLUE,
  FLAT_VIEW,
  GREEN,
  PAINTED_SQUARE,
  RED,
  beforeEach,
  codes,
  filesIn,
  test,
  textured,
  useHarness,
} from './support/harness.mjs';
import { assertNear, makePng } from './support/picture.mjs';

const harness = useHarness();
beforeEach(() => harness.open(FLAT_VIEW));

const green = makePng(4, 4, () => GREEN);
const painted = { 'model.obj': PAINTED_SQUARE, 'model.mtl': 'newmtl m\nKd 1 0 0' };

function zip(files, ...options) {
  const { folder, url } = harness.write(files);
  execFileSync('zip', ['-qr', ...options, 'pack.zip', '.'], { cwd: folder });
  return { path: join(folder, 'pack.zip'), url: `${url}pack.zip` };
}

test('no frame shows a model before its slow library has come', async () => {
  const { url } = harness.write(painted);
  let release;
  harness.routes.set(`${url}model.mtl`, () => new Promise((resolve) => (release = () => resolve(false))));
  const loading = harness.load(`${url}model.obj`);
  for (const start = Date.now(); Date.now() - start < 2500;) assert.equal((await harness.screenshot()).middle[3], 0);
  release();
  await loading;
  await harness.eventually(async () => {
    const { middle } = await harness.screenshot();
    if (middle[3] > 0 && middle[1] > 0) harness.problems.push(`a frame showed ${middle}`);
    assertNear(middle, RED);
  });
});

test('a failed load says why, and the model that was showing stays', async () => {
  await harness.show(painted);
  harness.routes.set('/broken.obj', (_, response) => response.writeHead(500).end());
  harness.routes.set('/page.obj', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Not here'),
  );
  harness.routes.set(
    '/cut.obj',
    (_, response) =>
      response.writeHead(200, { 'content-length': 9000 }).write(PAINTED_SQUARE.repeat(9), () => response.destroy()) ||
      true,
  );
  const halfGzip = harness.write({ 'a.obj.gz': gzipSync(PAINTED_SQUARE).subarray(0, 40) }).url;
  for (const [url, error, words] of [
    ['/gone.obj', 'not-found', /404/],
    ['/broken.obj', 'network', /500/],
    ['/page.obj', 'not-found', /web page/],
    ['/cut.obj', 'network', /cut/],
    [`${harness.otherServer.origin}/models/cube.obj`, 'network', /CORS/],
    [`${halfGzip}a.obj.gz`, 'unreadable', /cut short/],
    [zip(painted, '-P', 'secret').url, 'unreadable', /password/],
    [zip({ 'a.txt': 'a', 'b.txt': 'b' }).url, 'not-obj', /no OBJ model in the zip/],
    ['http://', 'not-found', /not a URL/],
  ]) {
    const outcome = await harness.load(url);
    assert.equal(outcome.error, error, url);
    assert.match(outcome.message, words);
  }
  await harness.assertColour(RED);
});

test('redirects, query strings and gzip encoding with no length change nothing', async () => {
  const { url } = harness.write({ ...textured(), 't.png': green });
  harness.routes.set('/latest/model.obj', (_, response) =>
    response.writeHead(302, { location: `${url}model.obj?signed=1` }).end(),
  );
  harness.routes.set(`${url}model.obj`, (_, response) => {
    response.writeHead(200, { 'content-encoding': 'gzip' }).write(gzipSync(PAINTED_SQUARE));
    return response.end();
  });
  assert.deepEqual(codes(await harness.load('/latest/model.obj?v=2#top')), []);
  await harness.assertColour(GREEN);
});

test('a web page in place of a texture counts as missing, and textures/ is tried next', async () => {
  const { url } = harness.write({ ...textured(), 'textures/t.png': green, 't.png': '<!doctype html>' });
  assert.deepEqual((await harness.load(`${url}model.obj`)).missing, []);
  await harness.assertColour(GREEN);
  assert.deepEqual((await harness.show({ ...textured(), 't.png': '<!doctype html>' })).missing, ['t.png']);
});

test('textures that are queued behind silent ones are given up with them, unasked', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `${index}.png`);
  const { url } = harness.write({
    'model.obj': PAINTED_SQUARE + names.map((name) => `\nusemtl ${name}\nf 1 2 3`).join(''),
    'model.mtl': names.map((name) => `newmtl ${name}\nmap_Kd ${name}\n`).join(''),
  });
  for (const name of names) harness.routes.set(url + name, () => true);
  assert.deepEqual((await harness.load(`${url}model.obj`)).missing, names);
  assert.ok(!harness.requests.includes(url + names.at(-1)));
});

test('a library that is named after a texture was given up is still asked for', async () => {
  const { url } = harness.write({ 'first.mtl': 'newmtl unused\nmap_Kd t.png', 'model.mtl': painted['model.mtl'] });
  let model;
  harness.routes.set(`${url}model.obj`, (_, response) =>
    (model = response).write(`mtllib first.mtl\n${'#\n'.repeat(2000)}`),
  );
  harness.routes.set(`${url}t.png`, (_, response) =>
    response.on('close', () => setTimeout(() => model.end(PAINTED_SQUARE), 1500)),
  );
  assert.deepEqual(codes(await harness.load(`${url}model.obj`)), []);
  await harness.assertColour(RED);
});

test('a texture that never answers is given up', async () => {
  const { url } = harness.write(textured());
  harness.routes.set(`${url}t.png`, () => true);
  const info = await harness.load(`${url}model.obj`);
  assert.deepEqual([info.missing, codes(info)], [['t.png'], ['timed-out']]);
});

test('a model fetches from no other origin, unless the page maps its names', async () => {
  const elsewhere = `${harness.write({ 'far.png': green }).url}far.png`;
  harness.routes.set(elsewhere, (_, response) => !response.setHeader('access-control-allow-origin', '*'));
  const foreign = harness.otherServer.origin + elsewhere;
  for (const name of [foreign, foreign.replace('http:', ''), foreign.replace('http:', '').replaceAll('/', '\\')]) {
    assert.deepEqual((await harness.show(textured(name))).missing, [name]);
  }
  assert.ok(!harness.requests.includes(elsewhere));

  await harness.page.evaluate(
    (url) => (viewer.resolveUrl = async (name) => (name === 't.png' ? `${url}?signature=1` : undefined)),
    foreign,
  );
  await harness.show(textured());
  await harness.assertColour(GREEN);
});

test('dropped files cause no request, whatever they name', async () => {
  const named = `${harness.server.origin}/models/vase-colour.png`;
  const { folder } = harness.write(textured(named));
  await harness.picture();
  harness.requests.length = 0;
  assert.deepEqual((await harness.drop(filesIn(folder))).missing, [named]);
  assert.deepEqual(harness.requests, []);
});

test(
  'a dropped folder is searched at every depth, in any case and Unicode form',
  { skip: harness.needsChromium },
  async () => {
    const files = {
      'a/b/model.obj': PAINTED_SQUARE,
      'a/MODEL.MTL': 'newmtl m\nmap_Kd caf\u00e9.png',
      'c/CAFE\u0301.PNG': green,
    };
    for (let filler = 0; filler < 120; filler++) files[`c/${filler}.txt`] = '';
    assert.deepEqual(codes(await harness.drop([harness.write(files).folder])), []);
    await harness.assertColour(GREEN);
  },
);

test('files that come later complete the model, and the camera stays', async () => {
  assert.deepEqual((await harness.show({ 'model.obj': PAINTED_SQUARE })).missing, ['model.mtl']);
  await harness.page.evaluate(() => viewer.fit('back'));
  const { box } = await harness.picture();
  const { folder } = harness.write({ ...textured(), 't.png': green, 'a.png': green, 'b.png': green });
  harness.requests.length = 0;
  assert.deepEqual((await harness.drop([join(folder, 'model.mtl')])).missing, ['t.png']);
  assert.equal((await harness.drop([join(folder, 'a.png'), join(folder, 'b.png')])).error, 'not-obj');
  assert.deepEqual((await harness.drop([join(folder, 't.png')])).warnings, []);
  await harness.assertColour(GREEN);
  assert.deepEqual([(await harness.picture()).box, harness.requests], [box, []]);
  assertNear(await harness.page.evaluate(() => Math.abs(viewer.getCameraOrbit().theta)), Math.PI, 1e-9);
});

test('a late file of an unknown kind completes the model that names it, and else is a model', async () => {
  assert.deepEqual((await harness.show(textured('t.jfif'))).missing, ['t.jfif']);
  const { folder } = harness.write({ 't.jfif': green, 'other.txt': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3' });
  assert.deepEqual((await harness.drop([join(folder, 't.jfif')])).missing, []);
  await harness.assertColour(GREEN);
  assert.equal((await harness.drop([join(folder, 'other.txt')])).file, 'other.txt');
});

test('a drop is taken though the first picture appears under it', { skip: harness.needsChromium }, async () => {
  const midway = async () => {
    await harness.load('/models/cube.obj');
    await harness.page.locator('canvas').waitFor();
  };
  assert.equal((await harness.drop(filesIn(harness.write(painted).folder), { midway })).file, 'model.obj');
});

test('a model and its library are told by their text where neither has an extension', async () => {
  for (const [library, warnings] of [
    ['model', []],
    ['paints', ['renamed-library']],
  ]) {
    const files = {
      shape: `# From a download\r\n${PAINTED_SQUARE}`,
      [library]: painted['model.mtl'],
      notes: 'Dear all',
    };
    await harness.open(FLAT_VIEW);
    const info = await harness.drop(filesIn(harness.write(files).folder));
    assert.deepEqual([info.file, codes(info)], ['shape', warnings]);
    await harness.assertColour(RED);
  }
  const two = harness.write({ a: PAINTED_SQUARE, b: PAINTED_SQUARE });
  assert.equal((await harness.drop(filesIn(two.folder))).error, 'not-obj');
});

test('a zip may be stored or deflated, and may hold several models', async () => {
  const files = { ...textured(), 't.png': green, 'deep/other.obj': 'v 0 0 0' };
  for (const { path, url } of [zip(files, '-0'), zip(files, '-fz')]) {
    const info = await harness.drop([path]);
    assert.deepEqual(
      [info.file, info.models.toSorted(), codes(info)],
      ['model.obj', ['deep/other.obj', 'model.obj'], ['several-models']],
    );
    await harness.assertColour(GREEN);
    assert.equal(
      await harness.page.evaluate(async (url) => (await viewer.load(url, { entry: 'deep/other.obj' })).points, url),
      1,
    );
  }
});

test('a zip of textures serves a model that is dropped beside it', async () => {
  const { path } = zip({ 'maps/t.png': green, 'old.obj': 'v 0 0 0' });
  assert.deepEqual(
    codes(await harness.drop([path, ...filesIn(harness.write({ ...textured(), 'broken.zip': 'PK' }).folder)])),
    [],
  );
  await harness.assertColour(GREEN);
});

test('rare decoders are fetched only for an image that needs them', async () => {
  harness.requests.length = 0;
  for (const kind of ['', '-avif', '-bmp', '-gif', '-webp']) await harness.load(`/cases/texture${kind}/model.obj`);
  await harness.show({ ...painted, 'model.mtl': 'newmtl m\nmap_Kd a.psd', 'a.psd': '8BPS and so on, at length' });
  assert.ok(!harness.requests.some((path) => path.includes('extras')));
  await harness.load('/cases/texture-tga/model.obj');
  assert.ok(harness.requests.includes('/pkg/extras.wasm'));
});

test('all that is fetched to show a textured model is at most 380 kB gzipped', async () => {
  harness.requests.length = 0;
  await harness.open('camera-controls');
  await harness.load('/cases/texture/model.obj');
  assert.ok((await harness.picture()).drawn > 0);
  const code = harness.requests.filter((path) => path.startsWith('/pkg/'));
  assert.deepEqual(code, ['/pkg/objview.js', '/pkg/objview.wasm']);
  const bytes = code.reduce((sum, path) => sum + gzipSync(readFileSync(`.${path}`)).length, 0);
  assert.ok(bytes <= 380_000, `${bytes} bytes`);
});

test('an image that cannot be shown is named, and Kd shows', async () => {
  const tga = readFileSync('tests/cases/texture-tga/t.tga').subarray(0, 99);
  for (const [name, bytes] of Object.entries({
    'a.psd': '8BPS and so on, at length',
    'cut.png': green.subarray(0, 45),
    'cut.tga': tga,
    'empty.png': '',
  })) {
    const info = await harness.show({ ...painted, 'model.mtl': `newmtl m\nKd 0 0 1\nmap_Kd ${name}`, [name]: bytes });
    assert.deepEqual(
      [codes(info), info.warnings[0].file, info.warnings[0].line],
      [['unsupported-image'], 'model.mtl', 3],
    );
    assert.ok(info.warnings[0].message.includes(name));
    await harness.assertColour(BLUE);
  }
});

test('a name that is not UTF-8 and cannot be found says so', async () => {
  const info = await harness.show({ ...painted, 'model.mtl': Buffer.from('newmtl m\nmap_Kd caf\xe9.png', 'latin1') });
  assert.deepEqual([codes(info), info.missing.length], [['name-not-utf8'], 1]);
});

test('bombs are refused as too large', async () => {
  const huge = Buffer.from(green);
  [16, 20].forEach((at) => huge.writeUInt32BE(60_000, at));
  assert.equal((await harness.show({ ...textured(), 't.png': huge })).error, 'too-large');
  const comments = Buffer.alloc(300e6, `#${' '.repeat(4000)}\n`);
  assert.match((await harness.show({ 'model.obj': gzipSync(comments) })).message, /unpacked bytes/);
});

test('a newer load or a signal cancels a load, and its request', async () => {
  let closed = 0;
  harness.routes.set('/endless.obj', (_, response) => response.on('close', () => closed++).write(PAINTED_SQUARE));
  const names = await harness.page.evaluate(async () => {
    const name = (promise) =>
      promise.then(
        () => 'loaded',
        ({ name }) => name,
      );
    const older = name(viewer.load('/endless.obj'));
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const newer = await name(viewer.load('/cases/kd/model.obj'));
    return [
      await older,
      newer,
      await name(viewer.load('/endless.obj', { signal: AbortSignal.timeout(1500) })),
      await name(viewer.load('/endless.obj', { signal: AbortSignal.abort() })),
    ];
  });
  assert.deepEqual(names, ['AbortError', 'loaded', 'AbortError', 'AbortError']);
  await harness.eventually(() => assert.deepEqual([closed, harness.page.workers().length], [2, 0]));
  await harness.assertColour([255, 115, 0, 255]);
});

test('progress never falls, and ends at 1 before the load event', async () => {
  harness.routes.set('/slow.obj', async (_, response) => {
    response.writeHead(200, { 'content-length': 8 * 8000 });
    for (let part = 0; part < 8; part++) await sleep(80, response.write('v 0 0 0\n'.repeat(1000)));
    response.end();
  });
  const events = await harness.page.evaluate(async () => {
    const events = [];
    for (const type of ['progress', 'load'])
      viewer.addEventListener(type, ({ detail }) => events.push(detail.totalProgress ?? type));
    await viewer.load('/slow.obj');
    return events;
  });
  assert.deepEqual(events.slice(-2), [1, 'load']);
  assert.deepEqual(
    events.slice(0, -1),
    events.slice(0, -1).toSorted((a, b) => a - b),
  );
  assert.ok(events.some((share) => share > 0.2 && share < 0.9));
});

test('a browser without WebGL 2 is told so', async () => {
  await harness.open({}, { prepare: () => (HTMLCanvasElement.prototype.getContext = () => null) });
  assert.equal((await harness.load('/models/cube.obj')).error, 'no-webgl');
  assert.match(await harness.page.getByRole('alert').textContent(), /no WebGL 2/);
});

test('a zip whose names are in the same legacy encoding as its library finds them', async () => {
  const gbk = (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('QQ.png', '\xc4\xbe.png'), 'latin1');
  const files = {
    ...textured(),
    'model.mtl': gbk(Buffer.from(textured('QQ.png')['model.mtl'])),
    'QQ.png': green,
    'z.png': green,
  };
  const { url } = harness.write({ 'pack.zip': gbk(readFileSync(zip(files).path)) });
  assert.deepEqual(codes(await harness.load(`${url}pack.zip`)), []);
  await harness.assertColour(GREEN);
});

test('a large dropped file is streamed in parts, and read whole', async () => {
  await harness.open(FLAT_VIEW, { prepare: () => delete window.Worker });
  const [points, largest] = await harness.page.evaluate(async () => {
    const [sizes, { stream }] = [[], Blob.prototype];
    Blob.prototype.stream = function () {
      sizes.push(this.size);
      return stream.call(this);
    };
    const line = `v 1 2 3 #${' '.repeat(990)}\n`;
    return [(await viewer.load(new Blob([line.repeat(80_000)]))).points, Math.max(...sizes)];
  });
  assert.deepEqual([points, largest], [80_000, 32 << 20]);
});

test('whatever is cut short by a removal rejects with an AbortError', async () => {
  await harness.load('/models/vase.obj');
  const names = await harness.page.evaluate(async () => {
    const [element, { model }] = [viewer, viewer];
    model.remove();
    await element.load('/models/cube.obj');
    // The picture has to wait for this.
    element.wireframe = 'sharp';
    const calls = [model.check(), element.toBlob()];
    element.remove();
    return (await Promise.allSettled(calls)).map(({ reason }) => reason?.name);
  });
  assert.deepEqual(names, ['AbortError', 'AbortError']);
});

test('an image that is damaged in a zip is named, and the model shows', async () => {
  const bytes = readFileSync(zip({ ...textured(), 't.png': green }, '-0').path);
  bytes[bytes.indexOf('IEND')]++;
  assert.deepEqual(codes(await harness.load(`${harness.write({ 'a.zip': bytes }).url}a.zip`)), ['unreadable-file']);
});
