// Servers and connections as they really are: busy, slow, strict or down.
import assert from 'node:assert/strict';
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
  test,
  textured,
  useHarness,
} from './support/harness.mjs';
import { assertNear, makePng } from './support/picture.mjs';

const harness = useHarness();
beforeEach(() => harness.open(FLAT_VIEW));

const run = (work, value) => harness.page.evaluate(work, value);
const whole = { ...textured(), 't.png': makePng(2, 2, () => GREEN) };

test("time in the browser's queue is not held against a server, in a gallery of sixty", async () => {
  const urls = Array.from({ length: 60 }, () => `${harness.write(whole).url}model.obj`);
  // These hold all six connections.
  for (const url of urls.slice(0, 6)) {
    harness.routes.set(url, async (_, response) => {
      response.write(PAINTED_SQUARE);
      for (let part = 0; part < 70; part++) await sleep(500, response.write('#\n'.repeat(400)));
      response.end();
    });
  }
  const outcomes = await run((urls) => {
    const load = (url) => document.body.appendChild(document.createElement('obj-viewer')).load(url);
    // The last needs the on-demand module, which has to queue too.
    const later = (resolve) => setTimeout(resolve, 1500);
    const tga = ['model.obj', 'model.mtl', 't.tga'].map(
      async (name) => new File([await (await fetch(`/cases/texture-tga/${name}`)).blob()], name),
    );
    return Promise.all(tga).then((files) =>
      Promise.all([...urls.map(load), new Promise(later).then(() => load(files))]),
    );
  }, urls);
  assert.deepEqual(
    outcomes.map((info) => [codes(info), info.materials[0].textures.length]),
    Array(61).fill([[], 1]),
  );
});

test('a server that is busy is tried again, but not for ever', async () => {
  const { url } = harness.write(whole);
  for (const [file, status] of Object.entries({ 'model.obj': 503, 'model.mtl': 429, 't.png': 503 })) {
    let tries = 0;
    harness.routes.set(url + file, (_, response) => ++tries < 3 && response.writeHead(status).end());
  }
  assert.deepEqual(codes(await harness.load(`${url}model.obj`)), []);
  await harness.assertColour(GREEN);
  harness.routes.set('/busy.obj', (_, response) => response.writeHead(429).end());
  assert.match((await harness.load('/busy.obj')).message, /429/);
  assert.equal(harness.requests.filter((path) => path === '/busy.obj').length, 5);
  harness.routes.set(`${url}t.png`, (_, response) => response.writeHead(503).end());
  assert.deepEqual(codes(await harness.load(`${url}model.obj`)), ['fetch-failed']);
  assert.ok(!harness.requests.includes(`${url}textures/t.png`));
});

test('slow images hold up neither the model nor the other images, and show when they come', async () => {
  const late = Array.from({ length: 20 }, (_, index) => `${index}.png`);
  const { url } = harness.write({
    ...whole,
    'model.obj': `${PAINTED_SQUARE}v 2 0 0\nv 2 1 0${late.map((name) => `\nusemtl ${name}\nf 2/1 5/2 6/3 3/4`).join('')}`,
    'model.mtl': whole['model.mtl'] + late.map((name) => `\nnewmtl ${name}\nKd 1 0 1\nmap_Kd ${name}`).join(''),
    ...Object.fromEntries(late.map((name) => [name, makePng(2, 2, () => BLUE)])),
  });
  let release;
  const released = new Promise((resolve) => (release = () => resolve(false)));
  for (const name of late) harness.routes.set(url + name, () => released);
  const loading = harness.load(`${url}model.obj`);
  const assertSides = (right) =>
    harness.eventually(async () => {
      const picture = await harness.screenshot();
      assertNear([...picture.pixel(120, 200), ...picture.pixel(280, 200)], [...GREEN, ...right]);
    }, 10);
  await assertSides([255, 0, 255, 255]);
  release();
  assert.deepEqual(codes(await loading), []);
  await assertSides(BLUE);
});

test('a server that refuses what it lacks does not end the search', async () => {
  const { url } = harness.write({
    ...textured(),
    'model.obj': PAINTED_SQUARE.replace('model', 'gone'),
    'textures/t.png': whole['t.png'],
  });
  for (const file of ['gone.mtl', 't.png'])
    harness.routes.set(url + file, (_, response) => response.writeHead(403).end());
  assert.deepEqual(codes(await harness.load(`${url}model.obj`)), ['renamed-library']);
  await harness.assertColour(GREEN);
});

