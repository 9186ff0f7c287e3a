import { OBJLoader2 } from 'wwobjloader2';
import { threeViewer } from './three-scene.js';

export const start = () => threeViewer((url) => new OBJLoader2().loadAsync(url));
