// Children in slots named `hotspot…`, which follow points on a model.
import { numbers } from '../attributes.js';
import type { Scene } from '../scene.js';
import { make } from '../shell.js';
import { project } from './picking.js';

export class Hotspots {
  #spots: { child: HTMLElement; wrapper: HTMLElement }[] = [];
  readonly #host: HTMLElement;
  readonly #layer: HTMLElement;
  readonly #scene: () => Scene | undefined;

  constructor(host: HTMLElement, layer: HTMLElement, scene: () => Scene | undefined) {
    this.#host = host;
    this.#layer = layer;
    this.#scene = scene;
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
    const [scene, { clientWidth, clientHeight }] = [this.#scene(), this.#layer];
    for (const { child, wrapper } of this.#spots) {
      const { position = '', normal = '', model = '0' } = child.dataset;
      const [at, towards] = [position, normal].map((text) => numbers(text, [0, 0, 0]));
      const found = project(scene, { clientWidth, clientHeight }, scene?.models[Number(model)], at, towards);
      const { x = 0, y = 0, isInFront = false, facing = 0 } = found ?? {};
      wrapper.hidden = !isInFront;
      wrapper.classList.toggle('behind', facing < 0);
      wrapper.style.translate = `${x}px ${y}px`;
      child.toggleAttribute('data-visible', isInFront && facing >= 0);
    }
  }
}
