import { LoadingManager } from 'three';
import { MTLLoader } from 'three/addons/loaders/MTLLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { threeViewer } from './three-scene.js';

/** Gives dropped files the URLs of their names, and the model's. */
function serveFiles(files) {
  const urls = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  return [files[0].name, (url) => urls.get(url.split('/').at(-1)) ?? url];
}

/** As three.js's own example does: the library, then the model, with textures beside it. */
async function loadObject(source) {
  const [url, modifier] = Array.isArray(source) ? serveFiles(source) : [source];
  const [texts, textures] = [0, 1].map(() => new LoadingManager().setURLModifier(modifier));
  const loader = new OBJLoader(texts);
  const materials = await new MTLLoader(texts).loadAsync(url.replace(/\.obj$/, '.mtl')).catch(() => {});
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
