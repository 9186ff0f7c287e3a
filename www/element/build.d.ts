// What `tools/bundle.mjs` fills in.

/** `worker.ts`, after the glue of the wasm module that the importing file runs. */
declare const WORKER_SCRIPT: string;

declare module '*.css' {
  const text: string;
  export default text;
}
