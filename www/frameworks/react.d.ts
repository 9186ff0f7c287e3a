// Types for <obj-viewer> in React's JSX. Use them with: import type {} from 'objview/react';
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { Attributes, ObjViewerElement, ViewerEventMap } from './objview.js';

type Dashed<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${Dashed<Rest>}`
  : Name;

type Props = { [Name in keyof Attributes as Name | Dashed<Name>]?: Attributes[Name] } & {
  [Type in keyof ViewerEventMap as `on${Type}`]?: (event: ViewerEventMap[Type]) => void;
};

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'obj-viewer': DetailedHTMLProps<HTMLAttributes<ObjViewerElement>, ObjViewerElement> & Props;
    }
  }
}
