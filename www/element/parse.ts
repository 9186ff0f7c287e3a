// `objview/parse`: the reader alone, for Node, workers and other engines.
import type * as Reader from '#reader';
import type { ParseWarning, ParsedMaterial, ParsedMtl, Primitive, SpanColumns } from '#reader';
import { unpackGeometry } from './info.js';
import type { ModelInfo, Vector3 } from './types.js';
import { compile, once } from './wasm.js';
import { Crew } from './workers/crew.js';
import { builtIn } from './workers/node.js';

export type { ParseWarning, ParsedMap, ParsedMaterial, ParsedMtl } from '#reader';

/** The contents of a file, whole or as a stream. A string is the text itself, not a URL. */
export type Input =
  string | ArrayBuffer | Uint8Array | Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** A run of a piece's indices with one part and one material. */
export interface Group {
  start: number;
  count: number;
  /** Index into {@link ParsedObj.parts}. */
  part: number;
  /** Index into {@link ParsedObj.materials}, or -1 for none. */
  material: number;
}

/** Indexed vertices, about 60,000 at most. An attribute that none has is absent. */
export interface Piece {
  primitive: Primitive;
  /** Less {@link ParsedObj.origin}. */
  positions: Float32Array;
  /** Where some positions are too far from the origin for single precision: what to add to make them exact. */
  remainders?: Float32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
  /** Linear red, green and blue. */
  colors?: Float32Array;
  indices: Uint16Array | Uint32Array;
  groups: Group[];
}

export interface ParsedObj extends Pick<
  ModelInfo,
  'vertices' | 'faces' | 'triangles' | 'lines' | 'points' | 'bounds' | 'parts'
> {
  /** Taken from every position, so that survey coordinates keep their detail. */
  origin: Vector3;
  pieces: Piece[];
  /** The names on `mtllib` lines. */
  libraries: string[];
  /** The names of the materials in use. */
  materials: string[];
  /** The materials that the OBJ file itself defines. */
  definitions: ParsedMaterial[];
  warnings: ParseWarning[];
}

/** As in `format::sniff`. */
const HEAD_BYTES = 512;

/** `tools/bundle.mjs` fills this in. */
declare function newGlue(): typeof Reader;

const compiled = once(async () => {
  const url = new URL('./parse.wasm', import.meta.url);
  // Node does not fetch files.
  return url.protocol === 'file:' ? WebAssembly.compile(builtIn('fs')!.readFileSync(url)) : compile(url);
});

const starter = () =>
  once(async () => {
    const glue = newGlue();
    await glue.default({ module_or_path: await compiled() });
    return glue;
  });
let start = starter();

async function* chunks(input: Input): AsyncGenerator<Uint8Array, void> {
  if (input instanceof Uint8Array) return yield input;
  if (typeof input === 'object' && Symbol.asyncIterator in input) return yield* input as AsyncIterable<Uint8Array>;
  const reader = (input instanceof Response ? input : new Response(input as BodyInit)).body?.getReader();
  for (let next; (next = await reader?.read()) && !next.done;) yield next.value;
}

function knownBytes(input: Input): number {
  if (typeof input === 'string') return input.length;
  return 'byteLength' in input ? input.byteLength : 'size' in input ? input.size : 0;
}

/** Gives an input to one of Rust's readers. If the input fails, its own error is the one to report. */
async function read<T>(input: Input, reader: (glue: typeof Reader, stream: ReadableStream) => Promise<T>): Promise<T> {
  const glue = await start();
  const source = chunks(input);
  let failure: unknown;
  const pull = async (controller: ReadableStreamDefaultController) => {
    const { done, value } = await source.next().catch((error: unknown) => Promise.reject((failure = error as Error)));
    // The first bytes are held until there are enough to tell the file's kind, and a source may reuse its memory.
    if (done) controller.close();
    else controller.enqueue(value.length < HEAD_BYTES ? new Uint8Array(value) : value);
  };
  const cancel = async () => void (await source.return());
  try {
    return await reader(glue, new ReadableStream({ pull, cancel }, { highWaterMark: 0 }));
  } catch (error) {
    // A crash leaks what it held, so the next call gets an instance with fresh memory.
    if (['too-large', 'internal'].includes((error as { code: string }).code)) start = starter();
    throw failure ?? error;
  }
}

/** Reads an OBJ file. It rejects as `<obj-viewer>`'s `load()` does, with an error that has a `code`. */
export async function parseObj(input: Input): Promise<ParsedObj> {
  const [crew, module] = [new Crew(), await compiled()];
  const hire = (ports: MessagePort[]) => crew.hire({ module, ports });
  const { geometry, pieces, ...rest } = await read(input, ({ readObj }, stream) =>
    readObj(stream, knownBytes(input), crew.spareCores, hire),
  ).finally(() => crew.dismiss());
  const indices = new Map(Array.from(geometry.parts.numbers, (number, part) => [number, part]));
  const groups = ({ starts, ends, parts, materials }: SpanColumns) =>
    Array.from(starts, (start, span) => ({
      start,
      count: ends[span] - start,
      part: indices.get(parts[span])!,
      material: materials[span] - 1,
    }));
  return {
    ...unpackGeometry(geometry),
    ...rest,
    pieces: pieces.map(({ spans, ...piece }) => ({ ...piece, groups: groups(spans) })),
  };
}

/** Reads an MTL file, with its values interpreted as the viewer does. */
export function parseMtl(input: Input): Promise<ParsedMtl> {
  return read(input, ({ readMtl }, stream) => readMtl(stream));
}
