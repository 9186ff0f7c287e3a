import type { ModelInfo } from 'objview';
import { parseObj } from 'objview/parse';
import type {} from 'objview/react';
import type {} from 'objview/vue';
import type { GlobalComponents } from 'vue';

const viewer = document.querySelector('obj-viewer')!;
viewer.addEventListener('load', ({ detail }) => detail satisfies ModelInfo);
// @ts-expect-error There is no such shading.
viewer.shading = 'glossy';

export const positions: Float32Array = (await parseObj('v 0 0 0')).pieces[0].positions;
export const tag = <obj-viewer src="a.obj" camera-controls exposure={2} onload={({ detail }) => detail.triangles} />;
// @ts-expect-error There is no such projection.
export const wrongTag = <obj-viewer projection="fisheye" />;

type VueProps = InstanceType<GlobalComponents['obj-viewer']>['$props'];
export const props: VueProps = { src: 'a.obj', cameraControls: true };
// @ts-expect-error An exposure is a number.
export const wrongProps: VueProps = { exposure: true };
