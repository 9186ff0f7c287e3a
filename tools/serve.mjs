// A static file server on loopback, for `make run`, the tests and the benchmark.
// Usage: serve.mjs FOLDER PORT
import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

function findFile(folders, url) {
  try {
    const path = decodeURIComponent(new URL(url, 'http://localhost').pathname).replace(/\/$/, '/index.html');
    const prefix = Object.keys(folders).findLast((prefix) => path.startsWith(prefix));
    const file = join(folders[prefix], normalize(`/${path.slice(prefix.length)}`));
    const stats = statSync(file);
    return stats.isFile() ? { file, size: stats.size } : undefined;
  } catch {
    return undefined;
  }
}

/** Reuses one buffer, so that the server takes little time from a browser that is being timed. */
async function send(path, response) {
  const [file, buffer] = [await open(path), Buffer.allocUnsafe(1 << 20)];
  const closed = new Promise((resolve) => response.once('close', resolve));
  while (!response.destroyed) {
    const { bytesRead } = await file.read({ buffer });
    if (bytesRead === 0) break;
    await Promise.race([closed, new Promise((resolve) => response.write(buffer.subarray(0, bytesRead), resolve))]);
  }
  response.end();
  await file.close();
}

/**
 * Serves each of `folders` under its URL prefix, of which the last that fits wins. `intercept` sees each
 * request first, and returns true if it answers it.
 */
export async function serve(folders, { port = 0, intercept } = {}) {
  const server = createServer(async (request, response) => {
    if (await intercept?.(request, response)) return;
    const found = findFile(folders, request.url);
    if (!found) return void response.writeHead(404).end('Not found');
    response.writeHead(200, {
      'content-type': TYPES[extname(found.file)] ?? 'application/octet-stream',
      'content-length': found.size,
      'cache-control': 'no-store',
    });
    await send(found.file, response);
  });
  await new Promise((resolve, reject) => server.on('error', reject).listen(port, '127.0.0.1', resolve));
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

if (process.argv[1] === import.meta.filename) {
  const [folder, port] = process.argv.slice(2);
  try {
    console.log(`objview is at ${(await serve({ '/': folder }, { port: Number(port) })).origin}/`);
  } catch (error) {
    console.error(`Cannot serve on port ${port} (${error.code}). Choose another with: make run PORT=8081`);
    process.exit(1);
  }
}
