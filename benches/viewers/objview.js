import '/pkg/objview.js';

async function time(work) {
  const start = performance.now();
  return { result: await work(), ms: performance.now() - start };
}

export function start() {
  const viewer = document.body.appendChild(document.createElement('obj-viewer'));
  return {
    async load(source) {
      const { triangles, points } = await viewer.load(source);
      return triangles + points;
    },
    picture: () => viewer.toBlob(),
    turn: (isOn) => (viewer.autoRotate = isOn),
    async timeTools() {
      const picks = [];
      for (let at = 0; at < 100; at++)
        picks.push(await time(() => viewer.pick(220 + 40 * (at % 10), 210 + 20 * Math.floor(at / 10))));
      const [check, glb] = [await time(() => viewer.model.check()), await time(() => viewer.toGlb())];
      if (!picks.some(({ result }) => result) || !(check.result.area > 0) || glb.result.size < 1e6)
        throw new Error('A tool gave nothing.');
      return { pickMs: Math.max(...picks.map(({ ms }) => ms)), checkMs: check.ms, glbMs: glb.ms };
    },
  };
}
