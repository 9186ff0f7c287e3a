// The page's jobs, done as a user does them. It is served from a sub-path.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { PAINTED_SQUARE, SQUARE, filesIn, test, useHarness } from './support/harness.mjs';
import { Picture, assertNear, makePng } from './support/picture.mjs';

const harness = useHarness();
let page;

async function visit(address = '', options = {}) {
  const prepare = () => Object.defineProperty(window, 'viewer', { get: () => document.querySelector('obj-viewer') });
  page = await harness.open(
    {},
    {
      path: `/sub/path/${address}`,
      viewport: { width: 1100, height: 700 },
      locale: 'en-GB',
      serviceWorkers: 'block',
      prepare,
      ...options,
    },
  );
  await page.locator('#status:not(:empty), #error:visible').waitFor();
}

const visitModel = (files, options) => visit(`?src=${harness.write(files).url}model.obj`, options);
const press = (name) => page.getByRole('button', { name, exact: true }).click();
const tab = (name) => page.getByRole('tab', { name }).click();
const sees = (text, within = 'body') =>
  harness.eventually(async () => assert.match(await page.locator(within).innerText(), text));

async function choose(button, paths) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(button)]);
  await chooser.setFiles(paths);
}

async function clickOn(point, off = 0) {
  const { x, y } = await page.evaluate((point) => viewer.project(point), point);
  await page.mouse.click(x + off, y + off);
}

async function download(button) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(button)]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

test('it opens on a lit cube, five faces red and one orange, that tumbles about all axes', async () => {
  await visit();
  await sees(/cube\.obj · 8 vertices · 12 triangles · [\d,]+ ms/, '#status');
  const [first, axes] = [await harness.picture(), await page.evaluate(() => viewer.getAxes())];
  await harness.eventually(async () => {
    const turned = await page.evaluate(() => viewer.getAxes());
    assert.ok(turned.every((axis, index) => Math.hypot(...axis.map((value, at) => value - axes[index][at])) > 0.2));
  });
  assert.ok((await harness.picture()).difference(first) > 1000);
  await press('Spin');
  const faces = [];
  for (const key of '123456') {
    await page.keyboard.press(key);
    const [red, green, blue] = (await harness.picture()).middle;
    faces.push(red > 220 && blue < 60 && (green > 100 ? 'orange' : 'red'));
  }
  assert.deepEqual(faces, ['orange', 'red', 'red', 'red', 'red', 'red']);
});

test('a drop, the Open button and a sample each replace the cube, and a failure leaves what shows', async () => {
  await visit();
  await harness.drop(filesIn(harness.write({ 'a.obj': `${SQUARE}f 1 2 3` }).folder));
  await sees(/a\.obj · 4 vertices · 1 triangle/, '#status');
  assert.equal(await page.evaluate(() => viewer.autoRotate), false);
  await choose('Open', filesIn(harness.write({ 'b.obj': `${SQUARE}f 1 2 3 4` }).folder));
  await sees(/b\.obj · 4 vertices · 2 triangles/, '#status');
  await choose('Open', filesIn(harness.write({ 'c.obj': 'solid part' }).folder));
  await sees(/Cannot open “c\.obj”\. This is an STL file/, '#error');
  assert.ok((await harness.picture()).drawn > 0);
  await visit('?src=gone.obj');
  await sees(/Cannot open “gone\.obj”.*404/, '#error');
  await press('Vase');
  await sees(/vase\.obj/, '#status');
});

test('a load shows its stage, and can be cancelled', async () => {
  await visit();
  harness.routes.set('/sub/path/models/shell.obj', (_, response) => response.write(SQUARE));
  await press('Shell');
  await sees(/Reading shell\.obj/, '#loading');
  await press('Cancel');
  await page.locator('#loading').waitFor({ state: 'hidden' });
  await sees(/cube\.obj/, '#status');
  harness.routes.clear();
});

test('the parts tree searches, follows clicks, hides and isolates among 100,000 parts', async () => {
  const rest = Array.from({ length: 99_999 }, (_, part) => `g part ${part}\nf 1 1 1\n`).join('');
  await visitModel({ 'model.obj': `${SQUARE}o Thing\n${rest}g Last\nf 1 2 3 4` });
  assert.ok((await page.getByRole('treeitem').count()) < 60);
  await clickOn([0.5, 0.5, 0]);
  assert.match(await page.getByRole('treeitem', { selected: true }).innerText(), /^Last/);
  await press('Hide');
  assert.equal((await harness.picture()).drawn, 0);
  await page.getByRole('searchbox').fill('PART 77777');
  await page.getByRole('treeitem', { name: 'part 77777' }).click();
  await press('Isolate');
  assert.deepEqual(await page.evaluate(() => [viewer.model.hiddenParts.size, viewer.model.hiddenParts.has(77_777)]), [
    99_999,
    false,
  ]);
  await press('Show all');
  assert.ok((await harness.picture()).drawn > 0);
});

