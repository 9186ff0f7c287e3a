// Follows an element's size in device pixels, and whether anybody can see it.

/** For an element that has no size, so that `toBlob()` still has one. */
const FALLBACK_SIZE = [300, 150];

export class Viewport {
  /** Whether it is on screen or nearly so. */
  isNear = false;
  #exact?: ResizeObserverSize;
  #stop?: AbortController;
  readonly #element: HTMLElement;
  readonly #changed: () => void;

  constructor(element: HTMLElement, changed: () => void) {
    this.#element = element;
    this.#changed = changed;
  }

  start() {
    if (this.#stop) return;
    const { signal } = (this.#stop = new AbortController());
    const resizes = new ResizeObserver(([entry]) => {
      this.#exact = entry.devicePixelContentBoxSize?.[0];
      this.#changed();
    });
    const sightings = new IntersectionObserver(
      (entries) => {
        this.isNear = entries.at(-1)!.isIntersecting;
        this.#changed();
      },
      { rootMargin: '100px' },
    );
    for (const observer of [resizes, sightings]) {
      observer.observe(this.#element);
      signal.addEventListener('abort', () => observer.disconnect());
    }
    document.addEventListener('visibilitychange', this.#changed, { signal });
    matchMedia('(prefers-reduced-motion)').addEventListener('change', this.#changed, { signal });
    this.#watchPixelRatio(signal);
  }

  #watchPixelRatio(signal: AbortSignal) {
    const changed = () => {
      this.#watchPixelRatio(signal);
      this.#changed();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, { signal, once: true });
  }

  stop() {
    this.#stop?.abort();
    this.#stop = undefined;
    this.isNear = false;
  }

  /** Width, height, pixel ratio and visibility. It reads the layout, since observers sleep in a hidden tab. */
  measure(): [number, number, number, boolean] {
    const { clientWidth, clientHeight } = this.#element;
    const hasSize = clientWidth > 0 && clientHeight > 0;
    const exact = [this.#exact?.inlineSize ?? 0, this.#exact?.blockSize ?? 0];
    const [width, height] = (hasSize ? [clientWidth, clientHeight] : FALLBACK_SIZE).map((side, axis) => {
      const rough = side * devicePixelRatio;
      return Math.abs(exact[axis] - rough) <= devicePixelRatio ? exact[axis] : Math.round(rough);
    });
    return [width, height, devicePixelRatio, hasSize && this.isNear && !document.hidden];
  }
}
