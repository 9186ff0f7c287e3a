// The side-by-side benchmark. docs/performance.md has the method and the options.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { serve } from '../tools/serve.mjs';
import { trial } from './trial.mjs';

const text = (value) => ({ type: 'string', default: value });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: text('1'), seed: text('0'), runs: text('5'), models: text('modelled,scan,photo,cad') },
});
const MODELS = options.models.split(',');
/** Long enough for levels of detail, which follow the first picture. */
const AFTER_MS = 2000;
const VIEWERS = ['objview', 'three'];
const TURN_MS = 4000;
const PEER_PACKAGES = ['@babylonjs/core@9', '@babylonjs/loaders@9', 'online-3d-viewer@0.18', 'wwobjloader2@6'];

/** Makes a model unless it is there, and gives its URL, its files and its size. */
function model(name, scale = options.scale) {
  const folder = `scale-${scale}-seed-${options.seed}`;
  const path = join('target/bench', folder, name);
  if (!existsSync(`${path}.obj`)) {
    execFileSync('node', [
      'benches/make-models.mjs',
      join('target/bench', folder),
      '--scale',
      scale,
      '--seed',
      options.seed,
      name,
    ]);
  }
  const files = ['obj', 'mtl', 'png'].map((extension) => `${path}.${extension}`).filter(existsSync);
  return { url: `/made/${folder}/${name}.obj`, path, files, mb: statSync(files[0]).size / 1e6 };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const show = (value) => (typeof value === 'number' ? value.toFixed(value < 20 ? 1 : 0) : value);

function table(head, rows) {
  const rule = head.map((_, column) => (column === 0 ? '---' : '--:'));
  console.log(`\n${[head, rule, ...rows].map((row) => `| ${row.map(show).join(' | ')} |`).join('\n')}`);
}

/** The medians of some cold runs for each viewer, taken in turns so that drift hits all alike. */
async function compare(viewers, setup, runs = Number(options.runs)) {
  const results = viewers.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, viewer] of viewers.entries()) results[index].push(await trial(origin, viewer, setup));
  }
  for (const [index, [{ primitives, picture }]] of results.entries()) {
    assert.equal(primitives, results[0][0].primitives, `${viewers[index]} drew another number of triangles or points`);
    assert.ok(picture.drawn > 1000, `${viewers[index]} drew next to nothing`);
  }
  const figures = Object.keys(results[0][0]).filter((figure) => figure !== 'picture');
  return results.map((runs) => ({
    ...runs[0],
    ...Object.fromEntries(figures.map((figure) => [figure, median(runs.map((run) => run[figure]))])),
  }));
}

