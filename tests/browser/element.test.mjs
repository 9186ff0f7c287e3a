// The element's API, and its manners as a guest in somebody's page.
import assert from 'node:assert/strict';
import { BLUE, BROWSER, FLAT_VIEW, GREEN, RED, SQUARE, beforeEach, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';
import { countDraws, drawsIn } from './support/spies.mjs';

const harness = useHarness();
beforeEach(() => harness.open(FLAT_VIEW, { prepare: countDraws }));

const run = (work, value) => harness.page.evaluate(work, value);
const PAIR = {
  'model.obj': `mtllib model.mtl\n${SQUARE}v 2 0 0\nv 2 1 0\ng left\nusemtl red\nf 1 2 3 4\ng right\nusemtl blue\nf 2 5 6 3`,
  'model.mtl': 'newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1',
};
const CLEAR = [null, null, null, 0];

async function assertSides(left, right) {
  const picture = await harness.picture();
  assertNear([...picture.pixel(120, 200), ...picture.pixel(280, 200)], [...left, ...right]);
}

test('attributes and properties stay in step', async () => {
  const values = await run(() => {
    Object.assign(viewer, { cameraControls: true, exposure: 2, cameraOrbit: null });
    viewer.setAttribute('field-of-view', '50deg');
    return [
      viewer.getAttribute('camera-controls'),
      viewer.getAttribute('exposure'),
      viewer.cameraOrbit,
      viewer.fieldOfView,
      viewer.autoRotate,
      viewer.tabIndex,
    ];
  });
  assert.deepEqual(values, ['', '2', '35deg 70deg auto', '50deg', false, 0]);
  await harness.set({ alt: 'A <b>vase</b>' });
  assert.match(await run(() => viewer.shadowRoot.querySelector('[role=img]').ariaLabel), /^A <b>vase<\/b>/);
  // The driver for WebKit cannot ask by role.
  if (BROWSER !== 'webkit') assert.equal(await harness.page.getByRole('img', { name: 'A <b>vase</b>' }).count(), 1);
});

test('nonsense in attributes falls back to the defaults', async () => {
  await harness.load('/models/cube.obj');
  await harness.set({ 'camera-orbit': null, shading: null, projection: null });
  const usual = await harness.picture();
  const names =
    'camera-orbit camera-target field-of-view shading exposure scale orientation up-axis wireframe section-plane shadow-intensity'.split(
      ' ',
    );
  for (const nonsense of ['constructor', 'NaN Infinity 1e999']) {
    await harness.set(Object.fromEntries(names.map((name) => [name, nonsense])));
    assert.equal((await harness.picture()).difference(usual), 0);
  }
});

test('fast changes of src end on the last, with one load event', async () => {
  const files = await run(async () => {
    const files = [];
    viewer.addEventListener('load', ({ detail }) => files.push(detail.file));
    for (const name of ['vase', 'shell', 'hourglass', 'cube']) {
      viewer.src = `/models/${name}.obj`;
      await new Promise((resolve) => queueMicrotask(resolve));
    }
    await new Promise((resolve) => viewer.addEventListener('load', () => setTimeout(resolve, 500)));
    return files;
  });
  assert.deepEqual(files, ['cube.obj']);
  await harness.set({ src: null });
  assert.equal((await harness.picture()).drawn, 0);
});

test('parts can be hidden, isolated, highlighted, framed and recoloured, in one draw call', async () => {
  await harness.show(PAIR);
  await run(() => viewer.model.hide('left'));
  await assertSides(CLEAR, BLUE);
  await run(() => viewer.model.isolate(0));
  await assertSides(RED, CLEAR);
  await run(() => [viewer.model.show(), viewer.model.highlight('right'), viewer.model.setColor('red', 'lime')]);
  await assertSides(GREEN, [218, 148, 152, 255]);
  await run(() => [viewer.model.highlight(), viewer.model.setColor(0, null), viewer.model.frame('right')]);
  assertNear((await harness.picture()).middle, BLUE);
  // One for the faces that look at the camera, and one for those that look away.
  await run(() => ((window.spy.draws = 0), viewer.toBlob({ width: 50 })));
  assert.equal(await run(() => window.spy.draws), 2);
});

test('fit() leaves out what is hidden, and takes it in again once it shows', async () => {
  await harness.show(PAIR);
  const whole = await harness.picture();
  await run(() => [viewer.model.hide('left'), viewer.fit()]);
  const { box } = await harness.picture();
  assertNear(box.left + box.width / 2, 200, 0.6);
  assertNear(box.width / whole.box.height, Math.sqrt(5 / 2), 0.03);
  await run(() => [viewer.model.show(), viewer.fit()]);
  assert.equal((await harness.picture()).difference(whole), 0);
});

test('a change of the up axis keeps to the part that was in view', async () => {
  await harness.show({
    'model.obj': 'v 0 0 0\ng far\nv 9 20 30\nv 10 20 30\nv 9 21 31\nf 2 3 4\ng near\nv 5 9 9\nf 1 2 5',
  });
  const middle = () => run(() => [viewer.jumpCameraToGoal(), viewer.project([9.5, 20.5, 30.5])].at(-1));
  await run(() => viewer.model.frame('far'));
  for (const up of ['z', '-x', 'y']) {
    await harness.set({ 'up-axis': up });
    const { x, y } = await middle();
    assertNear([x, y], [200, 200], 0.01);
  }
});

test('one far vertex leaves the bulk in view, and is reported', async () => {
  for (const projection of ['orthographic', 'perspective']) {
    await harness.set({ projection });
    const { warnings, bounds } = await harness.show({ ...PAIR, 'model.obj': `${PAIR['model.obj']}\nv 0 0 -1e9\np -1` });
    assert.deepEqual([warnings.map(({ code }) => code), bounds.min[2]], [['far-off'], -1e9]);
    await assertSides(RED, BLUE);
    await run(() => [viewer.model.frame(), viewer.jumpCameraToGoal()]);
    assert.ok((await run(() => viewer.getCameraOrbit().radius)) > 1e9);
    await run(() => viewer.fit());
    await assertSides(RED, BLUE);
  }
});

test('a millimetre shows, and is picked and measured, wherever the rest of the model is', async () => {
  const square = (x, y, side) =>
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ]
      .map(([dx, dy]) => `v ${x + dx * side} ${y + dy * side} 0\n`)
      .join('') + 'f -4 -3 -2 -1\n';
  for (const [x, y] of [
    [500_000.123, 5_400_000.456],
    [50_000.123, 0.456],
  ]) {
    const near = `g near\n${square(0, 0, 1)}${square(2, 0, 1)}`;
    await harness.show({ 'model.obj': `${near}g far\n${square(x, y, 0.001)}${square(x + 0.002, y, 0.001)}${near}` });
    await run(() => viewer.model.frame('far'));
    const picture = await harness.picture();
    assertNear([picture.box.width / picture.box.height, picture.coverage], [3, 2 / 3], 0.05);
    const hit = await run(({ left, top }) => viewer.pick(left + 9, top + 9).vertex, picture.box);
    assertNear(hit, [x, y + 0.001, 0], 1e-6);
    assertNear((await run(() => viewer.model.check())).area, 4 + 2e-6, 5e-7);
  }
});

