// Types for <obj-viewer> in Vue's templates. Use them with: import type {} from 'objview/vue';
import type { HTMLAttributes, PublicProps } from 'vue';
import type { Attributes, ObjViewerElement, ViewerEventMap } from './objview.js';

type Listeners = { [Type in keyof ViewerEventMap as `on${Capitalize<Type>}`]?: (event: ViewerEventMap[Type]) => void };

declare module 'vue' {
  interface GlobalComponents {
    'obj-viewer': new () => ObjViewerElement & {
      $props: Partial<Attributes> & Listeners & Omit<HTMLAttributes, keyof Listeners> & PublicProps;
    };
  }
}
