// A GLB passes Khronos's validator, and looks in three.js as the model does here.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { validateBytes } from 'gltf-validator';
import { CORPUS, FLAT_VIEW, PAINTED_SQUARE, test, useHarness } from './support/harness.mjs';
import { Picture, assertNear, makePng } from './support/picture.mjs';

const harness = useHarness();

/** Draws a GLB's base colours as FLAT_VIEW would. */
async function drawInThree(base64) {
  const three = await import('three');
  const { GLTFLoader } = await import('/modules/three/examples/jsm/loaders/GLTFLoader.js');
  const { scene } = await new GLTFLoader().parseAsync(Uint8Array.fromBase64(base64).buffer, '');
  scene.traverse((object) => {
    if (!object.isMesh) return;
    const { color, map, opacity, transparent, alphaTest, vertexColors, side } = object.material;
    object.material = new three.MeshBasicMaterial({ color, map, opacity, transparent, alphaTest, vertexColors, side });
  });
  const { center, radius } = new three.Box3().setFromObject(scene, true).getBoundingSphere(new three.Sphere());
  const half = (1.05 * radius) / Math.cos(Math.PI / 12);
  const camera = new three.OrthographicCamera(-half, half, half, -half, -2 * radius, 2 * radius);
  camera.position.copy(center);
  window.renderer ??= new three.WebGLRenderer({ alpha: true, antialias: true });
  window.renderer.setSize(400, 400);
  window.renderer.render(scene, camera);
  return window.renderer.domElement.toDataURL().split(',')[1];
}

async function exported() {
  const base64 = await harness.page.evaluate(async () =>
    new Uint8Array(await (await viewer.toGlb()).arrayBuffer()).toBase64(),
  );
  const bytes = Buffer.from(base64, 'base64');
  const { issues } = await validateBytes(new Uint8Array(bytes));
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity === 0),
    [],
  );
  return {
    bytes,
    document: JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12))),
    picture: new Picture(Buffer.from(await harness.page.evaluate(drawInThree, base64), 'base64')),
  };
}

async function assertAlike() {
  const [ours, { picture }] = [await harness.picture(), await exported()];
  const differing = picture.difference(ours, 40);
  assert.ok(differing < ours.drawn * 0.08, `${differing} of ${ours.drawn} pixels differ`);
}

const CASES =
  'kd-blender dissolve georeferenced map-d-grey texture-alpha texture-alpha-blender texture-exif texture-options texture-tga texture-tinted vertex-colours mixed-face-forms';
const REAL = [
  'learnopengl/nanosuit/nanosuit',
  'learnopengl/rock/rock',
  'kaykit/building_castle_blue',
  'obj2gltf/box-complex-material/box-complex-material',
];
const urls = [
  ...CASES.split(' ').map((name) => `/cases/${name}/model.obj`),
  ...['vase', 'hourglass', 'shell'].map((name) => `/models/${name}.obj`),
  ...(existsSync(CORPUS) ? REAL.map((name) => `/corpus/${name}.obj`) : []),
];

for (const url of urls) {
  test(url, async () => {
    if (!harness.page) await harness.open(FLAT_VIEW);
    await harness.load(url);
    await assertAlike();
  });
}

test('it holds lines, points and each model where it stands, and no hidden part', async () => {
  await harness.open(FLAT_VIEW);
  await harness.page.evaluate(async () => {
    await viewer.load('/models/vase.obj');
    viewer.model.hide('Inside');
    for (const name of ['lines-among-faces', 'point-cloud'])
      (await viewer.add(`/cases/${name}/model.obj`)).setTransform({ position: [3, 0, 0], rotation: [30, 0, 0] });
  });
  const { document } = await exported();
  assert.deepEqual(
    new Set(document.meshes.flatMap(({ primitives }) => primitives.map(({ mode }) => mode))),
    new Set([4, 1, 0]),
  );
  assert.deepEqual(
    document.nodes.slice(0, 4).map(({ name }) => name),
    ['Body', 'Lip', 'Foot', 'vase.obj'],
  );
  assertNear(document.nodes.at(-2).rotation, [0, 0, Math.sin(Math.PI / 12), Math.cos(Math.PI / 12)], 1e-9);
  assert.ok(document.materials[0].normalTexture && document.materials[1].pbrMetallicRoughness.metallicFactor === 1);
});

test('it follows flip-v', async () => {
  await harness.open({ ...FLAT_VIEW, 'flip-v': '' });
  await harness.load('/cases/texture-options/model.obj');
  await assertAlike();
});

test('a baked image keeps the colour of its clear texels', async () => {
  await harness.open(FLAT_VIEW);
  await harness.show({
    'model.obj': PAINTED_SQUARE,
    'model.mtl': 'newmtl m\nmap_Kd t.png\nmap_d mask.png',
    't.png': makePng(2, 1, () => [200, 100, 50]),
    'mask.png': makePng(2, 1, (x) => Array(3).fill(255 * x)),
  });
  const { bytes, document } = await exported();
  const { byteOffset, byteLength } = document.bufferViews[document.images[0].bufferView];
  const png = bytes.subarray(28 + bytes.readUInt32LE(12) + byteOffset).subarray(0, byteLength);
  assertNear([...new Picture(png).data], [200, 100, 50, 0, 200, 100, 50, 255], 1);
});

test('a part that is far from the rest keeps its size', async () => {
  const triangle = (x) => `g at ${x}\nv ${x} 0 0\nv ${x + 0.01} 0 0\nv ${x} 1 0\nf -3 -2 -1\n`;
  await harness.open(FLAT_VIEW);
  await harness.show({ 'model.obj': triangle(0) + triangle(5_400_000.123) });
  const boxes = (await exported()).document.accessors.filter(({ min }) => min);
  assertNear(
    boxes.map(({ min, max }) => max[0] - min[0]),
    [0.01, 0.01],
    5e-4,
  );
});
