// The public types. `docs/api.md` describes them for users.
import type { Code, LoadStage, ParseWarning } from '#core';
import type { Model } from './model.js';

export type { MeshCheck } from '#core';

export type Vector3 = [number, number, number];

/** What `load()` and `add()` open. */
export type Source = string | URL | Blob | Iterable<File>;

export interface LoadOptions {
  /** Cancels the load. */
  signal?: AbortSignal;
  /** Which of {@link ModelInfo.models} to open, where the files or the zip hold several. */
  entry?: string;
}

/**
 * Maps a library's or texture's name, as the model spells it, to the URL to fetch. `url` is the
 * one that would be tried first. Returning nothing leaves the usual search to go on.
 */
export type UrlResolver = (
  name: string,
  url: string | undefined,
) => string | URL | null | undefined | void | Promise<string | URL | null | undefined>;

export interface Warning extends ParseWarning {
  file: string;
}

export interface PartInfo {
  name: string;
  /** The object that it is in, or an empty string. */
  object: string;
  triangles: number;
}

export interface TextureInfo {
  /** `color`, `opacity`, `specular`, `shininess`, `roughness`, `metallic`, `emissive`, `ambient`, `normal` or `height`. */
  role: string;
  /** Where it was found. */
  file: string;
  /** The same for textures that share an image. */
  image: number;
}

export interface MaterialInfo {
  name: string;
  /** sRGB, from 0 to 1. */
  color: Vector3;
  opacity: number;
  roughness: number;
  metallic: number;
  /** Those that are drawn. */
  textures: TextureInfo[];
}

export interface ModelInfo {
  /** The OBJ file's name, with its folders if it was dropped or unzipped. */
  file: string;
  /** `v` statements. */
  vertices: number;
  /** `f` statements that were kept. */
  faces: number;
  /** Corners less two, summed over those faces. */
  triangles: number;
  /** Line segments. */
  lines: number;
  points: number;
  /** Of what is drawn, in file coordinates. */
  bounds: { min: Vector3; max: Vector3 };
  /** Those that hold something. */
  parts: PartInfo[];
  /** Those that something uses. */
  materials: MaterialInfo[];
  /** Files that were named but not found, as the model spells them. */
  missing: string[];
  warnings: Warning[];
  /** Every OBJ among the files that were given. */
  models: string[];
}

export type ErrorCode = Exclude<Code, 'aborted'>;

export interface ViewerError extends Error {
  code: ErrorCode;
}

export interface Progress {
  /** From 0 to 1. It never falls during a load. */
  totalProgress: number;
  stage: LoadStage | 'done';
}

export interface ViewerEventMap {
  progress: CustomEvent<Progress>;
  load: CustomEvent<ModelInfo>;
  error: CustomEvent<ViewerError>;
  /** Cancel it to do something else with the files than load them. */
  'files-dropped': CustomEvent<File[]>;
  'camera-change': CustomEvent<{ source: 'user-interaction' | 'none' }>;
}

export type StandardView = 'front' | 'back' | 'left' | 'right' | 'top' | 'bottom';

/** Angles are in radians. As a string it suits the `camera-orbit` attribute. */
export interface Orbit {
  theta: number;
  phi: number;
  radius: number;
  toString(): string;
}

/** As a string it suits the `camera-target` attribute. */
export interface Target {
  x: number;
  y: number;
  z: number;
  toString(): string;
}

/** A point on a model, in that model's file coordinates. */
export interface Hit {
  model: Model;
  position: Vector3;
  /** Of the triangle, on the side that was hit. Zero for a line or a point. */
  normal: Vector3;
  /** The corner of that triangle which is nearest on the screen. */
  vertex: Vector3;
  /** Index into {@link ModelInfo.parts}. */
  part: number;
  /** Index into {@link ModelInfo.materials}, or -1 for none. */
  material: number;
}

/** Where a point of a model is. */
export interface Projection {
  /** In CSS pixels from the element's left. */
  x: number;
  /** In CSS pixels from the element's top. */
  y: number;
  isInFront: boolean;
  /** The point after its model's transform, in the coordinates that the models share. */
  shared: Vector3;
}

export interface BlobOptions {
  /** In pixels. If only one of the two is given, the other keeps the element's shape. */
  width?: number;
  height?: number;
  /** A CSS colour. The default is transparent. */
  background?: string;
  /** The default is `image/png`. */
  mimeType?: string;
  /** From 0 to 1, for JPEG and WebP. */
  qualityArgument?: number;
}