test("every request has the page's Referer, as far as its policy allows", async () => {
  const { url } = harness.write(whole);
  let referers;
  for (const file of Object.keys(whole))
    harness.routes.set(url + file, ({ headers }) => !referers.push(headers.referer));
  await harness.open({}, { path: '/?page' });
  for (const [content, expected] of [
    ['nonsense', `${harness.server.origin}/?page`],
    ['no-referrer', undefined],
  ]) {
    const add = (content) =>
      document.head.append(Object.assign(document.createElement('meta'), { name: 'referrer', content }));
    await run(add, content);
    referers = [];
    await harness.load(`${url}model.obj`);
    assert.deepEqual(referers, Array(3).fill(expected));
  }
});

test("a model under an app's own scheme gets its files", async () => {
  const prepare = () => {
    const { fetch } = window;
    delete window.Worker;
    window.fetch = (url, options) => fetch(String(url).replace('capacitor://localhost', ''), options);
  };
  await harness.open(FLAT_VIEW, { prepare });
  const info = await harness.load(`capacitor://localhost${harness.write(whole).url}model.obj`);
  assert.deepEqual(codes(info), []);
  await harness.assertColour(GREEN);
});

test('progress does not run ahead where another origin hides that it compresses', async () => {
  const packed = gzipSync(
    Array.from({ length: 100_000 }, (_, at) => `v ${at % 999}.000000 ${at % 77}.000000 0\n`).join(''),
  );
  let finish;
  harness.routes.set('/packed.obj', (_, response) => {
    const headers = { 'content-encoding': 'gzip', 'content-length': packed.length, 'access-control-allow-origin': '*' };
    response.writeHead(200, headers).write(packed.subarray(0, packed.length / 4));
    setTimeout(() => response.write(packed.subarray(packed.length / 4, packed.length / 3)), 300);
    finish = () => response.end(packed.subarray(packed.length / 3));
  });
  await run(() => viewer.addEventListener('progress', ({ detail }) => (window.share = detail.totalProgress)));
  const loading = harness.load(`${harness.otherServer.origin}/packed.obj`);
  await sleep(1500);
  const share = await run(() => window.share);
  finish();
  assert.equal((await loading).points, 100_000);
  assert.ok(share > 0.1 && share < 0.7, String(share));
});

test('a texture that is no image is refused by its first bytes', async () => {
  const { url } = harness.write({ ...textured('a.psd'), 'model.mtl': 'newmtl m\nKd 1 0 0\nmap_Kd a.psd' });
  harness.routes.set(`${url}a.psd`, (_, response) => response.write('8BPS'.repeat(9999)) || true);
  assert.deepEqual(codes(await harness.load(`${url}model.obj`)), ['unsupported-image']);
  await harness.assertColour(RED);

  await harness.open(FLAT_VIEW, { prepare: () => delete window.Worker });
  const [warnings, mostRead] = await run(async (texts) => {
    const [sizes, { arrayBuffer }] = [[], Blob.prototype];
    Blob.prototype.arrayBuffer = function () {
      sizes.push(this.size);
      return arrayBuffer.call(this);
    };
    const files = Object.entries(texts).map(([name, text]) => new File([text], name));
    const info = await viewer.load([...files, new File(['8BPS', new Uint8Array(20e6)], 'a.psd')]);
    return [info.warnings, Math.max(...sizes)];
  }, textured('a.psd'));
  assert.ok(warnings[0].code === 'unsupported-image' && mostRead < 1e6, String(mostRead));
});

test('a download of the viewer that stalls fails the load, and the next one works', async () => {
  harness.routes.set(
    '/pkg/objview.wasm',
    (_, response) => response.writeHead(200, { 'content-type': 'application/wasm' }).write('\0asm') || true,
  );
  await harness.open(FLAT_VIEW);
  assert.equal((await harness.load('/models/cube.obj')).error, 'network');
  harness.routes.clear();
  assert.equal((await harness.load('/models/cube.obj')).triangles, 12);
});

for (const file of ['objview.wasm', 'extras.js', 'extras.wasm']) {
  test(`once ${file} can be downloaded again, all works, and in workers`, async () => {
    const prepare = () => {
      const { instantiate } = WebAssembly;
      window.instances = 0;
      WebAssembly.instantiate = (...values) => (window.instances++, instantiate(...values));
    };
    harness.routes.set(`/pkg/${file}`, (_, response) => response.writeHead(500).end());
    await harness.open(FLAT_VIEW, { prepare });
    const area = () =>
      viewer
        .load('/models/cube.obj')
        .then(() => viewer.model.check())
        .then(
          ({ area }) => area,
          ({ code }) => code,
        );
    assert.equal(await run(area), 'network');
    harness.routes.clear();
    assert.deepEqual([await run(area), await run(() => window.instances)], [24, 1]);
  });
}
