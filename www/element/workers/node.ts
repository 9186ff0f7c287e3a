// The little of Node that `objview/parse` uses, in a way that gives bundlers nothing to resolve.

interface NodeWorker extends Pick<Worker, 'postMessage' | 'terminate'> {
  on(event: 'error', listener: () => void): this;
}

interface Modules {
  fs: { readFileSync(url: URL): BufferSource };
  os: { availableParallelism(): number };
  worker_threads: {
    parentPort: EventTarget | null;
    Worker: new (script: string, options: { eval: true; execArgv: [] }) => NodeWorker;
  };
}

/** One of Node's modules, or nothing in a browser. */
export function builtIn<Name extends keyof Modules>(name: Name): Modules[Name] | undefined {
  type Process = { getBuiltinModule?(name: Name): Modules[Name] };
  return (globalThis as { process?: Process }).process?.getBuiltinModule?.(name);
}
