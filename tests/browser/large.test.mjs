// Big models: shown as they come, simplified while they move, and refused when memory runs out.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { before } from 'node:test';
import { BLUE, FLAT_VIEW, RED, SQUARE, startHarness, test, useHarness } from './support/harness.mjs';
import { assertNear, makePng } from './support/picture.mjs';
import { countDraws } from './support/spies.mjs';

const harness = useHarness();
before(() =>
  execFileSync('node', [
    'benches/make-models.mjs',
    harness.scratch,
    '--scale',
    '0.5',
    '--seed',
    '1',
    'modelled',
    'photo',
    'cad',
    'cloud',
  ]),
);

const drawnBy = async (work) => {
  await harness.page.evaluate(() => Object.assign(window.spy, { draws: 0, indices: 0 }));
  await work();
  return harness.page.evaluate(() => ({ draws: window.spy.draws, indices: window.spy.indices }));
};

test('a slow model shows as it comes, in its colours, and a failure brings the last one back', async () => {
  await harness.open();
  await harness.load('/models/cube.obj');
  const cube = await harness.picture();
  const bytes = readFileSync(`${harness.scratch}/modelled.obj`);
  let connection;
  harness.routes.set('/scratch/slow.obj', (_, response) => {
    (connection = response)
      .writeHead(200, { 'content-length': bytes.length })
      .write(bytes.subarray(0, bytes.length * 0.9));
  });
  const loading = harness.load('/scratch/slow.obj');
  await harness.eventually(async () => {
    const partial = await harness.screenshot();
    assert.ok(partial.count((r, g, b, a) => a === 255 && Math.max(g, b) > r + 30) > 1000 && partial.drawn < cube.drawn);
  });
  connection.destroy();
  assert.equal((await loading).error, 'network');
  assert.equal((await harness.picture()).difference(cube), 0);
});

test('a slow cloud shows as it comes, and ends as it would have', async () => {
  await harness.open();
  const { points } = await harness.load('/scratch/cloud.obj');
  const [whole, bytes] = [await harness.picture(), readFileSync(`${harness.scratch}/cloud.obj`)];
  await harness.open();
  let connection;
  harness.routes.set('/scratch/slow.obj', (_, response) => {
    (connection = response).writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 5e6));
  });
  const loading = harness.load('/scratch/slow.obj');
  await harness.eventually(async () => {
    const partial = await harness.screenshot();
    assertNear(partial.count((r, g, b, a) => a === 255 && Math.abs(r - g) > 20) / whole.drawn, 0.8, 0.3);
  });
  // More comes, and the view is drawn again between one preview and the next.
  for (const start of [5e6, 8e6, 11e6]) {
    connection.write(bytes.subarray(start, start + 3e6));
    await harness.page.waitForTimeout(450);
    await harness.set({ exposure: String(1 + start / 1e9) });
    assert.ok((await harness.screenshot()).drawn > whole.drawn / 2);
  }
  await harness.set({ exposure: null });
  connection.end(bytes.subarray(14e6));
  assert.equal((await loading).points, points);
  assert.equal((await harness.picture()).difference(whole), 0);
});

test('a library is asked for before the first chunk of its model has come', async () => {
  await harness.open();
  let connection;
  harness.routes.set(
    '/slow.obj',
    (_, response) => void (connection = response).write(`mtllib early.mtl\n${SQUARE.repeat(99)}`),
  );
  const loading = harness.load('/slow.obj');
  await harness.eventually(() => assert.ok(harness.requests.includes('/early.mtl')));
  connection.end('f 1 2 3');
  assert.equal((await loading).faces, 1);
});

test('materials that each have a place in one texture share their draw calls', async () => {
  await harness.open(FLAT_VIEW, { prepare: countDraws });
  const numbers = Array.from({ length: 2000 }, (_, number) => number);
  const strip = (x) =>
    `v ${x} 0 0\nv ${x + 1} 0 0\nv ${x + 1} 2000 0\nv ${x} 2000 0\nusemtl m${x}\nf -4/1 -3/2 -2/3 -1/4\n`;
  // The left half lies in the image's red texel, and the right half in its blue one.
  const material = (x) => `newmtl m${x}\nmap_Kd -s 0.01 0.01 -o ${(x < 1000 ? 0.2 : 0.7) + x / 1e5} 0.5 t.png\n`;
  await harness.show({
    'model.obj': `mtllib model.mtl\n${SQUARE}${numbers.map(strip).join('')}`,
    'model.mtl': numbers.map(material).join(''),
    't.png': makePng(16, 16, (x) => (x < 8 ? RED : BLUE)),
  });
  let picture;
  const { draws } = await drawnBy(async () => (picture = await harness.picture({ width: 200, height: 200 })));
  assert.ok(draws > 0 && draws < 10);
  assertNear(picture.pixel(70, 100), RED);
  assertNear(picture.pixel(130, 100), BLUE);
});

test('draw calls follow pieces and not parts, and pieces out of view are skipped', async () => {
  await harness.open({}, { prepare: countDraws });
  const whole = await drawnBy(async () => {
    await harness.set({ style: 'margin-top: 3000px' });
    await harness.page.waitForTimeout(200);
    assert.equal((await harness.load('/scratch/cad.obj')).parts.length, 2500);
    await harness.picture();
  });
  await harness.page.evaluate(() => viewer.model.frame(0));
  // Each of its 11 chunks is a piece, which is drawn once for each side.
  assert.ok(whole.draws <= 22 && (await drawnBy(() => harness.picture())).indices < whole.indices * 0.8);
});

for (const name of ['photo', 'cloud']) {
  test(
    `a slow GPU turns a simpler ${name} that looks alike, and rests on all of it`,
    { skip: Boolean(process.env.GPU) },
    async () => {
      await harness.open({ shading: 'unlit' }, { prepare: countDraws });
      await harness.load(`/scratch/${name}.obj`);
      const best = await harness.picture();
      await harness.set({ 'auto-rotate': '', 'rotation-per-second': '0.0001deg' });
      await harness.eventually(async () => {
        const { draws, indices } = await drawnBy(() => harness.page.waitForTimeout(500));
        assert.ok(draws > 0 && indices / draws < 20_000);
      }, 60);
      const draft = await harness.screenshot();
      assertNear(draft.drawn / best.drawn, 1, 0.2);
      assert.ok(draft.difference(best, 90) < best.drawn * 0.3);
      await harness.set({ 'auto-rotate': null });
      await harness.eventually(
        async () => assert.ok((await harness.screenshot()).difference(best, 40) < best.drawn * 0.01),
        60,
      );
    },
  );
}

test('running out of memory is too-large, and the next file loads', async () => {
  const cramped = await startHarness(['--js-flags=--wasm-max-mem-pages=160']);
  try {
    await cramped.open();
    const { error, message } = await cramped.drop([`${harness.scratch}/cloud.obj`]);
    assert.deepEqual([error, /Memory ran out/.test(message)], ['too-large', true]);
    assert.equal((await cramped.load('/models/cube.obj')).triangles, 12);
  } finally {
    await cramped.stop();
  }
});
