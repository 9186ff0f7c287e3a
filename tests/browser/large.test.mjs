// Big models: shown as they come, simplified while they move, and refused when memory runs out.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { before } from 'node:test';
import { startHarness, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';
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

test('draw calls follow pieces and not parts, and pieces out of view are skipped', async () => {
  await harness.open({}, { prepare: countDraws });
  const whole = await drawnBy(async () => {
    await harness.set({ style: 'margin-top: 3000px' });
    await harness.page.waitForTimeout(200);
    assert.equal((await harness.load('/scratch/cad.obj')).parts.length, 2500);
    await harness.picture();
  });
  await harness.page.evaluate(() => viewer.model.frame(0));
  assert.ok(whole.draws < 20 && (await drawnBy(() => harness.picture())).indices < whole.indices * 0.8);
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
