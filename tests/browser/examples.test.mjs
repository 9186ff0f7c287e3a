// The examples that the docs point to, and `objview/parse` in Node and in a worker.
import assert from 'node:assert/strict';
import { createReadStream, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { parseMtl, parseObj } from 'objview/parse';
import { Box3 } from 'three';
import { loadObj } from '../../examples/three.js';
import { SQUARE, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';

const harness = useHarness();

test('the embedding example loads, recolours and picks', async () => {
  const page = await harness.open({ id: 'viewer' }, { path: '/examples/embed.html' });
  await page.getByText('11 parts').waitFor();
  assert.ok((await harness.picture()).count((r, g, b) => b > r + 80) > 1000);
  const { x, y } = await page.evaluate(() => viewer.project([0.3, 1.14, 0.3]));
  await page.mouse.click(x + 8, y + 8);
  await page.getByText('Top', { exact: true }).waitFor();
});

test('the three.js example builds the cube, in Node', async () => {
  const group = await loadObj('cube.obj', (name) => createReadStream(`models/${name}`));
  const [{ geometry, material }] = group.children;
  assert.deepEqual(
    geometry.groups.map(({ count, materialIndex }) => [count, material[materialIndex].color.getHexString()]),
    [
      [30, 'ff0000'],
      [6, 'ff7300'],
    ],
  );
  assert.deepEqual(new Box3().setFromObject(group).max.toArray(), [1, 1, 1]);
});

test('the reader takes any kind of input, and gives flat triangles their normals', async () => {
  const text = `${SQUARE}s off\nf 1 2 3`;
  const bytes = new TextEncoder().encode(text);
  for (const input of [text, bytes, bytes.buffer, new Blob([text]), new Response(text), new Blob([text]).stream()]) {
    assert.deepEqual([...(await parseObj(input)).pieces[0].normals], [0, 0, 1, 0, 0, 1, 0, 0, 1]);
  }
  await assert.rejects(parseObj('<html>'), { code: 'not-obj' });
  const { materials } = await parseMtl(readFileSync('models/vase.mtl'));
  assert.deepEqual(
    materials[0].maps.map(({ slot, file }) => [slot, file]),
    [
      ['color', 'vase-colour.png'],
      ['normal', 'vase-normal.png'],
    ],
  );
});

test('the reader runs in a worker', async () => {
  const script =
    "import { parseObj } from '/pkg/parse.js'; postMessage((await parseObj(await fetch('/models/cube.obj'))).triangles);";
  const page = await harness.open();
  const inWorker = (url) =>
    new Promise((resolve) => (new Worker(url, { type: 'module' }).onmessage = ({ data }) => resolve(data)));
  assert.equal(await page.evaluate(inWorker, `${harness.write({ 'worker.js': script }).url}worker.js`), 12);
});

test('objview/parse reads gzip and UTF-16 as the viewer does, and passes on a failing input', async () => {
  const [obj, mtl] = ['obj', 'mtl'].map((extension) => readFileSync(`models/vase.${extension}`, 'utf8'));
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const wrap of [gzipSync, utf16, (text) => utf16(text).swap16()]) {
    assert.deepEqual(await parseObj(wrap(obj)), await parseObj(obj));
    assert.deepEqual(await parseMtl(wrap(mtl)), await parseMtl(mtl));
  }
  await assert.rejects(parseObj(readFileSync('tests/cases/zip/pack.zip')), /This is a zip/);

  async function* inOneBuffer(text, failure) {
    const buffer = Buffer.alloc(1);
    for (const letter of text) yield buffer.fill(letter);
    if (failure) throw failure;
  }
  assert.equal((await parseObj(inOneBuffer(readFileSync('models/cube.obj', 'utf8')))).triangles, 12);
  await assert.rejects(parseObj(inOneBuffer('v 0 0 0', new Error('The disk is gone.'))), /The disk is gone/);
});

test('objview/parse keeps each vertex to a thousandth, and gives the materials that are in the file', async () => {
  const triangle = (x, y) => [
    [x, y, 0],
    [x + 1, y, 0],
    [x, y + 1, 0],
  ];
  const far = [500_000.123, 5_400_000.456];
  for (const [sites, needsRemainders] of [
    [[[0, 0], far, far], false],
    [
      [
        [0.123, 0],
        [50_000.456, 0],
      ],
      false,
    ],
    [[[0.123, 0.2], far, far], true],
  ]) {
    const corners = sites.flatMap((site) => triangle(...site));
    const text = corners.map((at, index) => `v ${at.join(' ')}\n${index % 3 === 2 ? 'f -3 -2 -1\n' : ''}`).join('');
    const { origin, pieces } = await parseObj(text);
    const [{ positions, remainders }] = pieces;
    const exact = (value, at) => origin[at % 3] + value + (needsRemainders ? remainders[at] : 0);
    assertNear(Array.from(positions, exact), corners.flat(), 1e-3);
  }
  const { definitions } = await parseObj(readFileSync('tests/cases/materials-inside-obj/model.obj'));
  assert.deepEqual([definitions[1].name, definitions[1].color, definitions[1].opacity], ['2', [0, 0, 1], 1]);
});
