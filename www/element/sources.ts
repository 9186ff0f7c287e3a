// From what users give, by a call or by a drop, to what Rust takes.
import { type LoadRequest, viewerError } from './engine.js';
import type { Source, UrlResolver } from './types.js';

type SourceFields = Pick<LoadRequest, 'url' | 'resolveUrl' | 'files'>;

function absolute(url: string | URL): string {
  try {
    return new URL(url, document.baseURI).href;
  } catch {
    throw viewerError('not-found', 'The address is not a URL.');
  }
}

export function describeSource(source: Source, resolver?: UrlResolver | null): SourceFields {
  if (typeof source === 'string' || source instanceof URL) {
    const resolveUrl = async (name: string, usual: string | undefined) => {
      const url = await resolver?.(name, usual);
      return url ? absolute(url) : undefined;
    };
    return { url: absolute(source), resolveUrl };
  }
  const blobs: (Blob & Partial<File>)[] = Symbol.iterator in source ? [...source] : [source];
  return { files: blobs.map((blob) => ({ blob, path: blob.webkitRelativePath || blob.name || 'model.obj' })) };
}

/** Every file of a drop, with those in folders at any depth. Call it while the event is being handled. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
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
