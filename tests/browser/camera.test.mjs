// The camera, by mouse, touch and keyboard, and when frames are drawn.
import assert from 'node:assert/strict';
import { beforeEach, test, useHarness } from './support/harness.mjs';
import { assertNear } from './support/picture.mjs';
import { countDraws, drawsIn } from './support/spies.mjs';

const harness = useHarness();

async function openCube(options) {
  await harness.open({ 'camera-controls': '', 'camera-orbit': '0deg 90deg auto' }, { prepare: countDraws, ...options });
  await harness.load('/models/cube.obj');
  return camera();
}

let start;
beforeEach(async () => (start = await openCube()));

/** Where the camera comes to rest. */
const camera = () =>
  harness.page.evaluate(() => {
    viewer.jumpCameraToGoal();
    const [{ theta, phi, radius }, { x, y, z }] = [viewer.getCameraOrbit(), viewer.getCameraTarget()];
    return { theta, phi, radius, target: [x, y, z] };
  });

const pick = (x, y) => harness.page.evaluate(([x, y]) => viewer.pick(x, y)?.position, [x, y]);

async function drag(by, button = 'left') {
  const { mouse } = harness.page;
  await mouse.move(200, 200);
  await mouse.down({ button });
  await mouse.move(200 + by[0], 200 + by[1], { steps: 3 });
  await mouse.up({ button });
}

async function wheel(x, y, delta) {
  await harness.page.mouse.move(x, y);
  await harness.page.evaluate(
    () => void (window.turned = new Promise((resolve) => addEventListener('wheel', () => resolve(), { once: true }))),
  );
  await harness.page.mouse.wheel(0, delta);
  await harness.page.evaluate(() => window.turned);
}

test('a drag orbits, with a glide and events that name the user', async () => {
  await harness.page.evaluate(() =>
    viewer.addEventListener('camera-change', ({ detail }) => (window.seen ??= []).push(detail.source)),
  );
  await drag([60, 40]);
  await harness.page.waitForFunction(
    () => window.seen?.length > 3 && window.seen.every((source) => source === 'user-interaction'),
  );
  const { theta, phi, radius } = await camera();
  assert.ok(theta < -0.5 && phi < 1.2 && radius === start.radius);
});

test('a right-drag moves the model with the pointer, unless panning is off', async () => {
  const { box } = await harness.picture();
  await drag([0, 30], 'right');
  assertNear((await harness.picture()).box.top, box.top + 30, 7);
  const panned = await camera();
  await harness.set({ 'disable-pan': '', 'disable-zoom': '' });
  await drag([50, 0], 'right');
  await wheel(200, 200, -300);
  assert.deepEqual(await camera(), panned);
});

test('the wheel zooms to the point under the cursor, right up to the surface', async () => {
  const point = await pick(260, 150);
  for (let turn = 0; turn < 12; turn++) await wheel(260, 150, -500);
  assert.ok((await camera()).radius < 0.002);
  assertNear(await pick(260, 150), point, 1e-4);
  assert.equal((await harness.picture()).drawn, 400 * 400);
});

test('a double-click centres on the point hit', async () => {
  const point = await pick(260, 150);
  await harness.page.mouse.dblclick(260, 150);
  assertNear((await camera()).target, point, 1e-9);
});

test('keys orbit, pan, zoom, walk through a wall and go home', async () => {
  const press = async (key, times = 1) => {
    for (let time = 0; time < times; time++) await harness.page.keyboard.press(key);
    return camera();
  };
  await press('Tab');
  assert.ok((await press('ArrowLeft')).theta < 0);
  await press('ArrowRight');
  assert.ok((await press('PageUp')).radius < start.radius);
  assert.notEqual((await press('Shift+ArrowUp')).target[1], 0);
  assert.deepEqual(await press('Home'), start);
  await press('w', 64);
  assertNear(await pick(200, 200), [0, 0, -1], 1e-6);
});

test('one finger orbits or scrolls the page, and two pinch', { skip: harness.needsChromium }, async () => {
  await openCube({ hasTouch: true });
  await harness.page.evaluate(() => (document.body.style.height = '3000px'));
  const session = await harness.page.context().newCDPSession(harness.page);
  const touch = async (path) => {
    for (let step = 0; step <= 8; step++) {
      await session.send('Input.dispatchTouchEvent', {
        type: step ? 'touchMove' : 'touchStart',
        touchPoints: path(step).map(([x, y], id) => ({ x, y, id })),
      });
    }
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    return camera();
  };
  assert.ok((await touch((step) => [[200 + 10 * step, 200]])).theta < -0.5);
  assert.ok(
    (
      await touch((step) => [
        [200, 180 - 10 * step],
        [200, 220 + 10 * step],
      ])
    ).radius <
      start.radius / 2,
  );
  await touch((step) => [[200, 350 - 30 * step]]);
  await harness.page.waitForFunction(() => scrollY > 100);
});

test('standard views and the camera that was read back restore the same picture', async () => {
  await harness.page.evaluate(() => viewer.fit('top'));
  await camera();
  assertNear(await pick(200, 200), [0, 1, 0], 1e-6);
  await drag([70, -50]);
  await drag([20, 20], 'right');
  const picture = await harness.picture();
  const view = await harness.page.evaluate(() => ({
    'camera-orbit': `${viewer.getCameraOrbit()}`,
    'camera-target': `${viewer.getCameraTarget()}`,
  }));
  await openCube();
  await harness.set(view);
  assert.equal((await harness.picture()).difference(picture), 0);
});

test('auto-rotate turns 30 degrees a second at any frame rate', async () => {
  for (const stepMs of [10, 125]) {
    const prepare = () => (window.requestAnimationFrame = (callback) => (window.nextFrame = callback));
    await openCube({ prepare });
    await harness.set({ 'auto-rotate': '' });
    const turned = await harness.page.evaluate(async (stepMs) => {
      while (!window.nextFrame) await new Promise((resolve) => setTimeout(resolve));
      for (const time of [0, 1000]) window.nextFrame(time);
      const { theta } = viewer.getCameraOrbit();
      for (let time = stepMs; time <= 1000; time += stepMs) window.nextFrame(1000 + time);
      return theta - viewer.getCameraOrbit().theta;
    }, stepMs);
    assertNear(turned, Math.PI / 6, 1e-9);
  }
});

test('auto-rotate waits while the user holds the model, and for those who ask for calm', async () => {
  await harness.set({ 'auto-rotate': '', 'auto-rotate-delay': 0 });
  await harness.page.mouse.move(200, 200);
  await harness.page.mouse.down();
  await harness.eventually(async () => assert.equal(await drawsIn(harness.page, 400), 0));
  await harness.page.mouse.up();
  await harness.eventually(async () => assert.ok((await drawsIn(harness.page, 400)) > 0));
  await harness.page.emulateMedia({ reducedMotion: 'reduce' });
  await harness.eventually(async () => assert.equal(await drawsIn(harness.page, 400), 0));
});

test('a still scene draws no frames, and follows the size of its element', async () => {
  await harness.picture();
  assert.equal(await drawsIn(harness.page, 600), 0);
  await harness.set({ style: 'width: 500px; height: 200px' });
  await harness.eventually(async () => {
    const { width, box } = await harness.screenshot();
    assertNear([width, box.left + box.width / 2, box.width], [500, 250, box.height], 1);
  });
});
