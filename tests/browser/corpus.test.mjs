// Real files from other people's exporters. expected.tsv has the counts and sizes that two other readers agree on.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { CORPUS, filesIn, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';

const harness = useHarness();
const isModel = (file) => /\.(obj|zip)$/i.test(file);

/** Those of the others that hold nothing to draw. */
const EMPTY = [
  'obj2gltf/box-incomplete-attributes/box-incomplete-positions.obj',
  'tinyobjloader/issue-356-leading-spaces-newmtl.obj',
  'trimesh/empty.obj',
  'trimesh/emptyIO/obj_empty.obj',
];
/** Their triangles have no area. */
const INVISIBLE = /^pywavefront\/tests\/fixtures\/simple_no_/;

if (!existsSync(CORPUS)) {
  test('the corpus', { skip: `there is no folder ${CORPUS}` }, () => {});
} else {
  const rows = readFileSync(join(CORPUS, 'expected.tsv'), 'utf8').trim().split('\n').slice(1);
  const expectations = new Map(
    rows.map((row) => row.split('\t')).map(([file, ...values]) => [file, values.map(Number)]),
  );

  for (const path of filesIn(CORPUS).filter(isModel)) {
    const name = relative(CORPUS, path);
    test(name, async () => {
      if (!harness.page) await harness.open({ style: 'width: 220px; height: 220px' });
      const byUrl = await harness.load(`/corpus/${name.split('/').map(encodeURIComponent).join('/')}`);
      const pictureByUrl = await harness.picture();
      const companions = path.endsWith('.zip') ? [] : filesIn(dirname(path)).filter((file) => !isModel(file));
      const byDrop = await harness.drop([path, ...companions]);

      for (const info of [byUrl, byDrop]) {
        assert.equal(info.error, EMPTY.includes(name) ? 'empty' : undefined, info.message);
        if (!expectations.has(name)) continue;
        const [faces, triangles, ...size] = expectations.get(name);
        assert.deepEqual([info.faces, info.triangles], [faces, triangles]);
        size.forEach((side, axis) =>
          assertNear(info.bounds.max[axis] - info.bounds.min[axis], side, side / 1000 + 1e-6),
        );
      }
      if (byUrl.error) return;
      assert.ok(pictureByUrl.drawn > 0 || INVISIBLE.test(name));
      // A drop can be searched, so it may find more, except in folders that were not dropped.
      assert.deepEqual(
        byDrop.missing.filter((file) => !byUrl.missing.includes(file) && !file.startsWith('../')),
        [],
      );
      if (byDrop.missing.length === byUrl.missing.length)
        assert.equal((await harness.picture()).difference(pictureByUrl), 0);
    });
  }
}