test('the check finds a shell that is inside out, and shows it', async () => {
  const corners = '1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4'.replace(/\d/g, (index) => index - 5);
  const wedge = (x) => `v ${x} 0 0\nv ${4 * x} 0 0\nv ${x} 2 0\nv ${x} 0 1\nf ${corners}\n`;
  await harness.show({ 'model.obj': wedge(1) + wedge(-1) });
  const { volume, shells, cavities, insideOutShells } = await run(() => viewer.model.check());
  assert.deepEqual([volume, shells, cavities, insideOutShells], [2, 2, 0, 1]);
  await run(() => viewer.model.showFaults());
  assert.ok((await harness.picture()).count((r, g, b) => g > r + 60 && g > b + 60) > 100);
});

test('a pick gives the position, normal, part and material, and skips what is hidden', async () => {
  await harness.show(PAIR);
  const pick = () =>
    run(() => {
      const { x, y } = viewer.project([1.75, 0.25, 0]);
      const hit = viewer.pick(x, y);
      return hit && [...hit.position, ...hit.normal, ...hit.vertex, hit.part, hit.material];
    });
  assertNear(await pick(), [1.75, 0.25, 0, 0, 0, 1, 2, 0, 0, 1, 1], 1e-6);
  await run(() => viewer.model.hide(1));
  assert.equal(await pick(), null);
});

