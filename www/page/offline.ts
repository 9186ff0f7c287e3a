// The service worker. It keeps one whole build, and serves all of that or none of it.
//
// Code lives in a folder named for its contents, so a page can only ever ask for its own build's.
// The page itself and the samples come from the network while there is one.

/** `tools/site.mjs` fills these in. */
declare const BUILD: string;
declare const FILES: string[];

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const scope = new URL('.', location.href).href;
const cacheName = `${scope} ${BUILD}`;
const listen = (type: string, listener: (event: WorkerEvent) => void) =>
  addEventListener(type, listener as EventListener);

async function install() {
  const cache = await caches.open(cacheName);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: 'no-cache' })));
  // The site may have been replaced since this script was fetched.
  if (!(await (await cache.match('./'))!.text()).includes(BUILD)) throw new Error('The page is of another build.');
}

async function dropOtherBuilds() {
  for (const name of await caches.keys())
    if (name.startsWith(`${scope} `) && name !== cacheName) await caches.delete(name);
}

async function answer(request: Request, file: string): Promise<Response> {
  const kept = await caches.match(file, { cacheName });
  if (!kept) return fetch(request);
  return file.includes(BUILD) ? kept : fetch(request).catch(() => kept);
}

listen('install', (event) => event.waitUntil(install()));
listen('activate', (event) => event.waitUntil(dropOtherBuilds()));
listen('fetch', (event) => {
  const [path] = event.request.url.split(/[?#]/);
  const file = path.slice(scope.length).replace(/^(index\.html)?$/, './');
  if (path.startsWith(scope) && FILES.includes(file)) event.respondWith(answer(event.request, file));
});

export {};
