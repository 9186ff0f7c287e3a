// A worker that helps `objview/parse` with one file, in a browser or in Node.
import { help, initSync } from '#reader';
import { builtIn } from './node.js';

/** Its only message. */
export interface Hiring {
  module: WebAssembly.Module;
  ports: MessagePort[];
}

const parent = builtIn('worker_threads')?.parentPort ?? globalThis;
parent.addEventListener('message', (event) => {
  const { module, ports } = (event as MessageEvent<Hiring>).data;
  initSync({ module });
  void help(ports[0], ports[1]);
});
