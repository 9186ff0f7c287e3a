// Times one viewer. Each in viewers/ gives `start()`, whose result has `load`, `picture` and `turn`.

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Counts the animation frames in which something is drawn to a canvas, whichever viewer draws. */
function watchCanvas() {
  const state = { gl: undefined, isOnCanvas: true, isDrawn: false };
  const prototype = WebGL2RenderingContext.prototype;
  const wrap = (name, listen) => {
    const original = prototype[name];
    prototype[name] = function (...values) {
      state.gl = this;
      listen(this, ...values);
      return original.apply(this, values);
    };
  };
  wrap(
    'bindFramebuffer',
    (gl, target, framebuffer) => target === gl.READ_FRAMEBUFFER || (state.isOnCanvas = !framebuffer),
  );
  for (const name of ['clear', 'blitFramebuffer']) wrap(name, () => (state.isDrawn ||= state.isOnCanvas));
  return state;
}

const canvas = watchCanvas();

/** Resolves once the GPU has done all that it was given. */
async function drained() {
  const { gl } = canvas;
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED) await sleep(2);
}

/** The longest gap between ticks of a quick timer. */
function watchStalls() {
  let [last, longest] = [performance.now(), 0];
  const tick = () => ([last, longest] = [performance.now(), Math.max(longest, performance.now() - last)]);
  const timer = setInterval(tick, 8);
  return () => (clearInterval(timer), tick()[1]);
}

const parameters = new URLSearchParams(location.search);
const started = import(`/viewers/${parameters.get('viewer')}.js`).then((module) => module.start());

async function load(source) {
  const viewer = await started;
  const [start, stopWatching] = [performance.now(), watchStalls()];
  const primitives = await viewer.load(source ?? [...picker.files]);
  const loadMs = performance.now() - start;
  const pictured = viewer.picture(drained).then((png) => ({ png, sinceNavigationMs: performance.now() }));
  return { primitives, start, loadMs, pictured, stopWatching };
}

/** It starts with the page, for the time from navigation. */
let loading = parameters.has('src') && load(parameters.get('src'));

window.benchmark = {
  ready: () => started.then(() => sleep(700)),

  /** Loads a URL, or else the files in the picker. */
  load: async (source) => void (await (loading ||= load(source))),

  /** Waits for the picture, and then for work that follows it. */
  async finish(afterMs) {
    const { start, pictured, stopWatching, ...result } = await loading;
    const { png, sinceNavigationMs } = await pictured;
    await sleep(afterMs);
    return {
      ...result,
      pictureMs: sinceNavigationMs - start,
      sinceNavigationMs,
      loadedSinceNavigationMs: start + result.loadMs,
      stallMs: stopWatching(),
      png: new Uint8Array(await png.arrayBuffer()).toBase64(),
    };
  },

  /** Frames a second. The time includes the wait for the last, so that queued frames gain nothing. */
  async turn(ms) {
    const viewer = await started;
    const start = performance.now();
    let frames = 0;
    viewer.turn(true);
    while (performance.now() - start < ms) {
      canvas.isDrawn = false;
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      frames += canvas.isDrawn;
    }
    viewer.turn(false);
    await drained();
    return (1000 * frames) / (performance.now() - start);
  },

  timeTools: async () => (await started).timeTools(),
};
