// Giving users `z` bundles all of zod with its locales. The command line imports own.ts instead, and starts faster.
export { z } from 'zod';
export * from './own.js';
