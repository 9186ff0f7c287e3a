// Drives WebKitGTK by plain WebDriver, behind the few calls of Playwright's that the tests make of it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs in the page before its scripts, since WebDriver tells nothing of a page's errors. */
function listen(deviceScaleFactor) {
  window.heard = [];
  addEventListener('error', ({ message }) => window.heard.push(['pageerror', message]));
  addEventListener('unhandledrejection', ({ reason }) => window.heard.push(['pageerror', String(reason)]));
  console.error = (...values) => window.heard.push(['console', values.join(' ')]);
  if (deviceScaleFactor) Object.defineProperty(window, 'devicePixelRatio', { value: deviceScaleFactor });
}

/** The browser's one window, which stands for a context and its page. */
class Page {
  #listeners = {};
  #send;

  constructor(send, { deviceScaleFactor }) {
    this.#send = send;
    /** WebDriver cannot run a script ahead of the page's own, so the server must put this in the page. */
    this.initScript = `(${listen})(${deviceScaleFactor});`;
  }

  context = () => this;
  newPage = () => this;
  goto = (url) => this.#send('/url', { url });
  waitForTimeout = sleep;
  on = (type, listener) => (this.#listeners[type] = listener);
  addInitScript = (script) => (this.initScript += typeof script === 'string' ? `${script};` : `(${script})();`);
  addCookies = (cookies) => Promise.all(cookies.map((cookie) => this.#send('/cookie', { cookie })));

  async close() {
    await this.#send('/cookie', undefined, 'DELETE');
    await this.goto('about:blank');
  }

  async evaluate(work, argument) {
    const script = `const done = arguments[0];
      (async () => ({ value: await (${work})(${JSON.stringify(argument)}) }))()
        .catch((error) => ({ failure: String(error) }))
        .then((outcome) => done(JSON.stringify({ ...outcome, heard: window.heard?.splice(0) ?? [] })));`;
    const { value, failure, heard } = JSON.parse(await this.#send('/execute/async', { script, args: [] }));
    for (const [type, text] of heard) this.#listeners[type]?.({ stack: text, text: () => text });
    if (failure) throw new Error(failure);
    return value;
  }

  async screenshot({ clip: { x, y, width, height } }) {
    const part = new PNG({ width, height });
    PNG.bitblt(PNG.sync.read(Buffer.from(await this.#send('/screenshot'), 'base64')), part, x, y, width, height);
    return PNG.sync.write(part);
  }
}

/** Starts the WebDriver server at `driver`, and with it the browser at `binary`. */
export async function driveWebKit(driver, binary) {
  const port = await freePort();
  const server = spawn(driver, [`--port=${port}`], { stdio: 'ignore' });
  async function request(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver ${path}: ${value.error} ${value.message}`);
    return value;
  }
  while (server.exitCode === null && !(await request('/status').catch(() => false))) await sleep(50);

  const options = { 'webkitgtk:browserOptions': { binary, args: ['--automation'] }, timeouts: { script: 120_000 } };
  const { sessionId } = await request('/session', { capabilities: { alwaysMatch: options } });
  const send = (path, ...rest) => request(`/session/${sessionId}${path}`, ...rest);
  return {
    newContext: (options) => new Page(send, options),
    close: () => send('', undefined, 'DELETE').finally(() => server.kill()),
  };
}
