import '/pkg/objview.js';

export function start() {
  const viewer = document.body.appendChild(document.createElement('obj-viewer'));
  return {
    async load(source) {
      const { triangles, points } = await viewer.load(source);
      return triangles + points;
    },
    picture: () => viewer.toBlob(),
    turn: (isOn) => (viewer.autoRotate = isOn),
  };
}
