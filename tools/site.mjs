// Writes the page to dist/, as static files that work under any sub-path.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const VIEWER = ['objview.js', 'objview.wasm', 'extras.js', 'extras.wasm'];
const common = { bundle: true, minify: true, format: 'esm', target: 'es2022' };
const list = (folder) => readdirSync(`dist/${folder}`).map((file) => `${folder}/${file}`);

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/assets', { recursive: true });
const besideThePage = {
  name: 'viewer',
  setup: (build) => build.onResolve({ filter: /^objview$/ }, () => ({ path: './objview.js', external: true })),
};
await build({ ...common, entryPoints: ['www/page/page.ts'], outdir: 'dist/assets', plugins: [besideThePage] });
await build({ entryPoints: ['www/page/page.css'], outdir: 'dist/assets', bundle: true, minify: true });
cpSync('www/page/icon.svg', 'dist/assets/icon.svg');
cpSync('models', 'dist/models', { recursive: true });
// Embed snippets need an address that outlives a build.
for (const file of VIEWER) for (const folder of ['assets', 'embed']) cpSync(`pkg/${file}`, `dist/${folder}/${file}`);

const page = readFileSync('index.html', 'utf8');
const hash = createHash('sha256').update(page);
for (const file of [...list('assets'), ...list('models')]) hash.update(readFileSync(`dist/${file}`));
const folder = `assets-${hash.digest('hex').slice(0, 12)}`;
renameSync('dist/assets', `dist/${folder}`);
writeFileSync('dist/index.html', page.replaceAll('"assets/', `"${folder}/`));

const define = { BUILD: JSON.stringify(folder), FILES: JSON.stringify(['./', ...list(folder), ...list('models')]) };
await build({ ...common, entryPoints: ['www/page/offline.ts'], outdir: 'dist', format: 'iife', define });
