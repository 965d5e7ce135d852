import { defineConfig } from 'vite';

export default defineConfig({
  root: 'page',
  // Relative addresses keep the token, which is the first part of the path.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../dist/page',
    emptyOutDir: true,
    assetsDir: '',
    license: { fileName: 'licences.md' },
    // For older ones, `light-dark()` would be rewritten to something that ignores the root's `color-scheme`.
    cssTarget: ['chrome123', 'firefox125', 'safari17.5'],
  },
});
