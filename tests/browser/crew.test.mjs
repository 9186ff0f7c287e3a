// A large file is read by several workers, with the same result as from one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { before } from 'node:test';
import { parseObj } from 'objview/parse';
import { BROWSER, FLAT_VIEW, test, useHarness } from './support/harness.mjs';
import { countWorkers } from './support/spies.mjs';

const harness = useHarness();
const run = (work, value) => harness.page.evaluate(work, value);
const URL = '/scratch/scan.obj';
let bytes;

before(() => {
  execFileSync('node', ['benches/make-models.mjs', harness.scratch, '--scale', '0.8', '--seed', '1', 'scan']);
  appendFileSync(`${harness.scratch}/scan.obj`, 'g last\nf -1 -2 \\\n-900\nf 1 2 0\n');
  bytes = readFileSync(`${harness.scratch}/scan.obj`);
});

const open = (cores, more = '') => harness.open(FLAT_VIEW, { prepare: `(${countWorkers})(${cores});${more}` });
const assertAllEnd = () => harness.eventually(async () => assert.equal(await run(() => window.workers.alive.size), 0));

/** What a load tells, and a hash of every vertex and index. */
const loadAndHash = (isDropped) =>
  run(
    async ([url, isDropped]) => {
      const { triangles, parts, warnings } = await viewer.load(isDropped ? await (await fetch(url)).blob() : url);
      const workers = window.workers.most;
      const hash = await crypto.subtle.digest('SHA-256', await (await viewer.toGlb()).arrayBuffer());
      const lines = warnings.map(({ code, line }) => [code, line]);
      return { workers, triangles, parts, lines, hash: [...new Uint8Array(hash)].join() };
    },
    [URL, isDropped],
  );

test('helpers change nothing in a model, by URL or from a file, and then end', async () => {
  await open(1);
  const alone = await loadAndHash(false);
  const lastLine = bytes.toString('latin1').split('\n').length - 1;
  assert.deepEqual(alone.lines, [
    ['bad-vertex', lastLine],
    ['counts-from-zero', lastLine],
  ]);
  assert.equal(alone.workers, 1);
  for (const isDropped of [false, true]) {
    await open(8);
    const helped = await loadAndHash(isDropped);
    assert.ok(helped.workers >= 4);
    assert.deepEqual({ ...helped, workers: 1, hash: '' }, { ...alone, hash: '' });
    // A GLB names its file, and a blob has no name.
    if (!isDropped) assert.equal(helped.hash, alone.hash);
    await assertAllEnd();
  }
});

test('a cancelled load ends its helpers', async () => {
  await open(8);
  harness.routes.set(URL, (_, response) => {
    response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, bytes.length >> 1));
  });
  await run((url) => void (window.outcome = viewer.load(url).catch(({ name }) => name)), URL);
  await harness.eventually(async () => assert.ok((await run(() => window.workers.alive.size)) >= 4));
  assert.equal(await run(() => (viewer.cancelLoad(), window.outcome)), 'AbortError');
  await assertAllEnd();
});

test('a refusal in a chunk that a helper reads fails the load', async () => {
  await open(8);
  const face = `f${' 1'.repeat(200_001)}\n`;
  harness.routes.set('/broken.obj', (_, response) => response.end(Buffer.concat([bytes, Buffer.from(face)])));
  const { error, message } = await harness.load('/broken.obj');
  assert.deepEqual([error, /corners in one face/.test(message)], ['too-large', true]);
  await assertAllEnd();
});

test('helpers that never start hold nothing up', async () => {
  const deafen = () => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order, ports) {
      if (!ports?.length) post.call(this, order);
    };
  };
  await open(8, `(${deafen})()`);
  assert.ok((await harness.load(URL)).triangles > 1_500_000);
});

/** Every count, warning and array. */
function digest({ pieces, ...rest }) {
  const hash = createHash('sha256').update(JSON.stringify([rest, pieces.map(({ groups }) => groups)]));
  for (const { positions, normals, indices } of pieces) hash.update(positions).update(normals).update(indices);
  return hash.digest('hex');
}

test('objview/parse gives the same with helpers in Node', { skip: BROWSER !== 'chromium' }, async () => {
  let started = 0;
  process.on('worker', () => started++);
  const withCores = async (hardwareConcurrency) => {
    Object.defineProperty(globalThis, 'navigator', { value: { hardwareConcurrency }, configurable: true });
    return [digest(await parseObj(bytes)), started];
  };
  const [alone, none] = await withCores(1);
  assert.deepEqual([none, await withCores(3), await withCores(3)], [0, [alone, 2], [alone, 4]]);
});

test('objview/parse has helpers in a page', async () => {
  await open(3);
  const parse = async (url) => {
    const before = window.workers.started;
    const { triangles } = await (await import('/pkg/parse.js')).parseObj(await fetch(url));
    return [triangles, window.workers.started - before];
  };
  assert.deepEqual(await run(parse, URL), [(await parseObj(bytes)).triangles, 2]);
});
