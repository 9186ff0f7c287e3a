// What `tools/bundle.mjs` fills in.

/** `worker.ts`, bundled for the wasm module that the importing file runs. */
declare const WORKER_SCRIPT: string;

declare module '*.css' {
  const text: string;
  export default text;
}
