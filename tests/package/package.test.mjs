// The packed tarball, installed in a project outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before } from 'node:test';
import { serve } from '../../tools/serve.mjs';
import { RED, ROOT, test, useHarness } from '../browser/support/harness.mjs';
import { assertNear } from '../browser/support/picture.mjs';

const harness = useHarness();
const app = join(harness.scratch, 'app');
const run = (command, cwd = app) =>
  execFileSync('sh', ['-c', command], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

before(() => {
  cpSync(join(import.meta.dirname, 'app'), app, { recursive: true });
  cpSync(join(ROOT, 'tests/cases/texture-tga'), join(app, 'public/texture-tga'), { recursive: true });
  run(`npm pack --pack-destination '${app}'`, join(ROOT, 'pkg'));
  run('npm ci --ignore-scripts && npm install --no-save --ignore-scripts ./objview-*.tgz');
});

async function assertAllDraw(url, names = ['parse', 'plain', 'react', 'vue']) {
  const page = await harness.open();
  await page.goto(url);
  await harness.eventually(
    async () => assert.deepEqual(await page.evaluate(() => window.loaded?.toSorted()), names),
    60,
  );
  for (let index = 0; index < (await page.locator('obj-viewer').count()); index++) {
    await harness.eventually(async () =>
      assertNear((await harness.screenshot('obj-viewer', index)).probe(0.25, 0.75), RED),
    );
  }
}

async function assertFolderDraws(folder, names) {
  const server = await serve({ '/': join(app, folder), '/texture-tga/': join(app, 'public/texture-tga') });
  await assertAllDraw(server.origin, names).finally(server.close);
}

test('a plain script works from another origin, whatever type the wasm is served as', async () => {
  const intercept = ({ url }, response) => {
    response.setHeader('access-control-allow-origin', '*');
    return url.endsWith('.wasm') && response.end(readFileSync(join(app, 'node_modules/objview', url)));
  };
  const cdn = await serve({ '/': join(app, 'node_modules/objview') }, { intercept });
  const tag = `<obj-viewer src="/texture-tga/model.obj" shading="unlit" camera-orbit="0deg 90deg" onload="window.loaded = ['tag']"></obj-viewer>`;
  writeFileSync(
    join(app, 'public/index.html'),
    `<!doctype html><script type="module" src="${cdn.origin}/objview.js"></script>${tag}`,
  );
  await assertFolderDraws('public', ['tag']).finally(cdn.close);
  run('rm public/index.html');
});

test("Vite's build works with no configuration", async () => {
  run('npx vite build --outDir vite');
  await assertFolderDraws('vite');
});

test("Vite's dev server works with no configuration", async () => {
  const vite = spawn('node', ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1'], {
    cwd: app,
    env: { ...process.env, NO_COLOR: '1' },
  });
  let output = '';
  vite.stdout.on('data', (data) => (output += data));
  try {
    await assertAllDraw(await harness.eventually(() => /http:\S+/.exec(output)[0]));
  } finally {
    vite.kill();
  }
});

test('webpack works with no configuration', async () => {
  run(
    'npx webpack ./main.js --mode production --output-path webpack && cp index.html webpack/ && sed -i.old s/type=.module./defer/ webpack/index.html',
  );
  await assertFolderDraws('webpack');
});

test('a server can import it and render the tag', () => {
  assert.equal(run('node server.js').trim(), '<obj-viewer src="a.obj"></obj-viewer>');
});

test('its types hold in plain TypeScript, React and Vue', () => {
  assert.equal(run('npx tsc || true'), '');
});

test('publint and are-the-types-wrong pass, and it ships only what is needed', () => {
  assert.match(run('npx publint run --strict objview-*.tgz || true'), /All good/);
  assert.match(run('npx attw objview-*.tgz --profile esm-only --no-color && echo passed || true'), /passed/);
  const files = JSON.parse(run('npm pack --dry-run --json', join(ROOT, 'pkg')))[0].files.map(({ path }) => path);
  const modules = ['extras', 'objview', 'parse'].flatMap((name) => [`${name}.js`, `${name}.wasm`]);
  assert.deepEqual(
    files.filter((file) => !file.endsWith('.d.ts')).toSorted(),
    ['LICENSE', 'README.md', ...modules, 'package.json'].toSorted(),
  );
});
