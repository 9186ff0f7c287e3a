// Unpacks what Rust tells of a model. Long lists cross as one string or array each, which is far
// quicker than an object at a time.
import type { MaterialInfo, ModelInfo, Vector3, Warning } from './types.js';

type RawWarning = Omit<Warning, 'file'> & { line: number };

export interface RawInfo {
  counts: Uint8Array;
  bounds: Uint8Array;
  partNames: string;
  partObjects: string;
  partTriangles: Uint8Array;
  warnings: RawWarning[];
}

interface RawReport {
  missing: string;
  /** The model's own file comes first. */
  files: { file: string; warnings: RawWarning[] }[];
}

export interface RawModel {
  id: number;
  geometry: RawInfo;
  report: RawReport;
  materialNames: string;
  materialValues: Uint8Array;
  /** For each texture: its material, its role and its image. */
  textures: Uint8Array;
  /** By image. */
  imageNames: string;
  models: string[];
}

const VALUES_PER_MATERIAL = 6;
/** In the order of `scene::texturing::Role`. */
const ROLES = 'color opacity specular shininess roughness metallic emissive ambient normal height'.split(' ');

export function vector(numbers: ArrayLike<number>, start = 0): Vector3 {
  return [numbers[start], numbers[start + 1], numbers[start + 2]];
}

export function unpackGeometry(geometry: RawInfo) {
  const [vertices, faces, triangles, lines, points] = new Uint32Array(geometry.counts.buffer);
  const bounds = new Float64Array(geometry.bounds.buffer);
  const [names, objects] = [geometry.partNames, geometry.partObjects].map((text) => text.split('\n'));
  const parts = Array.from(new Uint32Array(geometry.partTriangles.buffer), (triangles, part) => ({
    name: names[part],
    object: objects[part],
    triangles,
  }));
  return { vertices, faces, triangles, lines, points, bounds: { min: vector(bounds), max: vector(bounds, 3) }, parts };
}

function unpackMaterials(raw: RawModel): MaterialInfo[] {
  const [names, images] = [raw.materialNames, raw.imageNames].map((text) => text.split('\n'));
  const values = new Float32Array(raw.materialValues.buffer);
  const materials = Array.from({ length: values.length / VALUES_PER_MATERIAL }, (_, material): MaterialInfo => {
    const at = material * VALUES_PER_MATERIAL;
    const [opacity, roughness, metallic] = vector(values, at + 3);
    return { name: names[material], color: vector(values, at), opacity, roughness, metallic, textures: [] };
  });
  const textures = new Uint32Array(raw.textures.buffer);
  for (let at = 0; at < textures.length; at += 3) {
    const [material, role, image] = vector(textures, at);
    materials[material].textures.push({ role: ROLES[role], file: images[image], image });
  }
  return materials;
}

export function unpack(raw: RawModel): ModelInfo {
  const { geometry, report, models } = raw;
  const { file } = report.files[0];
  return {
    file,
    ...unpackGeometry(geometry),
    materials: unpackMaterials(raw),
    missing: report.missing ? report.missing.split('\n') : [],
    warnings: [{ file, warnings: geometry.warnings }, ...report.files].flatMap(({ file, warnings }) =>
      warnings.map(({ line, ...warning }) => ({ ...warning, file, ...(line > 0 && { line }) })),
    ),
    models,
  };
}
