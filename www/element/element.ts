// <obj-viewer>: its life in the DOM, and its public methods.
import type { Viewer } from '#core';
import { type Attributes, PROPERTIES, apply, attributeName, reflect, spinRate } from './attributes.js';
import { addControls, screenPoint } from './controls.js';
import type { Host } from './engine.js';
import { Hotspots } from './hotspots.js';
import { vector } from './info.js';
import type { Model } from './model.js';
import { Scene } from './scene.js';
import { Shell } from './shell.js';
import { describeSource, droppedFiles } from './sources.js';
import type * as api from './types.js';
import { Viewport } from './viewport.js';
import { dropSpareWorker, prepareWorker } from './workers.js';

type Events = Omit<HTMLElementEventMap, keyof api.ViewerEventMap> & api.ViewerEventMap;

interface Listening {
  addEventListener<K extends keyof Events>(
    type: K,
    listener: (event: Events[K]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<K extends keyof Events>(
    type: K,
    listener: (event: Events[K]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
}

// A server has no HTMLElement, and the import must not throw there.
const Base = (globalThis.HTMLElement ?? Object) as unknown as new () => Listening & HTMLElement & Attributes;

/** Azimuth and angle from the up axis, in quarter turns. */
const VIEWS = { front: [0, 1], right: [1, 1], back: [2, 1], left: [-1, 1], top: [0, 0], bottom: [0, 2] };

export class ObjViewerElement extends Base {
  static observedAttributes = PROPERTIES.map(attributeName);

  /** Maps the names in a model that is loaded by URL to URLs, on any origin. */
  declare resolveUrl?: api.UrlResolver | null;

  readonly #shell = new Shell(this);
  readonly #viewport = new Viewport(this.#shell.surface, () => this.#update());
  readonly #hotspots = new Hotspots(this, this.#shell.hotspots, (index, point) => {
    const model = this.models[index] as Model | undefined;
    return model && this.#viewer?.project(model.id, Float64Array.from(point));
  });
  #current?: Scene;
  /** What to load once the element is in the page and, if it is lazy, nearly in view. */
  #due?: [api.Source, api.LoadOptions?];
  /** What it showed last, to bring back if it is put in the page again. */
  #shown?: [api.Source, api.LoadOptions?];
  #loadsUnderWay = 0;
  #progress = 0;
  /** Set while `auto-rotate` waits for the user to finish. */
  #pause?: ReturnType<typeof setTimeout> | 'held';
  #isUserMove = false;
  #hasOwnTabIndex = false;

  readonly #host: Host = {
    show: (...picture) => {
      this.#shell.show(...picture);
      queueMicrotask(() => this.#hotspots.place());
      if (this.loaded) this.#shell.showPoster(false);
    },
    progress: (share, stage) => queueMicrotask(() => this.#loadsUnderWay > 0 && this.#report(share, stage)),
    cameraMoved: () =>
      queueMicrotask(() => this.#emit('camera-change', { source: this.#isUserMove ? 'user-interaction' : 'none' })),
    fail: (error) => queueMicrotask(() => this.#fail(error)),
  };

  constructor() {
    super();
    addControls(this, this.#shell.surface, { viewer: () => this.#viewer, touched: (isHeld) => this.#touched(isHeld) });
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      this.addEventListener(type, (event) => this.#drag(event));
    }
  }

  get #scene(): Scene {
    return (this.#current ??= new Scene(this.#host, (viewer) => {
      apply(viewer, this);
      viewer.settle();
      this.#update();
    }));
  }

  get #viewer(): Viewer | undefined {
    return this.#current?.viewer;
  }

  /** @internal */
  connectedCallback() {
    // Properties that were set before the element was defined hide its own.
    for (const property of PROPERTIES.filter((property) => Object.hasOwn(this, property))) {
      const value = this[property];
      delete this[property];
      Object.assign(this, { [property]: value });
    }
    this.#viewport.start();
    this.#hotspots.collect();
    this.#label();
    if (!this.#current && this.loading !== 'lazy') {
      prepareWorker();
      // A failure is reported by the first load.
      this.#scene.ready().then(
        (viewer) => setTimeout(() => this.#viewer === viewer && viewer.warm()),
        () => {},
      );
    }
    queueMicrotask(() => this.#update());
  }

  /** @internal */
  disconnectedCallback() {
    // A move in the DOM is a removal too, and must keep the model.
    setTimeout(() => {
      if (this.isConnected) return;
      this.#viewport.stop();
      this.#current?.end();
      this.#current = undefined;
      this.#due ??= this.#shown ?? (this.src ? [this.src] : undefined);
      this.#shell.clear();
      dropSpareWorker();
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, old: string | null, value: string | null) {
    if (name === 'src' && value !== old) {
      this.#current?.cancel();
      [this.#due, this.#shown] = [value ? [value] : undefined, undefined];
      if (!value) this.models.forEach((model) => model.remove());
    }
    if (name === 'poster') this.#shell.setPoster(this.poster);
    if (this.isConnected) this.#label();
    if (this.#viewer) apply(this.#viewer, this, PROPERTIES[ObjViewerElement.observedAttributes.indexOf(name)]);
    this.#isUserMove = false;
    // The attributes that are set next, such as `with-credentials`, count for the load too.
    queueMicrotask(() => this.#update());
  }

  #label() {
    const hint = this.cameraControls ? '. Arrow keys turn it, and Page Up and Page Down zoom.' : '';
    this.#shell.surface.setAttribute('aria-label', (this.alt || '3D model') + hint);
    if (this.cameraControls && !this.hasAttribute('tabindex')) [this.tabIndex, this.#hasOwnTabIndex] = [0, true];
    if (!this.cameraControls && this.#hasOwnTabIndex) this.removeAttribute('tabindex');
    this.#hasOwnTabIndex &&= this.cameraControls;
  }

  /** Brings Rust up to date with the page, and starts a load that is due. */
  #update() {
    const isCalm = matchMedia('(prefers-reduced-motion)').matches;
    this.#viewer?.resize(...this.#viewport.measure());
    this.#viewer?.setMotion(
      this.autoRotate && !this.#pause && !isCalm ? spinRate(this) : 0,
      this.autoRotate && this.tumble,
      isCalm,
    );
    if (this.#due && this.isConnected && (this.loading !== 'lazy' || this.#viewport.isNear)) {
      // The `error` event tells of a failure.
      this.load(...this.#due).catch(() => {});
    }
  }

  #touched(isHeld: boolean) {
    const wasPaused = this.#pause;
    if (wasPaused !== 'held') clearTimeout(wasPaused);
    const resume = () => {
      this.#pause = undefined;
      this.#update();
    };
    this.#pause = isHeld ? 'held' : setTimeout(resume, this.autoRotateDelay);
    this.#isUserMove = true;
    if (!wasPaused) this.#update();
  }

  #drag(event: DragEvent) {
    if (!this.drop || !event.dataTransfer?.types.includes('Files') || event.defaultPrevented) return;
    event.preventDefault();
    this.#shell.surface.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop')
      droppedFiles(event.dataTransfer)
        .then((files) => this.#dropped(files))
        .catch(() => {});
  }

  async #dropped(files: File[]) {
    if (this.dispatchEvent(new CustomEvent('files-dropped', { detail: files, cancelable: true })))
      await this.load(files);
  }

  #emit<K extends keyof api.ViewerEventMap>(type: K, detail: api.ViewerEventMap[K]['detail']) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #report(share: number, stage: api.Progress['stage']) {
    this.#progress = Math.max(this.#progress, share);
    this.#shell.setProgress(this.#progress);
    this.#emit('progress', { totalProgress: this.#progress, stage });
  }

  #fail(error: Error) {
    this.#shell.setError(error.message);
    this.#emit('error', error as api.ViewerError);
  }

  async #open(source: api.Source, { signal, entry }: api.LoadOptions, replaces: boolean): Promise<Model> {
    const started = () => {
      this.#progress = 0;
      this.#shell.setError();
      this.#report(0, 'geometry');
    };
    this.#loadsUnderWay++;
    try {
      const request = {
        ...describeSource(source, this.resolveUrl),
        entry,
        replaces,
        withCredentials: this.withCredentials,
      };
      const before = this.models;
      const model = await this.#scene.load(request, signal, started);
      if (replaces && !before.includes(model)) {
        this.#shown = [request.url ?? request.files!.map(({ blob }) => blob as File), { entry }];
      }
      this.#report(1, 'done');
      this.#emit('load', model.info);
      return model;
    } catch (error) {
      if ((error as Error).name !== 'AbortError') this.#fail(error as Error);
      throw error;
    } finally {
      if (--this.#loadsUnderWay === 0) this.#shell.setProgress();
    }
  }

  /** Shows a model in place of what is showing. Files with no OBJ among them complete the model instead. */
  async load(source: api.Source, options: api.LoadOptions = {}): Promise<api.ModelInfo> {
    this.#due = undefined;
    return (await this.#open(source, options, true)).info;
  }

  /** Shows a model beside those that are showing. */
  add(source: api.Source, options: api.LoadOptions = {}): Promise<Model> {
    this.#update();
    return this.#open(source, options, false);
  }

  /** Cancels every load that is under way or waiting. */
  cancelLoad() {
    this.#due = undefined;
    this.#current?.cancel();
  }

  /** The models in the scene, oldest first. */
  get models(): readonly Model[] {
    return this.#current?.models ?? [];
  }

  /** The first of them. */
  get model(): Model | undefined {
    return this.models[0];
  }

  get loaded(): boolean {
    return this.models.length > 0;
  }

  /** The settled view at full quality. */
  async toBlob({ width, height, background, mimeType, qualityArgument }: api.BlobOptions = {}): Promise<Blob> {
    const viewer = await this.#scene.ready();
    this.#update();
    const [ownWidth, ownHeight] = this.#viewport.measure();
    const scale = width ? width / ownWidth : (height ?? 0) / ownHeight;
    const [wide, high] = [width ?? ownWidth * scale, height ?? ownHeight * scale].map((side) =>
      scale ? Math.max(Math.round(side), 1) : 0,
    );
    const image = (await viewer.capture(wide, high)) as ImageData;
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true })!;
    context.putImageData(image, 0, 0);
    if (background) {
      Object.assign(context, { globalCompositeOperation: 'destination-over', fillStyle: background });
      context.fillRect(0, 0, image.width, image.height);
    }
    return context.canvas.convertToBlob({ type: mimeType, quality: qualityArgument });
  }

  /** The scene as it is shown, without its hidden parts, as binary glTF. */
  async toGlb(): Promise<Blob> {
    return new Blob([(await (await this.#scene.ready()).toGlb()) as Blob], { type: 'model/gltf-binary' });
  }

  #camera(): ArrayLike<number> {
    return this.#viewer?.camera() ?? new Float64Array(7);
  }

  getCameraOrbit(): api.Orbit {
    const [theta, phi, radius] = vector(this.#camera());
    return { theta, phi, radius, toString: () => `${theta}rad ${phi}rad ${radius}m` };
  }

  getCameraTarget(): api.Target {
    const [x, y, z] = vector(this.#camera(), 3);
    return { x, y, z, toString: () => `${x}m ${y}m ${z}m` };
  }

  /** In degrees. */
  getFieldOfView(): number {
    return (this.#camera()[6] * 180) / Math.PI;
  }

  /** Ends the camera's glide at once. */
  jumpCameraToGoal() {
    this.#viewer?.settle();
  }

  /** Glides until the whole scene is in view, from one of its sides or from where the camera is. */
  fit(view?: api.StandardView) {
    const [theta, phi] = view ? VIEWS[view].map((quarters) => (quarters * Math.PI) / 2) : [NaN, NaN];
    this.#isUserMove = false;
    this.#viewer?.fit(theta, phi);
  }

  /** What is at a point of the window, as pointer events give it. */
  pick(clientX: number, clientY: number): api.Hit | null {
    const hit = this.#viewer?.pick(...screenPoint(this.#shell.surface, { clientX, clientY }));
    const model = this.models.find(({ id }) => id === hit?.[0]);
    if (!hit || !model) return null;
    return {
      model,
      part: hit[1],
      material: hit[2] - 1,
      position: vector(hit, 3),
      normal: vector(hit, 6),
      vertex: vector(hit, 9),
    };
  }

  /** Where a point in a model's file coordinates is. */
  project(position: api.Vector3, model = this.model): api.Projection | null {
    const result = model && this.#viewer?.project(model.id, Float64Array.from([...position, 0, 0, 0, 0, 0, 0]));
    if (!result) return null;
    const [x, y] = [((1 + result[0]) / 2) * this.clientWidth, ((1 - result[1]) / 2) * this.clientHeight];
    return { x, y, isInFront: result[2] > 0, shared: vector(result, 4) };
  }

  /** The distance between the lines of `grid`. */
  get gridSpacing(): number {
    return this.#viewer?.bearings()[0] ?? 0;
  }

  /** The models' X, Y and Z axes as the camera sees them: rightwards, upwards and towards it. */
  getAxes(): api.Vector3[] {
    const bearings = this.#viewer?.bearings() ?? [0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
    return [1, 4, 7].map((start) => vector(bearings, start));
  }
}

reflect(ObjViewerElement.prototype);
