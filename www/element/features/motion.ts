// `auto-rotate`, which waits while the user moves the camera.
import type { Viewer } from '#core';
import { type Attributes, spinRate } from '../attributes.js';

export class Motion {
  /** Whether the user, and not a script, moved the camera last. */
  isByUser = false;
  /** Set while it waits for the user to finish. */
  #pause?: ReturnType<typeof setTimeout> | 'held';
  readonly #attributes: Attributes;
  readonly #changed: () => void;

  constructor(attributes: Attributes, changed: () => void) {
    this.#attributes = attributes;
    this.#changed = changed;
  }

  /** Hears that the user has moved the camera, or is holding it. */
  touched(isHeld: boolean) {
    const wasPaused = this.#pause;
    if (wasPaused !== 'held') clearTimeout(wasPaused);
    const resume = () => {
      this.#pause = undefined;
      this.#changed();
    };
    this.#pause = isHeld ? 'held' : setTimeout(resume, this.#attributes.autoRotateDelay);
    this.isByUser = true;
    if (!wasPaused) this.#changed();
  }

  apply(viewer: Viewer | undefined) {
    const { autoRotate, tumble } = this.#attributes;
    const isCalm = matchMedia('(prefers-reduced-motion)').matches;
    const rate = autoRotate && !this.#pause && !isCalm ? spinRate(this.#attributes) : 0;
    viewer?.setMotion(rate, autoRotate && tumble, isCalm);
  }
}
