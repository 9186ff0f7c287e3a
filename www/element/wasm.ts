// Fetches a wasm module, once.

/** Runs `start` once, unless it fails. */
export function once<T>(start: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= start().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

/** A download is given up after this long with no byte. */
const PATIENCE_MS = 30_000;

/** What `download` gives, unless it stalls. It calls `progressed` whenever a byte comes. */
export function unlessStalled<T>(download: (progressed: () => void, signal: AbortSignal) => Promise<T>): Promise<T> {
  const stall = new AbortController();
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<T>((resolve, reject) => {
    const giveUp = () => {
      reject(new Error('The download has stalled.'));
      stall.abort();
    };
    const progressed = () => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, PATIENCE_MS);
    };
    progressed();
    download(progressed, stall.signal).then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

export function compile(url: URL): Promise<WebAssembly.Module> {
  return unlessStalled(async (progressed, signal) => {
    // It goes ahead of any models in the browser's queue, which may be waiting for it.
    const response = await fetch(url, { signal, priority: 'high' });
    if (!response.ok) throw new Error(`The server answered HTTP ${response.status} for ${url.pathname}.`);
    const whole = response.clone().body?.pipeTo(new WritableStream({ write: progressed }));
    // Compiling as it downloads takes a content type that not every server sends.
    const module =
      response.headers.get('content-type') === 'application/wasm'
        ? WebAssembly.compileStreaming(response)
        : response.arrayBuffer().then((bytes) => WebAssembly.compile(bytes));
    return (await Promise.all([module, whole]))[0];
  });
}
