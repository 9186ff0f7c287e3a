import 'objview';
import { createElement } from 'react';
import { renderToString } from 'react-dom/server';

console.log(renderToString(createElement('obj-viewer', { src: 'a.obj' })));