test('a problem gives its file and line, and a missing file can be supplied under any name', async () => {
  await visitModel({ 'model.obj': PAINTED_SQUARE, 'model.mtl': 'newmtl m\n\nmap_Kd maps\\wood.png' });
  await press('Missing: maps\\wood.png');
  await sees(/Texture not found: “maps\\wood\.png”[^]*model\.mtl · line 3/, '#problems');
  await choose(
    'Supply maps\\wood.png',
    filesIn(harness.write({ 'final (2).png': makePng(2, 2, () => [0, 200, 0]) }).folder),
  );
  await sees(/No problems/, '#problems');
  await tab('Materials');
  await harness.eventually(async () =>
    assertNear((await harness.screenshot('#materials canvas')).middle, [0, 200, 0, 255]),
  );
});

test('names from files are shown as text', async () => {
  const name = '<img src=x onerror=document.title=1>';
  await visit();
  await harness.drop(
    filesIn(
      harness.write({ [`${name}.obj`]: `mtllib ${name}.mtl\n${SQUARE}g ${name}\nusemtl ${name}\nf 1 2 3` }).folder,
    ),
  );
  for (const panel of ['Parts', 'Materials', 'Problems', 'Models']) {
    await tab(panel);
    await sees(new RegExp(name), `#${panel.toLowerCase()}`);
  }
  assert.deepEqual([await page.locator('img[src=x]').count(), await page.title()], [0, `${name}.obj – objview`]);
});

test('the mesh check gives area and volume in the chosen unit, and draws its faults', async () => {
  const cube = readFileSync('models/cube.obj', 'utf8');
  await visitModel({ 'model.obj': cube });
  await tab('Measure');
  await page.getByLabel('The file is in').selectOption('cm');
  await page.getByLabel('Show lengths in').selectOption('mm');
  await press('Check the mesh');
  await sees(/Size along X\s+20 mm[^]*area\s+2,400 mm²\s+Volume\s+8,000 mm³\s+Open edges\s+0/, '#measure');
  await visitModel({ 'model.obj': cube.replace('f 5 6 7 8', '') });
  await tab('Measure');
  await press('Check the mesh');
  await sees(/not closed\s+Open edges\s+4/, '#measure');
  assert.ok((await harness.picture()).count((r, g, b) => r > 200 && g < 80 && b < 80) > 300);
});

test('distances and angles snap to vertices, to the centimetre on survey data', async () => {
  const corners = [
    [500_000.01, 5_400_000.02, 0],
    [503_000.04, 5_400_000.02, 0],
    [500_000.01, 5_404_000.06, 0],
  ];
  await visit(
    `?src=${harness.write({ 'model.obj': `${corners.map((at) => `v ${at.join(' ')}\n`).join('')}f 1 2 3` }).url}model.obj#v=1&camera-orbit=0deg+90deg`,
  );
  const inside = (corner) =>
    corners[corner].map(
      (value, axis) => 0.99 * value + (0.01 * (corners[0][axis] + corners[1][axis] + corners[2][axis])) / 3,
    );
  await page.keyboard.press('d');
  for (const corner of [1, 2]) await clickOn(inside(corner));
  await sees(/Distance\s+5,000\.05\b[^]*503,000\.04; 5,400,000\.02; 0/, '#measure');
  await press('Angle');
  for (const corner of [1, 0, 2]) await clickOn(inside(corner));
  await sees(/Angle\s+90\.00°/, '#measure');
  assert.equal(await page.locator('#measurement circle').count(), 3);
});

test('the section plane moves', async () => {
  await visit('?src=models/vase.obj');
  const { box } = await harness.picture();
  await tab('Measure');
  await page.getByLabel('Cut across').selectOption('y');
  const half = (await harness.picture()).box;
  await page.getByLabel('Position').fill('0.2');
  assert.ok(box.top < half.top && half.top < (await harness.picture()).box.top);
});

test('loose models all open and can be moved, and those in a folder are offered', async () => {
  await visit();
  const { folder } = harness.write({ 'a.obj': `${SQUARE}f 1 2 3`, 'b.obj': `${SQUARE}f 1 3 4` });
  await harness.drop(filesIn(folder));
  await sees(/2 models · 8 vertices/, '#status');
  await tab('Models');
  await page.getByLabel('Move X of b.obj').fill('5');
  assert.deepEqual(await page.evaluate(() => viewer.models.map((model) => model.transform.position[0]).sort()), [0, 5]);
  await tab('Parts');
  await harness.drop([folder]);
  await page.getByRole('button', { name: /Open .*b\.obj/ }).click();
  await sees(/^b\.obj/, '#status');
  await choose('Add', [join(folder, 'a.obj')]);
  await sees(/2 models/, '#status');
});

test('it saves a PNG of the chosen size, and a GLB', async () => {
  await visit('?src=models/vase.obj');
  await tab('Share');
  await page.getByLabel('Width').fill('300');
  await page.getByLabel('Height').fill('200');
  assert.equal(new Picture((await download('Save PNG')).bytes).drawn, 300 * 200);
  await page.getByLabel('Transparent background').check();
  assert.equal(new Picture((await download('Save PNG')).bytes).pixel(0, 0)[3], 0);
  const { name, bytes } = await download('Export GLB');
  assert.deepEqual([name, String(bytes.subarray(0, 4))], ['vase.glb', 'glTF']);
});

