/** How a worker died. `open` in `src/web/worker/link.rs` puts each into words. */
export enum Death {
  Memory,
  Download,
  Fault,
}
