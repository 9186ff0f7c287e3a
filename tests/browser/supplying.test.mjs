// Files that are given after their model: which models get them, and that they stay.
import assert from 'node:assert/strict';
import {
  BLUE,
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
import { assertNear, plain } from './support/picture.mjs';

const harness = useHarness();
const run = (work, value) => harness.page.evaluate(work, value);

/** Lets the page make files from paths and base64. */
function prepare() {
  window.files = (encoded) =>
    encoded.map(([value, base64]) =>
      Object.defineProperty(new File([Uint8Array.fromBase64(base64)], value.split('/').at(-1)), 'webkitRelativePath', {
        value,
      }),
    );
}
beforeEach(() => harness.open(FLAT_VIEW, { prepare }));

const GREY = [204, 204, 204, 255];
const encode = (files) => Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes).toString('base64')]);
const give = (given) =>
  run((given) => viewer.load(window.files(given)).catch(({ code }) => ({ error: code })), encode(given));
const missing = () => run(() => viewer.models.map(({ info }) => info.missing));

async function sideBySide(left, right) {
  await give(left);
  await run(
    async (given) => (await viewer.add(window.files(given))).setTransform({ position: [1, 0, 0] }),
    encode(right),
  );
}

async function assertSides(left, right) {
  const picture = await harness.picture();
  assertNear([...picture.probe(0.25, 0.5), ...picture.probe(0.75, 0.5)], [...left, ...right]);
}

test('a library that is given while its model is loading completes it', async () => {
  harness.routes.set('/slow/model.obj', (_, response) => setTimeout(() => response.end(PAINTED_SQUARE), 700));
  const starts = {
    load: () => void (window.first = viewer.load('/slow/model.obj')),
    src: () => void (viewer.src = '/slow/model.obj'),
  };
  for (const start of Object.values(starts)) {
    await harness.open(FLAT_VIEW, { prepare });
    const late = JSON.stringify(encode({ 'model.mtl': textured('t.jfif')['model.mtl'], 't.jfif': plain(GREEN) }));
    const info = await run(
      `(${start})(), Promise.all([viewer.load(files(${late})), window.first]).then(([info]) => info)`,
    );
    assert.deepEqual(codes(info), []);
    await harness.assertColour(GREEN);
  }
});

test('files that hold a model still cancel the load before them', async () => {
  harness.routes.set('/endless.obj', () => true);
  await run(() => void (window.first = viewer.load('/endless.obj').catch(({ name }) => name)));
  assert.equal((await give({ 'damaged.zip': 'PK' })).error, 'unreadable');
  assert.equal((await give({ shape: PAINTED_SQUARE })).file, 'shape');
  assert.equal(await run(() => window.first), 'AbortError');
});

test('a file goes to every model that names it', async () => {
  await sideBySide({ 'a.obj': PAINTED_SQUARE }, { 'b.obj': PAINTED_SQUARE });
  await give({ 'model.mtl': textured()['model.mtl'] });
  assert.deepEqual(await missing(), [['t.png'], ['t.png']]);
  await give({ 't.png': plain(GREEN) });
  assert.deepEqual(await missing(), [[], []]);
  await assertSides(GREEN, GREEN);
});

test("a model takes none of its neighbour's files", async () => {
  const naming = (name) => ({ [`${name}.obj`]: PAINTED_SQUARE.replace('model', name) });
  await sideBySide(naming('a'), naming('b'));
  assert.equal((await give({ 'a.mtl': 'newmtl m\nmap_Kd body/t.png', 'body/t.png': plain(RED) })).file, 'a.obj');
  assert.deepEqual(await missing(), [[], ['b.mtl']]);
  await assertSides(RED, GREY);
  await give({ 'b.mtl': 'newmtl m\nmap_Kd head/t.png' });
  await give({ 'body/t.png': plain(GREEN) });
  await assertSides(GREEN, GREY);
  assert.equal((await give({ 'other.png': plain(BLUE) })).error, 'not-obj');
});

test('an image in one folder does not fill its namesake in another', async () => {
  const info = await give({
    'm/model.obj': `mtllib model.mtl\n${SQUARE}v 2 0 0\nv 2 1 0\nusemtl a\nf 1/1 2/2 3/3 4/4\nusemtl b\nf 2/1 5/2 6/3 3/4`,
    'm/model.mtl': 'newmtl a\nmap_Kd body/diffuse.png\nnewmtl b\nmap_Kd head/diffuse.png',
    'm/body/diffuse.png': plain(RED),
  });
  assert.deepEqual(info.missing, ['head/diffuse.png']);
  await assertSides(RED, GREY);
  await give({ 'head/diffuse.png': plain(BLUE) });
  await assertSides(RED, BLUE);
});

test('the one spare image stands in for the one that is missing, until that comes', async () => {
  const info = await give({ ...textured(), 'renamed.png': plain(GREEN) });
  assert.deepEqual([codes(info), info.missing], [['guessed-texture'], []]);
  await harness.assertColour(GREEN);
  assert.deepEqual(codes(await give({ 't.png': plain(BLUE) })), []);
  await harness.assertColour(BLUE);
  assert.deepEqual((await give({ ...textured(), 'a.png': plain(RED), 'b.png': plain(RED) })).missing, ['t.png']);
});

test('late files come back with their model each time that the element does', async () => {
  await harness.show({ 'model.obj': PAINTED_SQUARE });
  await give({ 'model.mtl': textured()['model.mtl'] });
  await give({ 't.png': plain(GREEN) });
  for (let round = 0; round < 2; round++) {
    const info = await run(async () => {
      const element = viewer;
      element.remove();
      await new Promise((resolve) => setTimeout(resolve, 100));
      document.body.append(element);
      return new Promise((resolve) => element.addEventListener('load', ({ detail }) => resolve(detail)));
    });
    assert.deepEqual(codes(info), []);
    await harness.assertColour(GREEN);
  }
});
