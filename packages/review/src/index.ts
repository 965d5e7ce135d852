export { type Review, serveReview } from './server.js';
