// The model's axes in a corner of the view. A click looks along one.
import type { StandardView } from 'objview';
import { onViewChange, viewer } from './app.js';
import { button, find, svg } from './dom.js';

const ARM_PX = 34;

/** For each up axis, the sides from which the model's +X, +Y and +Z point at the camera. */
const SIDES: Record<string, StandardView[] | undefined> = {
  y: ['right', 'top', 'front'],
  z: ['right', 'back', 'top'],
  x: ['top', 'left', 'front'],
  '-y': ['left', 'bottom', 'front'],
  '-z': ['right', 'front', 'bottom'],
  '-x': ['bottom', 'right', 'front'],
};
const OPPOSITES = { right: 'left', left: 'right', top: 'bottom', bottom: 'top', front: 'back', back: 'front' } as const;

export function addGizmo() {
  const ends = [...'XYZ'].flatMap((name, axis) =>
    [1, -1].map((sign) => {
      const look = () => {
        const side = (SIDES[viewer.upAxis] ?? SIDES.y!)[axis];
        viewer.fit(sign > 0 ? side : OPPOSITES[side]);
      };
      const label = `Look from ${sign > 0 ? '+' : '−'}${name}`;
      const kind = `axis-${axis} ${sign > 0 ? '' : 'negative'}`;
      return {
        axis,
        sign,
        arm: svg('line', { class: kind }),
        tip: button(sign > 0 ? name : '', look, { class: kind, 'aria-label': label, title: label }),
      };
    }),
  );
  find('#gizmo').append(
    svg('svg', { viewBox: '-48 -48 96 96', 'aria-hidden': true }, ...ends.map(({ arm }) => arm)),
    ...ends.map(({ tip }) => tip),
  );
  onViewChange(() => {
    const axes = viewer.getAxes();
    for (const { axis, sign, arm, tip } of ends) {
      const [x, y, z] = axes[axis].map((value) => value * sign * ARM_PX);
      Object.assign(tip.style, { translate: `${x}px ${-y}px`, zIndex: Math.round(z + ARM_PX) });
      arm.setAttribute('x2', String(x));
      arm.setAttribute('y2', String(-y));
    }
  });
}
