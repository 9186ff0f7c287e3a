// Handing the model on: as a picture, a GLB, a link or an embed snippet.
import { baseName, origins, showError, viewer } from '../app.js';
import { button, h, labelled, note, row, section } from '../dom.js';
import { makeLink, viewAttributes } from '../link.js';
import type { Panel } from '../tabs.js';

function saveButton(label: string, extension: string, make: () => Promise<Blob>) {
  const element = button(label, async () => {
    element.ariaBusy = 'true';
    try {
      const href = URL.createObjectURL(await make());
      h('a', {
        href,
        download: `${baseName(viewer.model!.info.file).replace(/(\.obj)?(\.gz)?$/i, '')}.${extension}`,
      }).click();
      // The browser may ask where to save before it reads the blob.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      showError(`Cannot save the ${extension.toUpperCase()}. ${(error as Error).message}`);
    }
    element.ariaBusy = null;
  });
  return element;
}

function picture() {
  const [width, height] = [1920, 1080].map((value) => h('input', { type: 'number', min: 1, max: 8192, value }));
  const isClear = h('input', { type: 'checkbox' });
  const make = () => {
    const background = isClear.checked ? undefined : getComputedStyle(viewer.parentElement!).backgroundColor;
    const [wide, high] = [width, height].map(({ valueAsNumber }) => (valueAsNumber > 0 ? valueAsNumber : undefined));
    return viewer.toBlob({ width: wide, height: high, background });
  };
  return section(
    'Picture',
    labelled('Width', width),
    labelled('Height', height),
    labelled('Transparent background', isClear),
    row(saveButton('Save PNG', 'png', make)),
  );
}

/** The browser writes the markup, and so escapes it. */
function snippet(): string {
  const element = document.implementation.createHTMLDocument().createElement('obj-viewer');
  const own = {
    src: origins.get(viewer.model!) as string,
    alt: viewer.alt,
    'camera-controls': '',
    style: 'width: 100%; height: 480px',
  };
  for (const [name, value] of [...Object.entries(own), ...viewAttributes()]) element.setAttribute(name, value);
  const script = h('script', { type: 'module', src: new URL('embed/objview.js', location.href).href });
  return `${script.outerHTML}\n${element.outerHTML.replaceAll('=""', '')}`;
}

function links() {
  if (!makeLink())
    return section(
      'Link',
      note('Your files stay on this device, so only a model that was opened by URL can have a link.'),
    );
  const output = h('textarea', { readonly: true, rows: 5, hidden: true, 'aria-label': 'What was copied' });
  const said = h('p', { class: 'note', role: 'status' });
  const copy = async (text: string) => {
    Object.assign(output, { hidden: false, value: text }).select();
    // Only a secure page has a clipboard.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    said.textContent = isCopied ? 'Copied.' : 'Copy it from the box.';
  };
  const buttons = [
    button('Copy link', () => copy(makeLink()!)),
    viewer.models.length === 1 && button('Copy embed code', () => copy(snippet())),
  ];
  return section('Link', note('Both restore this view.'), row(...buttons), output, said);
}

export const share: Panel = {
  name: 'Share',
  render() {
    if (!viewer.loaded) return [note('Open a model to share it.')];
    const glb = section(
      'Model',
      note('With its materials and textures, and without hidden parts.'),
      row(saveButton('Export GLB', 'glb', () => viewer.toGlb())),
    );
    return [picture(), glb, links()];
  },
};
