// Feeds three.js from objview's reader.
import { parseMtl, parseObj } from 'objview/parse';
import { BufferAttribute, BufferGeometry, Color, Group, Mesh, MeshStandardMaterial, SRGBColorSpace } from 'three';

/** `open` gives a file's contents by its name: for example `(name) => fetch(name)`. */
export async function loadObj(name, open) {
  const model = await parseObj(await open(name));
  const libraries = await Promise.all(model.libraries.map(async (library) => parseMtl(await open(library))));
  const defined = [...libraries.flatMap((library) => library.materials), ...model.definitions];

  const materials = [undefined, ...model.materials].map((name) => {
    const {
      color = [0.8, 0.8, 0.8],
      opacity = 1,
      roughness = 0.5,
      metallic = 0,
    } = defined.find((other) => other.name === name) ?? {};
    return new MeshStandardMaterial({
      color: new Color().setRGB(...color, SRGBColorSpace),
      opacity,
      transparent: opacity < 1,
      roughness,
      metalness: metallic,
    });
  });

  const group = new Group();
  group.position.set(...model.origin);
  for (const piece of model.pieces.filter(({ primitive }) => primitive === 'triangles')) {
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(piece.indices, 1));
    geometry.setAttribute('position', new BufferAttribute(piece.positions, 3));
    if (piece.normals) geometry.setAttribute('normal', new BufferAttribute(piece.normals, 3));
    if (piece.uvs) geometry.setAttribute('uv', new BufferAttribute(piece.uvs, 2));
    for (const { start, count, material } of piece.groups) geometry.addGroup(start, count, material + 1);
    group.add(new Mesh(geometry, materials));
  }
  return group;
}
