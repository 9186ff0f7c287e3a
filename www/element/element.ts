// <obj-viewer>: its life in the DOM, and its public methods, which `features/` carries out.
import type { Host, Viewer } from '#core';
import { type Attributes, PROPERTIES, apply, attributeName, reflect } from './attributes.js';
import { pool } from './engine.js';
import { type Listening, emit } from './events.js';
import * as camera from './features/camera.js';
import { capture } from './features/capture.js';
import { addControls } from './features/controls.js';
import { addDropping } from './features/dropping.js';
import { Hotspots } from './features/hotspots.js';
import { labeller } from './features/label.js';
import { Loader, isAddress } from './features/loading.js';
import { Motion } from './features/motion.js';
import { pick, project } from './features/picking.js';
import type { Model } from './model.js';
import { Scene } from './scene.js';
import { Shell } from './shell.js';
import type * as api from './types.js';
import { Viewport } from './viewport.js';

// A server has no HTMLElement, and the import must not throw there.
const Base = (globalThis.HTMLElement ?? Object) as unknown as new () => Listening & HTMLElement & Attributes;

export class ObjViewerElement extends Base {
  static observedAttributes = PROPERTIES.map(attributeName);

  /** Maps the names in a model that is loaded by URL to URLs, on any origin. */
  declare resolveUrl?: api.UrlResolver | null;

  readonly #shell = new Shell(this);
  readonly #viewport = new Viewport(this.#shell.surface, () => this.#update());
  readonly #hotspots = new Hotspots(this, this.#shell.hotspots, () => this.#current);
  readonly #loader = new Loader(this, this.#shell);
  readonly #motion = new Motion(this, () => this.#update());
  readonly #label = labeller(this, this.#shell.surface);
  #current?: Scene;

  readonly #host: Host = {
    show: (...picture) => {
      this.#shell.show(...picture);
      queueMicrotask(() => this.#hotspots.place());
      if (this.loaded) this.#shell.showPoster(false);
    },
    progress: (share, stage) => queueMicrotask(() => this.#loader.report(share, stage)),
    cameraMoved: () =>
      queueMicrotask(() =>
        emit(this, 'camera-change', { source: this.#motion.isByUser ? 'user-interaction' : 'none' }),
      ),
    fail: (error) => queueMicrotask(() => this.#loader.fail(error)),
  };

  constructor() {
    super();
    const { surface } = this.#shell;
    addControls(this, surface, { viewer: () => this.#viewer, touched: (isHeld) => this.#motion.touched(isHeld) });
    addDropping(this, surface, (files) => this.load(files));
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
    if (!this.#current && !this.#isLazy) {
      pool.prepare();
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
      this.#loader.suspend();
      this.#shell.clear();
      pool.trim();
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, old: string | null, value: string | null) {
    if (name === 'src' && value !== old) {
      this.#current?.cancel();
      this.#loader.follow(value);
      if (!value) this.models.forEach((model) => model.remove());
    }
    if (name === 'poster') this.#shell.setPoster(this.poster);
    if (this.isConnected) this.#label();
    if (this.#viewer) apply(this.#viewer, this, PROPERTIES[ObjViewerElement.observedAttributes.indexOf(name)]);
    this.#motion.isByUser = false;
    // The attributes that are set next, such as `with-credentials`, count for the load too.
    queueMicrotask(() => this.#update());
  }

  /** Brings Rust up to date with the page, and starts a load that is due. */
  #update() {
    this.#viewer?.resize(...this.#viewport.measure());
    this.#motion.apply(this.#viewer);
    if (this.isConnected && (!this.#isLazy || this.#viewport.isNear)) this.#startDue();
  }

  get #isLazy(): boolean {
    return this.loading === 'lazy' || this.loading === 'auto';
  }

  #startDue() {
    const { due } = this.#loader;
    this.#loader.due = undefined;
    // The `error` event tells of a failure.
    if (due) this.#loader.open(this.#scene, due, true).catch(() => {});
  }

  /** Shows a model in place of what is showing. Files with no OBJ among them complete the models instead. */
  async load(source: api.Source, options: api.LoadOptions = {}): Promise<api.ModelInfo> {
    // Files may be meant for the model that is due.
    if (isAddress(source)) this.#loader.due = undefined;
    this.#startDue();
    return (await this.#loader.open(this.#scene, { source, options }, true)).info;
  }

  /** Shows a model beside those that are showing. */
  add(source: api.Source, options: api.LoadOptions = {}): Promise<Model> {
    this.#update();
    return this.#loader.open(this.#scene, { source, options }, false);
  }

  /** Cancels every load that is under way or waiting. */
  cancelLoad() {
    this.#loader.due = undefined;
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
  async toBlob(options: api.BlobOptions = {}): Promise<Blob> {
    const viewer = await this.#scene.ready();
    this.#update();
    const [width, height] = this.#viewport.measure();
    return capture(viewer, [width, height], options);
  }

  /** The scene as it is shown, without its hidden parts, as binary glTF. */
  async toGlb(): Promise<Blob> {
    const viewer = await this.#scene.ready();
    return new Blob([await viewer.toGlb()], { type: 'model/gltf-binary' });
  }

  getCameraOrbit(): api.Orbit {
    return camera.orbit(camera.pose(this.#viewer));
  }

  getCameraTarget(): api.Target {
    return camera.target(camera.pose(this.#viewer));
  }

  /** In degrees. */
  getFieldOfView(): number {
    return (camera.pose(this.#viewer).fieldOfView * 180) / Math.PI;
  }

  /** Ends the camera's glide at once. */
  jumpCameraToGoal() {
    this.#viewer?.settle();
  }

  /** Glides until all that is not hidden is in view, from one of its sides or from where the camera is. */
  fit(view?: api.StandardView) {
    this.#motion.isByUser = false;
    camera.fit(this.#viewer, view);
  }

  /** What is at a point of the window, as pointer events give it. */
  pick(clientX: number, clientY: number): api.Hit | null {
    return pick(this.#current, this.#shell.surface, { clientX, clientY });
  }

  /** Where a point in a model's file coordinates is. */
  project(position: api.Vector3, model = this.model): api.Projection | null {
    const found = project(this.#current, this, model, position);
    return found ? { x: found.x, y: found.y, isInFront: found.isInFront, shared: found.shared } : null;
  }

  /** The distance between the lines of `grid`. */
  get gridSpacing(): number {
    return camera.bearings(this.#viewer).gridSpacing;
  }

  /** The models' X, Y and Z axes as the camera sees them: rightwards, upwards and towards it. */
  getAxes(): api.Vector3[] {
    return camera.bearings(this.#viewer).axes;
  }
}

reflect(ObjViewerElement.prototype);