test('models share coordinates until they are moved, turned or scaled', async () => {
  const tile = (x, colour) =>
    [0, 1, 1, 0].map((dx, at) => `v ${5e6 + x + dx} ${at >> 1} 0 ${colour}\n`).join('') + 'f 1 2 3 4';
  await run(
    ([a, b]) => Promise.all([viewer.load(new Blob([a])), viewer.add(new Blob([b]))]).then(() => {}),
    [tile(0, '1 0 0'), tile(1, '0 0 1')],
  );
  await assertSides(RED, BLUE);
  await run(() => viewer.models[1].setTransform({ position: [-2, 0, 0] }));
  await assertSides(BLUE, RED);
  await run(() => [viewer.models[0].remove(), viewer.model.setTransform({ rotation: [90, 0, 0], scale: [3, 1, 1] })]);
  const { box } = await harness.picture();
  assertNear(box.height / box.width, 3, 0.1);
  await harness.set({ orientation: '90deg 0 0', scale: '1 -1 1' });
  assertNear((await harness.picture()).box.width, box.height, 1);
});

test('toBlob gives any size, on any background, and leaves the view alone', async () => {
  await harness.show(PAIR);
  const wide = await harness.picture({ width: 1500, height: 500, background: 'lime' });
  assertNear([wide.width, wide.height, ...wide.pixel(0, 0), ...wide.pixel(700, 250)], [1500, 500, ...GREEN, ...RED], 0);
  assert.equal((await harness.picture({ width: 64 })).height, 64);
  await harness.eventually(async () => assertNear((await harness.screenshot()).pixel(120, 200), RED));
  assert.equal(await run(() => viewer.toBlob({ width: 1e5 }).catch(({ code }) => code)), 'too-large');
});

test('a hotspot follows its point, and knows when it faces away', async () => {
  await run(() => (viewer.innerHTML = '<button slot="hotspot-a" data-position="1 1 1" data-normal="0 0 1">A</button>'));
  await harness.load('/models/cube.obj');
  const { box } = await harness.picture();
  const assertAt = (x, isVisible) =>
    harness.eventually(async () => {
      const spot = await harness.box('button');
      assertNear([spot.x + spot.width / 2, spot.y + spot.height / 2], [x, box.top], 2);
      assert.equal(await run(() => 'visible' in viewer.firstChild.dataset), isVisible);
    });
  await assertAt(box.left + box.width, true);
  await harness.set({ 'camera-orbit': '180deg 90deg' });
  await assertAt(box.left, false);
});

for (const loading of ['lazy', 'auto'])
  test(`with loading="${loading}" it shows its poster, and loads when it comes near`, async () => {
    harness.requests.length = 0;
    await harness.set({ style: 'margin-top: 3000px', poster: '/models/vase-colour.png' });
    await harness.page.waitForTimeout(300);
    await harness.set({ loading, src: '/models/cube.obj' });
    await harness.page.waitForTimeout(500);
    const showsPoster = () => run(() => viewer.shadowRoot.querySelector('img').checkVisibility());
    assert.ok(!harness.requests.includes('/models/cube.obj') && (await showsPoster()));
    await run(() => viewer.scrollIntoView());
    await harness.eventually(async () => assert.ok(!(await showsPoster())));
  });

