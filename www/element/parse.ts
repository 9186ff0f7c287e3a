// `objview/parse`: the reader alone, for Node, workers and other engines.
import init, { readMtl, readObj } from '#reader';
import { type RawInfo, unpackGeometry } from './info.js';
import type { ModelInfo, Vector3, Warning } from './types.js';
import { compile, once } from './wasm.js';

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
  primitive: 'triangles' | 'lines' | 'points';
  /** Less {@link ParsedObj.origin}. */
  positions: Float32Array;
  normals?: Float32Array;
  uvs?: Float32Array;
  /** Linear red, green and blue. */
  colors?: Float32Array;
  indices: Uint16Array | Uint32Array;
  groups: Group[];
}

export type ParseWarning = Omit<Warning, 'file'>;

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
  warnings: ParseWarning[];
}

export interface ParsedMap {
  /** `color`, `opacity`, `specular`, `shininess`, `emissive`, `ambient`, `bump`, `normal`, `roughness`, `metallic` and so on. */
  slot: string;
  file: string;
  offset: [number, number];
  scale: [number, number];
  clamp: boolean;
  strength: number;
}

export interface ParsedMaterial {
  name: string;
  /** sRGB, for where there is no colour map. */
  color: Vector3;
  /** sRGB, to multiply a colour map or vertex colours by. */
  tint: Vector3;
  opacity: number;
  roughness: number;
  metallic: number;
  /** Linear. */
  emissive: Vector3;
  maps: ParsedMap[];
}

export interface ParsedMtl {
  materials: ParsedMaterial[];
  warnings: ParseWarning[];
}

interface RawMesh extends Pick<ParsedObj, 'origin' | 'libraries' | 'materials'> {
  geometry: RawInfo;
  partNumbers: Uint8Array;
  /** Each span is laid out as `mesh::Span`. */
  pieces: (Omit<Piece, 'groups'> & { spans: Uint32Array })[];
}

const SPAN_LENGTH = 7;
/** As in `format::sniff`. */
const HEAD_BYTES = 512;

declare const process: { getBuiltinModule(name: 'fs'): { readFileSync(url: URL): BufferSource } };

const start = once(async () => {
  const url = new URL('./parse.wasm', import.meta.url);
  // Node does not fetch files.
  const module =
    url.protocol === 'file:' ? WebAssembly.compile(process.getBuiltinModule('fs').readFileSync(url)) : compile(url);
  await init({ module_or_path: await module });
});

async function* chunks(input: Input): AsyncGenerator<Uint8Array, void> {
  if (input instanceof Uint8Array) return yield input;
  if (typeof input === 'object' && Symbol.asyncIterator in input) return yield* input as AsyncIterable<Uint8Array>;
  const reader = (input instanceof Response ? input : new Response(input as BodyInit)).body?.getReader();
  for (let next; (next = await reader?.read()) && !next.done;) yield next.value;
}

/** Gives an input to one of Rust's readers. If the input fails, its own error is the one to report. */
async function read(input: Input, reader: (stream: ReadableStream) => Promise<unknown>): Promise<unknown> {
  await start();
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
    return await reader(new ReadableStream({ pull, cancel }, { highWaterMark: 0 }));
  } catch (error) {
    throw failure ?? error;
  }
}

/** Reads an OBJ file. It rejects as `<obj-viewer>`'s `load()` does, with an error that has a `code`. */
export async function parseObj(input: Input): Promise<ParsedObj> {
  const { geometry, partNumbers, pieces, ...rest } = (await read(input, readObj)) as RawMesh;
  const parts = new Map(Array.from(new Uint32Array(partNumbers.buffer), (number, part) => [number, part]));
  const groups = (spans: Uint32Array) =>
    Array.from({ length: spans.length / SPAN_LENGTH }, (_, span) => {
      const [part, material, , , , start, end] = spans.subarray(span * SPAN_LENGTH);
      return { start, count: end - start, part: parts.get(part)!, material: material - 1 };
    });
  return {
    ...unpackGeometry(geometry),
    ...rest,
    warnings: geometry.warnings,
    pieces: pieces.map(({ spans, ...piece }) => ({ ...piece, groups: groups(spans) })),
  };
}

/** Reads an MTL file, with its values interpreted as the viewer does. */
export async function parseMtl(input: Input): Promise<ParsedMtl> {
  return (await read(input, readMtl)) as ParsedMtl;
}
