import { Engine, HemisphericLight, ImportMeshAsync, Scene, Vector3 } from '@babylonjs/core';
import '@babylonjs/loaders/OBJ';

export function start() {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const scene = new Scene(new Engine(canvas, true, { preserveDrawingBuffer: true }));
  new HemisphericLight('sky', Vector3.Up(), scene);
  return {
    async load(url) {
      const { meshes } = await ImportMeshAsync(url, scene);
      scene.createDefaultCamera(true);
      await scene.whenReadyAsync();
      scene.render();
      return meshes.reduce((sum, mesh) => sum + mesh.getTotalIndices() / 3, 0);
    },
    picture: () => new Promise((resolve) => canvas.toBlob(resolve)),
  };
}
