// `toBlob()`: the view as an image file.
import type { Viewer } from '#core';
import { viewerError } from '../engine.js';
import type { BlobOptions } from '../types.js';

export async function capture(viewer: Viewer, [ownWidth, ownHeight]: number[], options: BlobOptions): Promise<Blob> {
  const { width, height } = options;
  const scale = width ? width / ownWidth : (height ?? 0) / ownHeight;
  const size = scale ? [width ?? ownWidth * scale, height ?? ownHeight * scale] : [];
  const [wide, high] = size.map((side) => Math.max(Math.round(side), 1));
  const image = await viewer.capture(wide, high);
  return encode(image, options).catch(() => {
    // iOS allows a canvas 16.7 million pixels.
    throw viewerError('too-large', 'This browser cannot make a picture that large. Ask for a smaller one.');
  });
}

async function encode(image: ImageData, { background, mimeType, qualityArgument }: BlobOptions): Promise<Blob> {
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true })!;
  context.putImageData(image, 0, 0);
  if (background) {
    Object.assign(context, { globalCompositeOperation: 'destination-over', fillStyle: background });
    context.fillRect(0, 0, image.width, image.height);
  }
  return context.canvas.convertToBlob({ type: mimeType, quality: qualityArgument });
}
