// Unpacks the columns in which Rust tells of a model.
import type { Geometry, RawModel } from '#core';
import type { MaterialInfo, ModelInfo, Vector3 } from './types.js';

export function vector(numbers: ArrayLike<number>, start = 0): Vector3 {
  return [numbers[start], numbers[start + 1], numbers[start + 2]];
}

export function unpackGeometry({ parts, ...rest }: Geometry) {
  const [names, objects] = [parts.names, parts.objects].map((text) => text.split('\n'));
  const part = (triangles: number, index: number) => ({ name: names[index], object: objects[index], triangles });
  return { ...rest, parts: Array.from(parts.triangles, part) };
}

function unpackMaterials({ materials, textures, images }: RawModel): MaterialInfo[] {
  const [names, files] = [materials.names, images].map((text) => text.split('\n'));
  const unpacked = Array.from(materials.opacities, (opacity, index): MaterialInfo => ({
    name: names[index],
    color: vector(materials.colors, 3 * index),
    opacity,
    roughness: materials.roughnesses[index],
    metallic: materials.metallics[index],
    textures: [],
  }));
  textures.images.forEach((image, index) => {
    const role = textures.roleNames[textures.roles[index]];
    unpacked[textures.materials[index]].textures.push({ role, file: files[image], image });
  });
  return unpacked;
}

export function unpack(raw: RawModel): ModelInfo {
  const { file, missing, models } = raw;
  const { warnings, ...geometry } = unpackGeometry(raw.geometry);
  return {
    file,
    ...geometry,
    materials: unpackMaterials(raw),
    missing: missing ? missing.split('\n') : [],
    warnings: [{ file, warnings }, ...raw.warnings].flatMap(({ file, warnings }) =>
      warnings.map((warning) => ({ ...warning, file })),
    ),
    models,
  };
}
