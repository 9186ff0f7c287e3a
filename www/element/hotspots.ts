// Children in slots named `hotspot…`, which follow points on a model.
import { numbers } from './attributes.js';
import { make } from './shell.js';

/** Gives the result of Rust's `project` for a position and a normal on one of the models. */
type Project = (model: number, point: number[]) => Float64Array | undefined;

export class Hotspots {
  #spots: { child: HTMLElement; wrapper: HTMLElement }[] = [];
  readonly #host: HTMLElement;
  readonly #layer: HTMLElement;
  readonly #project: Project;

  constructor(host: HTMLElement, layer: HTMLElement, project: Project) {
    this.#host = host;
    this.#layer = layer;
    this.#project = project;
    const attributeFilter = ['slot', 'data-position', 'data-normal', 'data-model'];
    new MutationObserver(() => this.collect()).observe(host, { childList: true, subtree: true, attributeFilter });
  }

  collect() {
    const children = this.#host.querySelectorAll<HTMLElement>(':scope > [slot^=hotspot]');
    // A wrapper that stays keeps its child's focus.
    const old = new Map(this.#spots.map(({ wrapper }) => [wrapper.querySelector('slot')!.name, wrapper]));
    this.#spots = [...children].map((child) => {
      const wrapper =
        old.get(child.slot) ??
        this.#layer.appendChild(make('div', { class: 'hotspot' }, make('slot', { name: child.slot })));
      old.delete(child.slot);
      return { child, wrapper };
    });
    for (const wrapper of old.values()) wrapper.remove();
    this.place();
  }

  place() {
    if (this.#spots.length === 0) return;
    const { clientWidth, clientHeight } = this.#layer;
    for (const { child, wrapper } of this.#spots) {
      const { position = '', normal = '', model = '0' } = child.dataset;
      const point = [position, normal].flatMap((text) => numbers(text, [0, 0, 0]));
      const [x, y, isInFront, facing] = this.#project(Number(model), point) ?? [];
      wrapper.hidden = !isInFront;
      wrapper.classList.toggle('behind', facing < 0);
      wrapper.style.translate = `${((1 + x) / 2) * clientWidth}px ${((1 - y) / 2) * clientHeight}px`;
      child.toggleAttribute('data-visible', Boolean(isInFront) && facing >= 0);
    }
  }
}