test('a link and an embed snippet restore the view', async () => {
  await visit('?src=models/vase.obj');
  for (const key of '4mg') await page.keyboard.press(key);
  const whole = await harness.picture({ width: 300, height: 300 });
  await tab('Share');
  await press('Copy embed code');
  const snippet = await page.getByRole('textbox').inputValue();
  await page.evaluate(() => viewer.model.hide([0, 1, 3]));
  const picture = await harness.picture();
  await press('Copy link');
  await visit((await page.getByRole('textbox').inputValue()).split('/sub/path/')[1]);
  assert.equal((await harness.picture()).difference(picture), 0);

  await harness.open(
    { style: 'display: none' },
    {
      path: `${harness.write({ 'index.html': `<!doctype html>${snippet.replace('<obj-viewer', '<obj-viewer id="viewer"')}` }).url}`,
    },
  );
  await harness.page.waitForFunction(() => viewer.loaded);
  assert.ok((await harness.picture({ width: 300, height: 300 })).difference(whole, 60) < whole.drawn / 4);
});

test('version 1 of links and settings still opens whole', async () => {
  await visit(
    '?src=models/vase.obj&src=models/cube.obj#v=1&shading=clay&grid=&camera-orbit=1rad+0.5rad+9m&hide0=0-1.3&place1=3+0+0+0+0+45+1+2+1',
  );
  const state = await page.evaluate(() => [
    viewer.shading,
    viewer.grid,
    `${viewer.getCameraOrbit()}`,
    [...viewer.model.hiddenParts],
    viewer.models[1].transform,
  ]);
  assert.deepEqual(state, [
    'clay',
    true,
    '1rad 0.5rad 9m',
    [0, 1, 3],
    { position: [3, 0, 0], rotation: [0, 0, 45], scale: [1, 2, 1] },
  ]);

  const value = '{"version":1,"theme":"dark","fileUnit":"m","shownUnit":"ft","view":{"up-axis":"z"}}';
  await visit('', {
    storageState: {
      cookies: [],
      origins: [{ origin: harness.server.origin, localStorage: [{ name: 'objview.settings', value }] }],
    },
  });
  await tab('Measure');
  await sees(/6\.5617 ft/, '#measure');
  await tab('View');
  await page.getByLabel('Shading').selectOption('normals');
  await page.reload();
  await sees(/cube/, '#status');
  assert.deepEqual(await page.evaluate(() => [viewer.upAxis, viewer.shading, document.documentElement.dataset.theme]), [
    'z',
    'normals',
    'dark',
  ]);
});

test('the gizmo looks along each axis, whichever is up', async () => {
  await visit('?src=models/cube.obj');
  for (const up of ['y', 'z', 'x', '-y', '-z', '-x']) {
    await harness.set({ 'up-axis': up });
    for (const [axis, name] of [...'XYZ'].entries()) {
      await page.getByRole('button', { name: `Look from +${name}` }).press('Enter');
      assertNear(
        await page.evaluate(() => (viewer.jumpCameraToGoal(), viewer.getAxes())).then((axes) => axes[axis]),
        [0, 0, 1],
        1e-6,
      );
    }
  }
});

for (const [name, options] of Object.entries({
  desktop: {},
  'dark phone': { colorScheme: 'dark', viewport: { width: 375, height: 700 } },
})) {
  test(`axe finds nothing serious on a ${name}, and nothing overflows`, async () => {
    await visitModel({ 'model.obj': PAINTED_SQUARE, 'model.mtl': 'newmtl m\nmap_Kd gone.png' }, options);
    await page.evaluate(axe.source);
    await page.getByRole('tab', { name: 'Parts' }).focus();
    for (const key of [...Array(7).fill('ArrowRight'), '?']) {
      await page.keyboard.press(key);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
      assert.ok(
        await page.evaluate(() =>
          [document.body, ...document.querySelectorAll('[role=tabpanel]')].every(
            (box) => box.scrollWidth <= box.clientWidth,
          ),
        ),
      );
    }
    await sees(/Next shading/, 'dialog');
  });
}

test('it works offline after one visit, and takes a new build whole', async () => {
  await visit('', { serviceWorkers: 'allow' });
  await page.evaluate(() => navigator.serviceWorker.ready);
  const html = readFileSync('dist/index.html', 'utf8');
  harness.routes.set('/sub/path/', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(html.replaceAll(/assets-\w+/g, 'assets-next')),
  );
  harness.requests.length = 0;
  await page.reload();
  assert.ok(harness.requests.includes('/sub/path/assets-next/page.js'));

  harness.isDown = true;
  await page.reload();
  await press('Vase');
  await tab('Measure');
  await press('Check the mesh');
  await sees(/Open edges/, '#measure');
  harness.isDown = false;
});
