// The pool of workers that a page's viewers share, and what a crash does to a load.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { FLAT_VIEW, PAINTED_SQUARE, RED, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';
import { countWorkers } from './support/spies.mjs';

const harness = useHarness();
const run = (work, value) => harness.page.evaluate(work, value);

const openWithCores = (cores) => harness.open(FLAT_VIEW, { prepare: `(${countWorkers})(${cores})` });
const assertAllEnd = () => harness.eventually(() => assert.equal(harness.page.workers().length, 0));

for (const cores of [1, 2, 5]) {
  test(`sixty viewers share ${cores} workers and one for the on-demand module, which then end`, async () => {
    await openWithCores(cores);
    const loadAll = (kinds) => {
      const load = async (_, index) => {
        const { warnings, materials } = await window.another().load(`/cases/${kinds[index % 2]}/model.obj`);
        return [warnings.length, materials[0].textures.length];
      };
      return Promise.all(Array.from({ length: 60 }, load));
    };
    assert.deepEqual(await run(loadAll, ['texture', 'texture']), Array(60).fill([0, 1]));
    assert.equal(await run(() => window.workers.most), cores);
    assert.deepEqual(await run(loadAll, ['texture', 'texture-tga']), Array(60).fill([0, 1]));
    assert.ok((await run(() => window.workers.most)) <= cores + 1);
    await assertAllEnd();
  });
}

test('stalled loads hold up no other, and each is cancelled alone', async () => {
  await openWithCores(2);
  const responses = [];
  harness.routes.set(
    '/endless.obj',
    (_, response) => responses.push(response) && (response.write(PAINTED_SQUARE), true),
  );
  await run(() => {
    window.stalled = [0, 1, 2].map(window.another);
    const load = (element, index) =>
      element.load(`/endless.obj?${index}`).then(
        ({ faces }) => faces,
        ({ name }) => name,
      );
    window.outcomes = Promise.all(window.stalled.map(load));
  });
  await harness.eventually(() => assert.equal(responses.length, 3));
  assert.deepEqual((await harness.load('/cases/texture-tga/model.obj')).warnings, []);

  await run(() => window.stalled[0].cancelLoad());
  await harness.eventually(() =>
    assert.deepEqual(
      responses.filter(({ closed }) => closed).map(({ req }) => req.url),
      ['/endless.obj?0'],
    ),
  );
  for (const response of responses) response.end();
  assert.deepEqual(await run(() => window.outcomes), ['AbortError', 1, 1]);
  await assertAllEnd();
});

test('a worker is kept for the next small model, but ends at once with a large one', async () => {
  await openWithCores(2);
  const counts = await run(async () => {
    const large = new Blob(['v 1 2 3\n'.repeat(1_500_000), 'f 1 2 3']);
    const counts = [];
    for (const source of ['/models/cube.obj', '/models/cube.obj', large]) {
      await viewer.load(source);
      counts.push([window.workers.started, window.workers.alive.size]);
    }
    return counts;
  });
  assert.deepEqual(counts, [
    [1, 1],
    [1, 1],
    [1, 0],
  ]);
});

/** Each spoils the next message, which neither end expects. */
const SABOTAGE = {
  'a worker': () => {
    const [worker] = window.workers.alive;
    worker.postMessage = (order) => {
      delete worker.postMessage;
      worker.postMessage({ ...order, job: 'nonsense' });
    };
  },
  'the page': () => {
    const [worker] = window.workers.alive;
    const listener = worker.onmessage;
    worker.onmessage = ({ data }) => (worker.onmessage = listener)({ data: { ...data, reply: { value: 'nonsense' } } });
  },
};

for (const [place, sabotage] of Object.entries(SABOTAGE)) {
  test(`a panic in ${place} prints its message and rejects the load, and the next one works`, async () => {
    await openWithCores(2);
    await run(() => viewer.toBlob());
    await run(sabotage);
    assert.equal((await harness.load('/models/cube.obj')).error, 'internal');
    await harness.eventually(() => assert.match(harness.problems.join(), /panicked at src\/web\/.*nonsense/s));
    await harness.show({ 'model.obj': PAINTED_SQUARE, 'model.mtl': 'newmtl m\nKd 1 0 0' });
    assertNear((await harness.picture()).middle, RED);
    harness.problems.length = 0;
  });
}

test('a failed download of the on-demand module fails its call alone', async () => {
  await openWithCores(2);
  await harness.load('/models/cube.obj');
  harness.routes.set('/pkg/extras.wasm', (_, response) => response.writeHead(503).end());
  assert.equal(await run(() => viewer.model.check().catch(({ code }) => code)), 'network');
  harness.routes.clear();
  const before = await run(() => window.workers.started);
  assert.equal((await run(() => viewer.model.check())).area, 24);
  assert.equal(await run(() => window.workers.started), before + 1);
});

test('objview/parse rejects when memory runs out, and the next call works', () => {
  const script = `import { parseObj } from 'objview/parse';
    console.log(await parseObj('v 1 2 3\\n'.repeat(1e6)).catch(({ code }) => code));
    console.log((await parseObj('v 1 2 3\\n'.repeat(1e4))).points);`;
  const options = ['--wasm-max-mem-pages=160', '--input-type=module', '--eval', script];
  assert.equal(execFileSync('node', options, { encoding: 'utf8' }), 'too-large\n10000\n');
});