test('with-credentials sends cookies to another origin', async () => {
  await harness.page.context().addCookies([{ name: 'key', value: '1', url: harness.otherServer.origin }]);
  harness.routes.set('/private.obj', ({ headers }, response) => {
    const cors = { 'access-control-allow-origin': headers.origin, 'access-control-allow-credentials': 'true' };
    return response.writeHead(headers.cookie ? 200 : 403, cors).end('v 0 0 0');
  });
  assert.equal((await harness.load(`${harness.otherServer.origin}/private.obj`)).error, 'network');
  await harness.set({ 'with-credentials': '' });
  assert.equal((await harness.load(`${harness.otherServer.origin}/private.obj`)).points, 1);
});

test('off screen or in a hidden tab it draws nothing, yet load and toBlob settle', async () => {
  await harness.set({ 'auto-rotate': '', style: 'margin-top: 3000px' });
  await harness.show(PAIR);
  await harness.eventually(async () => assert.equal(await drawsIn(harness.page, 400), 0));
  assert.ok((await harness.picture()).drawn > 0);

  const hide = () => {
    Object.defineProperty(document, 'hidden', { value: true });
    window.requestAnimationFrame = () => 0;
  };
  await harness.open(FLAT_VIEW, { prepare: hide });
  await harness.show(PAIR);
  await assertSides(RED, BLUE);
});

test('thirty viewers all draw, through one context', async () => {
  await run(async () => {
    const first = viewer;
    const viewers = Array.from({ length: 30 }, () => document.body.appendChild(first.cloneNode()));
    first.remove();
    const load = (viewer, index) => {
      Object.assign(viewer.style, { display: 'inline-block', width: `${90 + index}px`, height: '90px' });
      return viewer.load(
        new Blob([['0 0', '1 0', '1 1', '0 1'].map((at) => `v ${at} 0 1 ${index / 29} 0\n`).join(''), 'f 1 2 3 4']),
      );
    };
    await Promise.all(viewers.map(load));
  });
  for (let index = 0; index < 30; index++) {
    await harness.eventually(async () =>
      assertNear((await harness.screenshot('obj-viewer', index)).middle, [255, (255 * index) / 29, 0, 255], 2),
    );
  }
  assert.equal(await run(() => window.spy.contexts.size), 1);
});

test('a move keeps the model, and a return after removal brings it back', async () => {
  await harness.show(PAIR);
  harness.requests.length = 0;
  await run(() => void document.body.appendChild(document.createElement('div')).append(viewer));
  await assertSides(RED, BLUE);
  assert.deepEqual(harness.requests, []);
  await run(async () => {
    const element = viewer;
    element.remove();
    await new Promise((resolve) => setTimeout(resolve, 100));
    document.body.append(element);
    await new Promise((resolve) => element.addEventListener('load', resolve));
  });
  await assertSides(RED, BLUE);
});

