// A worker for the on-demand module.
import { initSync, serveExtras } from '#extras';
import { runWorker } from './serve.js';

runWorker(initSync, serveExtras);
