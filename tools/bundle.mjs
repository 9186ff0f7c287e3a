// Writes the npm package to pkg/, from the TypeScript in www/element and the wasm in target/bindgen.
import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { generateDtsBundle } from 'dts-bundle-generator';
import { build } from 'esbuild';
import { defaultPose, initSync } from '#core';

const common = { bundle: true, minify: true, target: 'es2022', legalComments: 'none' };

const text = async (options) => (await build({ ...common, ...options, write: false })).outputFiles[0].text;

/** Has a module's glue come from the variable `objviewGlue`. */
const glueFromVariable = {
  name: 'glue-from-variable',
  setup(bundler) {
    bundler.onResolve({ filter: /^#(core|extras|reader)$/ }, ({ path }) => ({ path, namespace: 'glue' }));
    bundler.onLoad({ filter: /./, namespace: 'glue' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => name !== 'default');
      return { contents: `export const { ${names} } = objviewGlue; export default objviewGlue.default;` };
    });
  },
};

/**
 * A thread runs the glue and its workers take it as text. The two gzip to the size of one if they are within
 * 32 kB of each other, so half of the text stands on each side of the code. The glue holds one instance for
 * good, so `newGlue` makes another copy of it.
 */
async function banner(module) {
  const glue = await text({ entryPoints: [`target/bindgen/${module}.js`], format: 'iife', globalName: 'objviewGlue' });
  const worker = await text({ entryPoints: [`www/element/workers/${module}.ts`], plugins: [glueFromVariable] });
  const half = glue.length >> 1;
  const [start, rest] = [glue.slice(0, half), glue.slice(half) + worker].map((part) => JSON.stringify(part));
  const code = module === 'reader' ? `const newGlue=()=>{${glue}return objviewGlue};` : glue;
  return `const WORKER_START=${start};${code}const WORKER_SCRIPT=WORKER_START+${rest};`;
}

/** Minifies a style sheet and imports it as text. */
const cssAsText = {
  name: 'css-as-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: await text({ entryPoints: [path] }),
      loader: 'text',
    })),
};

initSync({ module: readFileSync('target/bindgen/core.wasm') });
const define = { DEFAULT_POSE: JSON.stringify(defaultPose()) };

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
    define,
    external: ['./extras.js'],
    banner: { js: await banner(module) },
    plugins: [glueFromVariable, cssAsText],
  });
  copyFileSync(`target/bindgen/${module}.wasm`, `pkg/${entry}.wasm`);
}

cpSync('www/frameworks', 'pkg/types', { recursive: true });
// Each entry's types become one file, with those that are generated from Rust and no others.
const entries = ['objview', 'parse'];
const output = (entry) => ({ noBanner: true, exportReferencedTypes: false, inlineDeclareGlobals: entry === 'objview' });
const declarations = generateDtsBundle(
  entries.map((entry) => ({ filePath: `target/types/${entry}.d.ts`, output: output(entry) })),
  { preferredConfigPath: 'tsconfig.json' },
);
entries.forEach((entry, index) => writeFileSync(`pkg/types/${entry}.d.ts`, declarations[index]));

// The repository is the package too, for installs from git. This is the same one, seen from pkg/.
const { name, version, description, license, keywords, type, exports } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);
const manifest = JSON.stringify({ name, version, description, license, keywords, type, exports }, null, 2);
writeFileSync('pkg/package.json', `${manifest.replaceAll('./pkg/', './')}\n`);
for (const file of ['README.md', 'LICENSE']) copyFileSync(file, `pkg/${file}`);
