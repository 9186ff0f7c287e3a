// Files and folders that are dropped on the element.
import type { Attributes } from '../attributes.js';

const DRAG_EVENTS = ['dragenter', 'dragover', 'dragleave', 'drop'] as const;

export function addDropping(
  element: HTMLElement & Attributes,
  surface: HTMLElement,
  load: (files: File[]) => Promise<unknown>,
) {
  async function open(transfer: DataTransfer) {
    const files = await droppedFiles(transfer);
    if (element.dispatchEvent(new CustomEvent('files-dropped', { detail: files, cancelable: true }))) await load(files);
  }

  function drag(event: DragEvent) {
    const { type, dataTransfer, defaultPrevented } = event;
    if (!element.drop || !dataTransfer?.types.includes('Files') || defaultPrevented) return;
    event.preventDefault();
    surface.classList.toggle('dropping', type === 'dragover');
    // The `error` event tells of a failure.
    if (type === 'drop') open(dataTransfer).catch(() => {});
  }

  for (const type of DRAG_EVENTS) element.addEventListener(type, drag);
}

/** Every file of a drop, with those in folders at any depth. Call it while the event is being handled. */
async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const items = [...transfer.items].filter((item) => item.kind === 'file');
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : Promise.resolve(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/** What cannot be read is left out, and is reported as missing if the model names it. */
async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const value = entry.fullPath.slice(1);
    return new Promise((resolve) =>
      (entry as FileSystemFileEntry).file(
        (file) => resolve([Object.defineProperty(file, 'webkitRelativePath', { value })]),
        () => resolve([]),
      ),
    );
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[][] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.map(filesIn))));
  }
}
