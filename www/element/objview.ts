// The package's entry. Importing it defines <obj-viewer>, except on a server, where it does nothing.
import { ObjViewerElement } from './element.js';
import { loadEngine } from './engine.js';
import type { Model as ModelClass } from './model.js';

export { ObjViewerElement };
export type * from './types.js';
export type { Attributes } from './attributes.js';
export type Model = ModelClass;

declare global {
  interface HTMLElementTagNameMap {
    'obj-viewer': ObjViewerElement;
  }
}

if (typeof customElements !== 'undefined' && !customElements.get('obj-viewer')) {
  // The first load tries again, and reports a failure.
  loadEngine().catch(() => {});
  customElements.define('obj-viewer', ObjViewerElement);
}
