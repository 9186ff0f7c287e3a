// Each folder of tests/cases is one kind of file, with its right result. docs/development.md has the fields.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FLAT_VIEW, ROOT, filesIn, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';

const harness = useHarness();

async function check(info, expected) {
  assert.equal(info.error, expected.error, info.message);
  if (expected.error) return;
  const counts = { ...info, parts: info.parts.length, warns: info.warnings.length > 0 };
  for (const field of ['triangles', 'lines', 'points', 'parts', 'missing', 'warns'].filter(
    (field) => field in expected,
  )) {
    assert.deepEqual(counts[field], expected[field], `${field}, with ${JSON.stringify(info.warnings)}`);
  }
  expected.size?.forEach((side, axis) => assertNear(info.bounds.max[axis] - info.bounds.min[axis], side, side / 1000));
  const picture = await harness.picture();
  assert.ok(picture.drawn > 0);
  for (const [x, y, colour] of expected.probes ?? []) assertNear(picture.probe(x, y), colour);
  if (expected.coverage) assertNear(picture.coverage, expected.coverage, 0.03);
}

for (const name of readdirSync(join(ROOT, 'tests/cases'))) {
  const folder = join(ROOT, 'tests/cases', name);
  const expected = JSON.parse(readFileSync(join(folder, 'expect.json'), 'utf8'));
  for (const by of expected.by) {
    test(`${name}, by ${by}: ${expected.why}`, async () => {
      if (!harness.page) await harness.open(FLAT_VIEW);
      await harness.set({ shading: expected.shading ?? 'unlit' });
      const files = filesIn(folder).filter((file) => !file.endsWith('expect.json'));
      await check(
        await (by === 'url' ? harness.load(`/cases/${name}/${expected.open}`) : harness.drop(files)),
        expected,
      );
    });
  }
}
