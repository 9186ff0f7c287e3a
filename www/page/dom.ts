// Builds the page's DOM. Strings always become text, never markup, since many come from files.

type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value as EventListener);
    else if (name.startsWith('aria-') ? value !== undefined : value !== undefined && value !== false) {
      element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : String(value));
    }
  }
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function find<E extends HTMLElement = HTMLElement>(selector: string): E {
  return document.querySelector<E>(selector)!;
}

export function button(label: string, onclick: () => unknown, attributes: Attributes = {}) {
  return h('button', { onclick, ...attributes }, label);
}

export function row(...children: Child[]) {
  return h('div', { class: 'row' }, ...children);
}

export function note(text: string) {
  return h('p', { class: 'note' }, text);
}

export function section(title: string, ...children: Child[]) {
  return h('section', {}, h('h2', {}, title), ...children);
}

export function labelled(label: string, control: HTMLElement) {
  return h('label', { class: 'field' }, h('span', {}, label), control);
}

export function select(options: Record<string, string>, value: string, changed: (value: string) => unknown) {
  const element: HTMLSelectElement = h('select', { onchange: () => changed(element.value) });
  element.append(...Object.entries(options).map(([key, text]) => new Option(text, key, false, key === value)));
  return element;
}

/** Names and values. */
export function facts(entries: [string, Child][]) {
  return h('dl', {}, ...entries.flatMap(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));
}

/** A long list that shows its first items, and more on request. */
export function pagedList<T>(items: readonly T[], render: (item: T) => HTMLElement) {
  const PAGE_ITEMS = 100;
  const list = h('ul', { class: 'items' });
  const extend = () => {
    list.append(...items.slice(list.children.length, list.children.length + PAGE_ITEMS).map(render));
    more.hidden = list.children.length === items.length;
  };
  const more = button('Show more', extend);
  extend();
  return h('div', {}, list, more);
}
