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

export async function compile(url: URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  // Compiling as it downloads takes a content type that not every server sends.
  return response.headers.get('content-type') === 'application/wasm'
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
