export { probeStill } from './probe-still.js';
export { renderStill, stillTools } from './render-still.js';
