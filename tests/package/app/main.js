import 'objview';
import { parseObj } from 'objview/parse';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { createApp, h } from 'vue';

// A TGA texture takes the on-demand module as well.
const attributes = {
  src: '/texture-tga/model.obj',
  shading: 'unlit',
  'camera-orbit': '0deg 90deg auto',
  'camera-controls': '',
};
window.loaded = [];
const note = (name) => () => window.loaded.push(name);

const plain = document.querySelector('#plain').appendChild(document.createElement('obj-viewer'));
for (const [name, value] of Object.entries(attributes)) plain.setAttribute(name, value);
plain.addEventListener('load', note('plain'));
createRoot(document.querySelector('#react')).render(
  createElement('obj-viewer', { ...attributes, onload: note('react') }),
);
createApp({ render: () => h('obj-viewer', { ...attributes, onLoad: note('vue') }) }).mount('#vue');
parseObj('v 0 0 0').then(note('parse'));
