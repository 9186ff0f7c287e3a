// Watches a page's WebGL calls and workers from outside the product.

/** Runs in the page before its scripts. */
export function countDraws() {
  window.spy = { draws: 0, indices: 0, alive: 0, contexts: new Set() };
  const wrap = (name, listen) => {
    const original = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      window.spy.contexts.add(this);
      listen(window.spy, ...values);
      return original.apply(this, values);
    };
  };
  wrap('drawElements', (spy, mode, count) => {
    spy.draws++;
    spy.indices += count;
  });
  for (const kind of ['Buffer', 'Texture', 'Renderbuffer', 'Framebuffer', 'VertexArray']) {
    wrap(`create${kind}`, (spy) => spy.alive++);
    wrap(`delete${kind}`, (spy) => spy.alive--);
  }
}

export function drawsIn(page, ms) {
  return page.evaluate(async (ms) => {
    const before = window.spy.draws;
    await new Promise((resolve) => setTimeout(resolve, ms));
    return window.spy.draws - before;
  }, ms);
}

/** Runs in the page before its scripts, and tells it that it has so many cores. */
export function countWorkers(cores) {
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: cores });
  const workers = (window.workers = { alive: new Set(), most: 0, started: 0 });
  window.Worker = class extends Worker {
    constructor(url) {
      super(url);
      workers.most = Math.max(workers.most, workers.alive.add(this).size);
      workers.started++;
    }

    terminate() {
      workers.alive.delete(this);
      super.terminate();
    }
  };
  window.another = () => document.body.appendChild(document.createElement('obj-viewer'));
}
