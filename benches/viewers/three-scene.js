// A plain three.js viewer with objview's default camera, around any loader.
import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  PerspectiveCamera,
  Scene,
  Sphere,
  WebGLRenderer,
} from 'three';

const FIELD_OF_VIEW = 30;

export function threeViewer(loadObject, [width, height] = [800, 600]) {
  const renderer = new WebGLRenderer({ antialias: true, alpha: true, preserveDrawingBuffer: true });
  renderer.setSize(width, height);
  document.body.append(renderer.domElement);
  const camera = new PerspectiveCamera(FIELD_OF_VIEW, width / height);
  const key = new DirectionalLight(0xffffff, 2.2);
  key.position.set(-0.5, 0.6, 0.7);
  camera.add(key, key.target);
  const scene = new Scene().add(camera, new HemisphereLight(0xffffff, 0x666666, 1));
  const sphere = new Sphere();
  let [shown, theta] = [undefined, MathUtils.degToRad(35)];

  function draw() {
    const distance = (1.05 * sphere.radius) / Math.sin(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    camera.position.setFromSphericalCoords(distance, MathUtils.degToRad(70), theta).add(sphere.center);
    camera.lookAt(sphere.center);
    Object.assign(camera, { near: distance / 10, far: distance * 2 }).updateProjectionMatrix();
    renderer.render(scene, camera);
  }

  return {
    async load(url) {
      shown?.removeFromParent();
      scene.add((shown = await loadObject(url)));
      new Box3().setFromObject(shown).getBoundingSphere(sphere);
      draw();
      return renderer.info.render.triangles + renderer.info.render.points;
    },
    async picture(drained) {
      await drained?.();
      return new Promise((resolve) => renderer.domElement.toBlob(resolve));
    },
    turn: (isOn) => renderer.setAnimationLoop(isOn ? () => draw((theta -= 0.02)) : null),
  };
}
