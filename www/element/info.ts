// Unpacks what Rust tells of a model. Long lists cross as one string or array each, which is far
// quicker than an object at a time.
import type { ModelInfo, Vector3, Warning } from './types.js';

type RawWarning = Omit<Warning, 'file'> & { line: number };

interface RawInfo {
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
  models: string[];
}

const VALUES_PER_MATERIAL = 6;

export function vector(numbers: ArrayLike<number>, start = 0): Vector3 {
  return [numbers[start], numbers[start + 1], numbers[start + 2]];
}

export function unpack({ geometry, report, materialNames, materialValues, models }: RawModel): ModelInfo {
  const [vertices, faces, triangles, lines, points] = new Uint32Array(geometry.counts.buffer);
  const bounds = new Float64Array(geometry.bounds.buffer);
  const [names, objects, materials] = [geometry.partNames, geometry.partObjects, materialNames].map((text) => text.split('\n'));
  const values = new Float32Array(materialValues.buffer);
  const { file } = report.files[0];
  return {
    file,
    vertices,
    faces,
    triangles,
    lines,
    points,
    bounds: { min: vector(bounds), max: vector(bounds, 3) },
    parts: Array.from(new Uint32Array(geometry.partTriangles.buffer), (triangles, part) => ({
      name: names[part],
      object: objects[part],
      triangles,
    })),
    materials: Array.from({ length: values.length / VALUES_PER_MATERIAL }, (_, material) => {
      const at = material * VALUES_PER_MATERIAL;
      const [opacity, roughness, metallic] = vector(values, at + 3);
      return { name: materials[material], color: vector(values, at), opacity, roughness, metallic };
    }),
    missing: report.missing ? report.missing.split('\n') : [],
    warnings: [{ file, warnings: geometry.warnings }, ...report.files].flatMap(({ file, warnings }) =>
      warnings.map(({ line, ...warning }) => ({ ...warning, file, ...(line > 0 && { line }) })),
    ),
    models,
  };
}