const sections = {
  async main() {
    const then = async (page) => ({ fps: await page.evaluate((ms) => benchmark.turn(ms), TURN_MS) });
    const pairs = [];
    for (const name of MODELS) {
      const [ours, theirs] = await compare(VIEWERS, { url: model(name).url, afterMs: AFTER_MS, then });
      assert.ok(
        Math.abs(ours.picture.drawn / theirs.picture.drawn - 1) < 0.05,
        `the two pictures of ${name} differ in outline`,
      );
      const dropped = await compare(VIEWERS, { files: model(name).files });
      const navigated = await compare(VIEWERS, { url: model(name).url, fromNavigation: true });
      const more = (side) => ({ dropMs: dropped[side].loadMs, navigationMs: navigated[side].loadedSinceNavigationMs });
      pairs.push([ours, theirs].map((figures, side) => ({ ...figures, ...more(side) })));
    }
    const figures = {
      loadMs: 'Until `load()` resolves, ms',
      dropMs: 'The same by drop, ms',
      navigationMs: 'The same from navigation, ms',
      pictureMs: 'Until the finished picture, ms',
      stallMs: 'Longest stall, ms',
      peakMb: 'Peak extra memory, MB',
      fps: 'Frames a second while turning',
    };
    const rows = Object.entries(figures).map(([figure, title]) => {
      const gains = pairs.map(([ours, theirs]) => (theirs[figure] / ours[figure]) ** (figure === 'fps' ? -1 : 1));
      const cells = pairs.map(
        (pair, index) => `${pair.map((side) => show(side[figure])).join(' / ')} (${show(gains[index])}×)`,
      );
      return [title, ...cells, `**${show(geometricMean(gains))}×**`];
    });
    table(
      ['objview / three.js', ...MODELS.map((name) => `${name}, ${show(model(name).mb)} MB`), 'Geometric mean'],
      rows,
    );
  },

  async small() {
    const rows = [];
    for (const [title, figure, setup] of [
      ['cube, from navigation to picture', 'sinceNavigationMs', { url: '/models/cube.obj', fromNavigation: true }],
      [
        'small, from navigation to picture',
        'sinceNavigationMs',
        { url: model('small', '1').url, fromNavigation: true },
      ],
      ['cloud, until `load()` resolves', 'loadMs', { url: model('cloud').url }],
    ]) {
      const [ours, theirs] = await compare(VIEWERS, setup, Number(options.runs) * (setup.fromNavigation ? 3 : 1));
      rows.push([title, ours[figure], theirs[figure], theirs[figure] / ours[figure]]);
    }
    table(['ms', 'objview', 'three.js', 'Times faster'], rows);
  },

  async ways() {
    const rows = Object.entries({ URL: [], Drop: [], 'Zip by drop': [], 'Zip by URL': [], 'Gzip by URL': [] });
    for (const name of ['small', ...MODELS]) {
      const { url, path, files } = model(name);
      if (!existsSync(`${path}.zip`)) execFileSync('zip', ['-qj', `${path}.zip`, ...files]);
      if (!existsSync(`${path}.obj.gz`)) execFileSync('gzip', ['-k', files[0]]);
      const setups = [
        { url },
        { files },
        { files: [`${path}.zip`] },
        { url: url.replace(/obj$/, 'zip') },
        { url: `${url}.gz` },
      ];
      for (const [index, setup] of setups.entries()) rows[index][1].push((await compare(['objview'], setup))[0].loadMs);
    }
    table(
      ['Until `load()` resolves, ms', 'small', ...MODELS],
      rows.map((row) => row.flat()),
    );
  },

  async huge() {
    const [usual, huge] = [model('scan', '1'), model('scan', '13')];
    const rows = [];
    for (const [way, key] of [
      ['URL', 'url'],
      ['Drop', 'files'],
    ]) {
      const [small] = await compare(['objview'], { [key]: usual[key] });
      const [large] = await compare(['objview'], { [key]: huge[key], afterMs: 3 * AFTER_MS }, 1);
      rows.push([
        way,
        large.loadMs,
        (large.loadMs / huge.mb / (small.loadMs / usual.mb)).toFixed(2),
        large.stallMs,
        large.peakMb,
      ]);
    }
    table(
      [
        `scan, ${show(huge.mb)} MB`,
        'Load, ms',
        'Time per byte against scan',
        'Longest stall, ms',
        'Peak extra memory, MB',
      ],
      rows,
    );
  },

  async threads() {
    const { url, files } = model('scan', '13');
    const rows = [];
    for (const [way, setup] of Object.entries({ URL: { url }, Drop: { files } })) {
      for (const cores of [1, 8]) {
        const [{ loadMs, allMs, busiestMs }] = await compare(['objview'], { ...setup, cores });
        rows.push([`${way}, ${cores}`, loadMs, allMs, busiestMs, (100 * busiestMs) / allMs]);
      }
    }
    table(['Way in, workers', 'Load, ms', "All the page's threads, ms", 'The busiest, ms', 'Its share, %'], rows);
  },

  async odd() {
    const { path, files } = model('tiles');
    if (!existsSync(`${path}.zip`)) {
      execFileSync('zip', ['-qr', 'tiles.zip', 'tiles', ...files.map((file) => basename(file))], {
        cwd: dirname(path),
      });
    }
    const setups = Object.fromEntries(
      ['soup', 'digits', 'offsets', 'tiles'].map((name) => [name, { url: model(name).url }]),
    );
    const rows = [];
    for (const [name, setup] of Object.entries({ ...setups, 'tiles, zip': { files: [`${path}.zip`] } })) {
      const [{ loadMs, pictureMs, stallMs, peakMb }] = await compare(['objview'], setup);
      rows.push([name, loadMs, pictureMs, stallMs, peakMb]);
    }
    table(['objview', 'Load, ms', 'Finished picture, ms', 'Longest stall, ms', 'Peak extra memory, MB'], rows);
  },

  reader() {
    const rows = MODELS.map((name) => {
      const runs = [1, availableParallelism()].map((cores) => ['benches/reader.mjs', model(name).files[0], cores]);
      const time = (values) => Number(execFileSync('node', values, { encoding: 'utf8' }));
      const times = Array.from({ length: Number(options.runs) }, () => runs.map(time));
      return [name, ...runs.map((_, index) => median(times.map((pair) => pair[index])))];
    });
    table(['`parseObj` in Node, ms', 'One thread', `${availableParallelism()} threads`], rows);
  },

  async tools() {
    const then = (page) => page.evaluate(() => benchmark.timeTools());
    const [{ pickMs, checkMs, glbMs }] = await compare(['objview'], {
      url: model('scan').url,
      afterMs: AFTER_MS,
      then,
    });
    table(
      ['On scan, ms', 'objview'],
      [
        ['The slowest of 100 picks', pickMs],
        ['The mesh check', checkMs],
        ['GLB export', glbMs],
      ],
    );
  },

  async peers() {
    // They are large, so they are installed only for this.
    execFileSync('npm', [
      'install',
      '--prefix',
      'target/bench/peers',
      '--ignore-scripts',
      '--silent',
      ...PEER_PACKAGES,
    ]);
    const viewers = {
      objview: 'objview',
      three: 'three.js',
      objloader2: 'OBJLoader2, no materials',
      babylon: 'Babylon.js',
      online3dviewer: 'Online3DViewer',
    };
    await bundle(['babylon', 'online3dviewer']);
    // It would bring an older three.js of its own.
    await bundle(['objloader2'], { three: 'three' });
    const rows = [];
    for (const name of MODELS)
      rows.push([name, ...(await compare(Object.keys(viewers), { url: model(name).url })).map(({ loadMs }) => loadMs)]);
    table(['Until loaded, ms', ...Object.values(viewers)], rows);
  },

  size() {
    const kb = (...files) =>
      files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0) / 1000;
    table(
      ['Download, gzipped', 'kB'],
      [
        ['objview, all that a textured OBJ needs', kb('pkg/objview.js', 'pkg/objview.wasm')],
        ['objview, on demand', kb('pkg/extras.js', 'pkg/extras.wasm')],
        ['three.js with its OBJ and MTL loaders', kb('target/bench/viewers/three.js')],
      ],
    );
  },

  native() {
    console.log();
    execFileSync('cargo', ['bench', '-q', '--bench', 'parse', '--', ...MODELS.map((name) => model(name).files[0])], {
      stdio: 'inherit',
    });
  },
};

function bundle(viewers, alias) {
  const entryPoints = viewers.map((name) => `benches/viewers/${name}.js`);
  const paths = {
    outdir: 'target/bench/viewers',
    external: ['/pkg/*'],
    nodePaths: ['target/bench/peers/node_modules'],
  };
  return build({ entryPoints, ...paths, alias, bundle: true, minify: true, format: 'esm', logLevel: 'error' });
}

await bundle(VIEWERS);
const { origin, close } = await serve({
  '/': 'benches/page',
  '/made/': 'target/bench',
  '/viewers/': 'target/bench/viewers',
  '/pkg/': 'pkg',
  '/models/': 'models',
});
console.log(process.env.GPU ? "This machine's GPU." : 'Software GL (SwiftShader).');
try {
  for (const section of positionals.length > 0 ? positionals : ['main', 'small', 'ways', 'tools', 'size'])
    await sections[section]();
} finally {
  close();
}
