// What screen readers and the Tab key find.
import type { Attributes } from '../attributes.js';

/** Gives a function that brings both up to date with the attributes. */
export function labeller(element: HTMLElement & Attributes, surface: HTMLElement): () => void {
  let hasOwnTabIndex = false;
  return () => {
    const { alt, cameraControls } = element;
    const hint = cameraControls ? '. Arrow keys turn it, and Page Up and Page Down zoom.' : '';
    surface.setAttribute('aria-label', (alt || '3D model') + hint);
    if (cameraControls && !element.hasAttribute('tabindex')) [element.tabIndex, hasOwnTabIndex] = [0, true];
    if (!cameraControls && hasOwnTabIndex) element.removeAttribute('tabindex');
    hasOwnTabIndex &&= cameraControls;
  };
}
