// Watches a page's WebGL calls from outside the product.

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
