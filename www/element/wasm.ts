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

/** A download is given up after this many seconds with no byte. */
const PATIENCE_SECONDS = 30;

/**
 * What `download` gives, unless it stalls. It calls `progressed` whenever a byte comes. `others` gives a
 * number that changes while other downloads go on, behind which this one may be queued.
 */
export function unlessStalled<T>(
  download: (progressed: () => void, signal: AbortSignal) => Promise<T>,
  others = () => 0,
): Promise<T> {
  const stall = new AbortController();
  let [seconds, last] = [0, others()];
  let timer: ReturnType<typeof setInterval>;
  return new Promise<T>((resolve, reject) => {
    timer = setInterval(() => {
      [seconds, last] = [others() === last ? seconds + 1 : 0, others()];
      if (seconds < PATIENCE_SECONDS) return;
      reject(new Error('The download has stalled.'));
      stall.abort();
    }, 1000);
    download(() => (seconds = 0), stall.signal).then(resolve, reject);
  }).finally(() => clearInterval(timer));
}

export function compile(url: URL, others?: () => number): Promise<WebAssembly.Module> {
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
  }, others);
}