test('after 200 rounds of load and remove, nothing has piled up', { skip: harness.needsChromium }, async () => {
  const session = await harness.page.context().newCDPSession(harness.page);
  const rounds = async (count) => {
    await run(async (count) => {
      for (let round = 0; round < count; round++) {
        const element = document.body.appendChild(document.createElement('obj-viewer'));
        await element.load('/cases/texture/model.obj');
        if (round % 10 === 0) await element.toBlob();
        element.remove();
      }
    }, count);
    await harness.eventually(() => assert.equal(harness.page.workers().length, 0));
    await harness.page.waitForTimeout(600);
    await session.send('HeapProfiler.collectGarbage');
    const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters');
    const { result } = await session.send('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
    const { objects } = await session.send('Runtime.queryObjects', { prototypeObjectId: result.objectId });
    const bytes = await session.send('Runtime.callFunctionOn', {
      objectId: objects.objectId,
      functionDeclaration: 'function () { return this[0].buffer.byteLength }',
    });
    return { nodes, jsEventListeners, wasmBytes: bytes.result.value, gpuObjects: await run(() => window.spy.alive) };
  };
  const [early, late] = [await rounds(20), await rounds(200)];
  for (const [name, value] of Object.entries(late))
    assert.ok(value <= early[name] * 1.1, `${name}: ${early[name]}, then ${value}`);
});

test('a lost context comes back with the same picture', async () => {
  await harness.set({ shading: 'lit', wireframe: 'sharp', 'shadow-intensity': 1 });
  await harness.load('/models/vase.obj');
  await run(() => viewer.model.hide('Lip'));
  const before = await harness.picture();
  harness.requests.length = 0;
  await run(async () => {
    const [gl] = window.spy.contexts;
    const extension = gl.getExtension('WEBGL_lose_context');
    extension.loseContext();
    await new Promise((resolve) => setTimeout(resolve, 300));
    extension.restoreContext();
    await new Promise((resolve) => gl.canvas.addEventListener('webglcontextrestored', resolve));
  });
  assert.deepEqual([(await harness.picture()).difference(before), harness.requests], [0, []]);
  await harness.eventually(async () => assertNear((await harness.screenshot()).middle, before.middle, 2));
});

test('a context that never comes back is an error, and the next load gets a new one', async () => {
  await harness.show(PAIR);
  const code = await run(() => {
    [...window.spy.contexts][0].getExtension('WEBGL_lose_context').loseContext();
    return new Promise((resolve) => viewer.addEventListener('error', ({ detail }) => resolve(detail.code)));
  });
  assert.equal(code, 'no-webgl');
  await harness.load('/cases/texture/model.obj');
  assertNear((await harness.picture()).probe(0.25, 0.75), RED);
  await harness.eventually(async () => assertNear((await harness.screenshot()).pixel(150, 150), RED));
});

test('a canvas stays within the pixels that iOS allows', async () => {
  await harness.set({ style: 'width: 5000px; height: 4000px' });
  await harness.show({ 'model.obj': 'v 0 0 0' });
  await harness.eventually(async () => {
    const { width, height } = await run(() =>
      (({ width, height }) => ({ width, height }))(viewer.shadowRoot.querySelector('canvas')),
    );
    assertNear([(width * height) / 4096 ** 2, width / height], [0.999, 1.25], 0.001);
  }, 60);
});

test("a drag that is the viewer's is cancelled, so that iOS does not scroll", async () => {
  await harness.show(PAIR);
  const cancelled = (touchAction) =>
    run((touchAction) => {
      Object.assign(viewer, { cameraControls: true, touchAction });
      const surface = viewer.shadowRoot.querySelector('.surface');
      const isCancelled = (type, clientX, clientY) =>
        !surface.dispatchEvent(
          Object.assign(new Event(type, { cancelable: true }), { touches: [{ clientX, clientY }] }),
        );
      // The first move decides, though the finger then turns.
      const drag = (x, y) =>
        [isCancelled('touchstart', 0, 0), isCancelled('touchmove', x, y), isCancelled('touchmove', 9 * y, 9 * x)].at(
          -1,
        );
      return [drag(9, 2), drag(2, 9)];
    }, touchAction);
  assert.deepEqual([await cancelled('pan-y'), await cancelled('pan-x'), await cancelled('none')].flat(), [
    true,
    false,
    false,
    true,
    true,
    true,
  ]);
});

test('it works under a strict policy, with workers or without', async () => {
  const policy =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
  for (const extra of ['; worker-src blob:', '', "; require-trusted-types-for 'script'"]) {
    harness.routes.set('/', (_, response) => !response.setHeader('content-security-policy', policy + extra));
    await harness.open(FLAT_VIEW);
    assert.deepEqual((await harness.load('/cases/texture-tga/model.obj')).warnings, []);
    assertNear((await harness.picture()).probe(0.25, 0.75), RED);
  }
});
