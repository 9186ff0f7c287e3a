// Each material with its swatch, its values and its textures.
import type { MaterialInfo, Model, TextureInfo } from 'objview';
import { baseName, viewer } from '../app.js';
import { h, note, pagedList } from '../dom.js';
import type { Panel } from '../tabs.js';

const THUMBNAIL_PX = 96;

/** Thumbnails are made one at a time, and only once they come into view. */
let queue = Promise.resolve();
const pending = new WeakMap<Element, () => Promise<void>>();
const sightings = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    sightings.unobserve(target);
    // A thumbnail that fails stays blank, and its caption still names the file.
    queue = queue.then(() => (target.isConnected ? pending.get(target)!() : undefined)).catch(() => {});
  }
});

function thumbnail(model: Model, texture: TextureInfo) {
  const canvas = h('canvas', { width: THUMBNAIL_PX, height: THUMBNAIL_PX, role: 'img', 'aria-label': texture.file });
  pending.set(canvas, async () =>
    canvas.getContext('2d')!.drawImage(await model.thumbnail(texture, THUMBNAIL_PX), 0, 0),
  );
  sightings.observe(canvas);
  return h(
    'figure',
    { title: texture.file },
    canvas,
    h('figcaption', {}, texture.role, h('br'), baseName(texture.file)),
  );
}

function item([model, material, index]: readonly [Model, MaterialInfo, number]) {
  const { name, color, opacity, roughness, metallic, textures } = material;
  const hex = `#${color
    .map((value) =>
      Math.round(value * 255)
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;
  const swatch: HTMLInputElement = h('input', {
    type: 'color',
    value: hex,
    'aria-label': `Colour of ${name}`,
    oninput: () => model.setColor(index, swatch.value),
  });
  const values = [
    hex,
    opacity < 1 && `opacity ${opacity.toFixed(2)}`,
    `roughness ${roughness.toFixed(2)}`,
    metallic > 0 && `metal ${metallic.toFixed(2)}`,
  ];
  return h(
    'li',
    {},
    h(
      'div',
      { class: 'material' },
      swatch,
      h('div', {}, h('strong', {}, name || '(unnamed)'), note(values.filter(Boolean).join(' · '))),
    ),
    textures.length > 0 && h('div', { class: 'textures' }, ...textures.map((texture) => thumbnail(model, texture))),
  );
}

export const materials: Panel = {
  name: 'Materials',
  render() {
    sightings.disconnect();
    const all = viewer.models.flatMap((model) =>
      model.info.materials.map((material, index) => [model, material, index] as const),
    );
    return [all.length > 0 ? pagedList(all, item) : note('This model uses no materials.')];
  },
};
