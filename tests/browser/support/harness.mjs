// A server, a browser and a page with one <obj-viewer>, for the tests in one file.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { after, afterEach, before, beforeEach as beforeEachTest, test as nodeTest } from 'node:test';
import { launchChromium, launchFirefox, launchWebKit } from '../../../tools/browser.mjs';
import { serve } from '../../../tools/serve.mjs';
import { Picture, assertNear } from './picture.mjs';

export const BROWSER = process.env.BROWSER ?? 'chromium';
const IS_CHROMIUM = BROWSER === 'chromium';
const launch = { chromium: launchChromium, firefox: launchFirefox, webkit: launchWebKit }[BROWSER];

/** A test or a hook that hangs fails by itself, and the rest go on. */
const DEADLINE = { timeout: 120_000 };
export const test = (name, ...rest) => nodeTest(name, { ...DEADLINE, ...rest.at(-2) }, rest.at(-1));
export const beforeEach = (hook) => beforeEachTest(hook, DEADLINE);

export const ROOT = resolve(import.meta.dirname, '../../..');
/** Other people's models, which are not part of the repository. */
export const CORPUS = process.env.CORPUS ?? resolve(ROOT, '../shared/corpus');

/** Looks straight down -Z at colours as they are. */
export const FLAT_VIEW = { projection: 'orthographic', 'camera-orbit': '0deg 90deg auto', shading: 'unlit' };
export const SQUARE = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';
/** A square with the material `m` of `model.mtl`. */
export const PAINTED_SQUARE = `mtllib model.mtl\n${SQUARE}usemtl m\nf 1/1 2/2 3/3 4/4\n`;
export const [RED, GREEN, BLUE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];

/** That square, with the texture `name`. */
export const textured = (name = 't.png') => ({
  'model.obj': PAINTED_SQUARE,
  'model.mtl': `newmtl m\nKd 1 1 1\nmap_Kd ${name}`,
});
export const codes = (info) => info.warnings.map(({ code }) => code);

export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

class Harness {
  scratch = mkdtempSync(join(tmpdir(), 'objview-'));
  /** The paths that the server was asked for. */
  requests = [];
  /** Handlers by path, which come before files. */
  routes = new Map();
  problems = [];
  /** Drops every connection, as if there were no network. */
  isDown = false;
  /** For `skip`, in tests that drive the browser through Chromium's own protocol. */
  needsChromium = !IS_CHROMIUM && 'it needs Chromium';
  #folders = 0;

  async start(browserArguments) {
    const folders = {
      '/': import.meta.dirname,
      '/pkg/': join(ROOT, 'pkg'),
      '/models/': join(ROOT, 'models'),
      '/examples/': join(ROOT, 'examples'),
      '/cases/': join(ROOT, 'tests/cases'),
      '/modules/': join(ROOT, 'node_modules'),
      '/sub/path/': join(ROOT, 'dist'),
      '/corpus/': CORPUS,
      '/scratch/': this.scratch,
    };
    const intercept = async (request, response) => {
      if (this.isDown) return response.destroy();
      this.requests.push(request.url);
      const route = this.routes.get(request.url.split('?')[0]);
      return (route && (await route(request, response)) !== false) || this.#sendInitScript(request, response);
    };
    // The second is the same files on another origin.
    [this.server, this.otherServer] = await Promise.all([0, 1].map(() => serve(folders, { intercept })));
    this.browser = await launch(browserArguments);
  }

