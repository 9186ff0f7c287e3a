// What `tools/bundle.mjs` fills in.

/** The whole script of a worker for the wasm module that the importing file runs. */
declare const WORKER_SCRIPT: string;

/** What Rust's `defaultPose()` gives, which attributes need before the wasm has come. */
declare const DEFAULT_POSE: import('#core').Pose;

declare module '*.css' {
  const text: string;
  export default text;
}
