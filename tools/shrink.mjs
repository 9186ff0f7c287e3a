// Optimises a module that wasm-bindgen has written, and gives it and its glue short names for what passes between
// them. wasm-bindgen's own end in hashes, which do not compress.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const [stem] = process.argv.slice(2);
const PASSES = [
  // The stack comes first in memory, and no number is a pointer to its far end.
  '--low-memory-unused',
  // Small functions repeat each other, and so compress better than one large one.
  '--one-caller-inline-max-function-size 20',
  // js-sys exports these for a kind of future that is not used.
  '--remove-exports --pass-arg remove-exports@*jspi*',
  // Order by name puts like code side by side.
  '-Oz --flatten --rereloop -Oz -Oz --reorder-functions-by-name',
  '--strip-producers --strip-target-features --minify-imports-and-exports-and-modules',
].flatMap((flags) => flags.split(' '));

const LOADERS = `
export const initSync = ({ module }) => __wbg_finalize_init(new WebAssembly.Instance(module, __wbg_get_imports()));
export default async ({ module_or_path: module }) =>
  __wbg_finalize_init(await WebAssembly.instantiate(module, __wbg_get_imports()));
`;

const report = execFileSync('node_modules/.bin/wasm-opt', [`${stem}_bg.wasm`, ...PASSES, '-o', `${stem}.wasm`]);
const { imports, exports } = JSON.parse(report);
const [importNames, exportNames] = [imports, exports].map((names) => new Map(names.map((row) => row.slice(-2))));

const glue = readFileSync(`${stem}.js`, 'utf8')
  .replace(/\b__wb\w+(?=: function)/g, (name) => importNames.get(name) ?? 'unused')
  .replace(/\bwasm\.(\w+)/g, (whole, name) => (exportNames.has(name) ? `wasm.${exportNames.get(name)}` : whole))
  .replace(`"${imports[0][0]}":`, 'a:')
  // Its loaders take URLs, responses and more, and all that they get from us is a compiled module.
  .replace(/^async function __wbg_load[^]*/m, LOADERS);
writeFileSync(`${stem}.js`, glue);
