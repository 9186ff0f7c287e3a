import { EmbeddedViewer } from 'online-3d-viewer';

export function start() {
  const stage = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'stage' }));
  let loaded;
  const viewer = new EmbeddedViewer(stage, { onModelLoaded: () => loaded() });
  return {
    async load(url) {
      // It opens only the files that it is given.
      const urls = ['obj', 'mtl', 'png'].map((extension) => new URL(url.replace(/obj$/, extension), location).href);
      await new Promise((resolve) => {
        loaded = resolve;
        viewer.LoadModelFromUrlList(urls);
      });
      return viewer.GetModel().TriangleCount();
    },
    picture: async () => (await fetch(viewer.GetViewer().GetImageAsDataUrl(800, 600, true))).blob(),
  };
}
