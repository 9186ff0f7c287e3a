// Writes the npm package to pkg/, from the TypeScript in www/element and the wasm in target/bindgen.
import { copyFileSync, cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const common = { bundle: true, minify: true, target: 'es2022', legalComments: 'none' };

async function workerScript(module) {
  const glue = {
    name: 'glue',
    setup: (build) =>
      build.onResolve({ filter: /^#glue$/ }, () => ({ path: `${process.cwd()}/target/bindgen/${module}.js` })),
  };
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['www/element/worker.ts'],
    plugins: [glue],
    write: false,
  });
  return outputFiles[0].text;
}

/** Minifies a style sheet and imports it as text. */
const cssAsText = {
  name: 'css-as-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ entryPoints: [path], minify: true, write: false });
      return { contents: outputFiles[0].text, loader: 'text' };
    }),
};

for (const [entry, module] of [
  ['objview', 'core'],
  ['extras', 'extras'],
  ['parse', 'reader'],
]) {
  await build({
    ...common,
    entryPoints: [`www/element/${entry}.ts`],
    outfile: `pkg/${entry}.js`,
    format: 'esm',
    external: ['./extras.js'],
    define: module === 'reader' ? {} : { WORKER_SCRIPT: JSON.stringify(await workerScript(module)) },
    plugins: [cssAsText],
  });
  copyFileSync(`target/bindgen/${module}.wasm`, `pkg/${entry}.wasm`);
}

const PUBLIC_TYPES = /^(objview|parse|element|attributes|model|types)\./;
for (const file of readdirSync('pkg/types')) if (!PUBLIC_TYPES.test(file)) rmSync(`pkg/types/${file}`);
cpSync('www/frameworks', 'pkg/types', { recursive: true });

// The repository is the package too, for installs from git. This is the same one, seen from pkg/.
const { name, version, description, license, keywords, type, exports } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);
const manifest = JSON.stringify({ name, version, description, license, keywords, type, exports }, null, 2);
writeFileSync('pkg/package.json', `${manifest.replaceAll('./pkg/', './')}\n`);
for (const file of ['README.md', 'LICENSE']) copyFileSync(file, `pkg/${file}`);