  /** For a browser that cannot be given a script to run ahead of the page's own. */
  #sendInitScript({ url }, response) {
    const script = this.page?.initScript;
    if (!script || !['/', '/init.js'].includes(url)) return false;
    const html = readFileSync(join(import.meta.dirname, 'index.html'), 'utf8');
    response.writeHead(200, {
      'content-type': url === '/' ? 'text/html' : 'text/javascript',
      'cache-control': 'no-store',
    });
    return response.end(url === '/' ? html.replace('<script', '<script src="/init.js"></script><script') : script);
  }

  /** Opens a fresh page, and sets the viewer's attributes. */
  async open(attributes = {}, { path = '/', prepare, ...context } = {}) {
    await this.page?.context().close();
    this.page = await (await this.browser.newContext({ viewport: { width: 800, height: 600 }, ...context })).newPage();
    // Firefox reports what a policy blocks as an error of the page, even where it is handled.
    this.page.on('pageerror', ({ stack }) => /^Content-Security-Policy/.test(stack) || this.problems.push(stack));
    this.page.on(
      'console',
      (message) =>
        /GL_INVALID|WebGL: INVALID|panicked|RuntimeError/.test(message.text()) && this.problems.push(message.text()),
    );
    if (prepare) await this.page.addInitScript(prepare);
    await this.page.goto(this.server.origin + path);
    await this.set(attributes);
    return this.page;
  }

  /** `null` removes an attribute. */
  set(attributes) {
    return this.page.evaluate((attributes) => {
      const viewer = document.querySelector('obj-viewer');
      for (const [name, value] of Object.entries(attributes)) {
        if (value === null) viewer.removeAttribute(name);
        else viewer.setAttribute(name, value);
      }
    }, attributes);
  }

  /** Writes files to a new folder, and gives its path on disk and on the server. */
  write(files) {
    const name = String(++this.#folders);
    for (const [file, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(this.scratch, name, file)), { recursive: true });
      writeFileSync(join(this.scratch, name, file), contents);
    }
    return { folder: join(this.scratch, name), url: `/scratch/${name}/` };
  }

  /** Gives the `ModelInfo`, or `{ error, message }`. */
  load(url) {
    return this.page.evaluate((url) => viewer.load(url).catch(({ code, message }) => ({ error: code, message })), url);
  }

  /** Loads `model.obj` among these files by URL. */
  show(files) {
    return this.load(`${this.write(files).url}model.obj`);
  }

  /** Drags files and folders from the desktop onto the viewer, and gives what `load` does. */
  async drop(paths, { midway } = {}) {
    await this.page.evaluate(() => {
      viewer.drop = true;
      window.outcome = new Promise((resolve) => {
        const listen = () => {
          viewer.addEventListener('load', ({ detail }) => resolve(detail), { once: true });
          viewer.addEventListener('error', ({ detail }) => resolve({ error: detail.code, message: detail.message }), {
            once: true,
          });
        };
        viewer.addEventListener('files-dropped', listen, { once: true });
      });
    });
    await (IS_CHROMIUM ? this.#dropFromDesktop(paths, midway) : this.#dropByScript(paths));
    return this.page.evaluate(() => window.outcome);
  }

  async #dropFromDesktop(files, midway) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
    await send('dragEnter');
    await send('dragOver');
    await midway?.();
    await send('drop');
    await session.detach();
  }

  #dropByScript(paths) {
    const drop = (files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of files) dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      viewer.dispatchEvent(new DragEvent('drop', { dataTransfer }));
    };
    return this.page.evaluate(
      drop,
      paths.map((path) => [basename(path), readFileSync(path, 'base64')]),
    );
  }

  /** From `toBlob()`. */
  async picture(options) {
    const base64 = await this.page.evaluate(async (options) => {
      const blob = await viewer.toBlob(options);
      return new Uint8Array(await blob.arrayBuffer()).toBase64();
    }, options);
    return new Picture(Buffer.from(base64, 'base64'));
  }

  /** The box of the element at `index` among those that `selector` finds. */
  box(selector, index = 0) {
    const find = ([selector, index]) => document.querySelectorAll(selector)[index].getBoundingClientRect().toJSON();
    return this.page.evaluate(find, [selector, index]);
  }

  async assertColour(colour) {
    assertNear((await this.picture()).middle, colour);
  }

  /** What is on the screen, with the page's background clear in Chromium and white elsewhere. */
  async screenshot(selector = 'obj-viewer', index = 0) {
    const { x, y, width, height } = await this.box(selector, index);
    return new Picture(await this.page.screenshot({ clip: { x, y, width, height }, omitBackground: IS_CHROMIUM }));
  }

  /** Tries `check` until it stops throwing. */
  async eventually(check, seconds = 20) {
    for (const deadline = Date.now() + seconds * 1000; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
      try {
        return await check();
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  async stop() {
    await this.browser.close();
    this.server.close();
    this.otherServer.close();
    rmSync(this.scratch, { recursive: true });
  }
}

export async function startHarness(browserArguments) {
  const harness = new Harness();
  await harness.start(browserArguments);
  return harness;
}

/** Any uncaught error, panic or WebGL error fails the test in which it comes. */
export function useHarness(browserArguments) {
  const harness = new Harness();
  before(() => harness.start(browserArguments), DEADLINE);
  afterEach(() => {
    harness.routes.clear();
    harness.isDown = false;
    assert.deepEqual(harness.problems.splice(0), []);
  });
  after(() => harness.stop(), DEADLINE);
  return harness;
}
