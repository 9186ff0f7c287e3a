// A worker for the viewer's own module.
import { initSync, serveCore } from '#core';
import { runWorker } from './serve.js';

runWorker(initSync, serveCore);
