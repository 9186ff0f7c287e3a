// Prints the milliseconds that `objview/parse` takes, from bytes in memory.
// Usage: reader.mjs FILE.obj CORES
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parseObj } from 'objview/parse';

const [path, cores] = process.argv.slice(2);
Object.defineProperty(globalThis, 'navigator', { value: { hardwareConcurrency: Number(cores) } });
const [bytes, start] = [readFileSync(path), performance.now()];
assert.ok((await parseObj(bytes)).pieces.length > 0);
console.log(String(performance.now() - start));
