import { LoadingManager } from 'three';
import { MTLLoader } from 'three/addons/loaders/MTLLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { threeViewer } from './three-scene.js';

/** As three.js's own example does: the library, then the model, with textures beside it. */
async function loadObject(url, library = url.replace(/\.obj$/, '.mtl')) {
  const textures = new LoadingManager();
  const loader = new OBJLoader();
  const materials = await new MTLLoader().loadAsync(library).catch(() => {});
  let isWaiting = false;
  textures.onStart = () => (isWaiting = true);
  const texturesDone = new Promise((resolve) => (textures.onLoad = resolve));
  materials?.setManager(textures);
  materials?.preload();
  const object = await (materials ? loader.setMaterials(materials) : loader).loadAsync(url);
  if (isWaiting) await texturesDone;
  // The default size is in the model's units.
  object.traverse(({ isPoints, material }) => isPoints && Object.assign(material, { size: 2, sizeAttenuation: false }));
  return object;
}

export const start = (size) => threeViewer(loadObject, size);
