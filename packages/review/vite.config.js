import { defineConfig } from 'vite';

export default defineConfig({
  root: 'page',
  // Relative addresses keep the token, which is the first part of the path.
  base: './',
  logLevel: 'warn',
  build: { outDir: '../dist/page', emptyOutDir: true, assetsDir: '', license: { fileName: 'licences.md' } },
});
