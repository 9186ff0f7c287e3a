// The element's shadow DOM: the picture, a poster, a progress bar and an error message.
import css from './shell.css';

let sheet: CSSStyleSheet | undefined;

/** Builds with calls and a constructed sheet, which a strict Content-Security-Policy allows. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: Node[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export class Shell {
  readonly surface = make('div', { class: 'fill surface', role: 'img' });
  readonly hotspots = make('div', { class: 'fill over' });
  readonly #posterImage = make('img', { class: 'fill', part: 'poster', alt: '', hidden: '' });
  readonly #poster = make('slot', { name: 'poster' }, this.#posterImage);
  readonly #bar = make('div', {
    class: 'bar',
    part: 'default-progress-bar',
    role: 'progressbar',
    'aria-label': 'Loading',
  });
  readonly #progress = make('slot', { name: 'progress-bar', hidden: '' }, this.#bar);
  readonly #message = make('div', { class: 'message', part: 'error', role: 'alert' });
  readonly #error = make('slot', { name: 'error', hidden: '' }, this.#message);
  #copy?: CanvasRenderingContext2D | null;

  constructor(host: HTMLElement) {
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(css);
    const root = host.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    const layers = [this.#poster, make('slot'), this.#progress, this.#error];
    root.append(this.surface, this.hotspots, ...layers.map((layer) => make('div', { class: 'fill over' }, layer)));
  }

  show(source: HTMLCanvasElement, isOwn: boolean, width: number, height: number) {
    const copy = isOwn ? undefined : (this.#copy ?? make('canvas').getContext('2d'));
    this.#copy = copy;
    const canvas = copy?.canvas ?? source;
    if (this.surface.firstChild !== canvas) this.surface.replaceChildren(canvas);
    if (!copy) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    copy.globalCompositeOperation = 'copy';
    copy.drawImage(source, 0, source.height - height, width, height, 0, 0, width, height);
  }

  /** Lets go of the picture. */
  clear() {
    this.surface.replaceChildren();
    this.#copy = undefined;
    this.#poster.hidden = false;
  }

  setPoster(url: string) {
    this.#posterImage.hidden = !url;
    if (url) this.#posterImage.src = url;
  }

  showPoster(isShown: boolean) {
    this.#poster.hidden = !isShown;
  }

  /** Nothing hides the bar. */
  setProgress(share?: number) {
    this.#progress.hidden = share === undefined;
    this.#progress.style.setProperty('--progress', String(share ?? 0));
    this.#bar.setAttribute('aria-valuenow', String(Math.round(100 * (share ?? 0))));
  }

  setError(message = '') {
    this.#error.hidden = !message;
    this.#message.textContent = message;
  }
}
