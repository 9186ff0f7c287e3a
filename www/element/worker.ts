// A worker's whole script. Its first message is the compiled module, and the rest are jobs.
import { Server, initSync } from '#glue';

// Rust ends in a trap both when it panics and when memory runs out, and says so first if it panics.
Object.assign(self, { objviewPanicked: () => postMessage('panic') });
const die = (event: Event) => {
  event.preventDefault();
  postMessage('memory');
};
addEventListener('error', die);
addEventListener('unhandledrejection', die);

onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  initSync({ module });
  const server = new Server((message: unknown, transfer: Transferable[]) => postMessage(message, { transfer }));
  onmessage = ({ data }) => server.receive(data);
};
