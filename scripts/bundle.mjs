// Joins the compiled packages into the few files that `exports` and `bin` name. Loaded one by one, their several
// hundred modules take longer than most commands do.
import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'rolldown';
import { inRoot } from './commands.mjs';

const OUT = inRoot('dist');
const { imports } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'));
/** Every command loads these, so they are joined too, and each brings its licence. Others stay where npm put them. */
const LICENCES = {
  zod: 'LICENSE',
  colord: 'LICENSE.md',
  commander: 'LICENSE',
  entities: 'LICENSE',
  'lru-cache': 'LICENSE.md',
  nanoid: 'LICENSE',
  'fastest-levenshtein': 'LICENSE.md',
  'fast-string-width': 'license',
  'fast-string-truncated-width': 'license',
};
const isExternal = (id) => /^[@a-z][^:]*$|^node:/.test(id) && !(id.split('/')[0] in LICENCES);

const workspaces = {
  name: 'workspaces',
  resolveId: (id) => (imports[id] ? inRoot(imports[id]) : null),
  // A module goes on finding its fonts, pages and scripts beside the place where it was compiled.
  transform(code, id) {
    const place = JSON.stringify(relative(OUT, id).replaceAll('\\', '/'));
    return code.replaceAll('import.meta.url', `new URL(${place}, import.meta.url).href`);
  },
};

const options = {
  input: {
    index: inRoot('packages/sdk/dist/public.js'),
    tools: inRoot('packages/sdk/dist/public-tools.js'),
    prerender: inRoot('packages/sdk/dist/prerender/main.js'),
    bin: inRoot('packages/cli/dist/bin.js'),
  },
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  external: isExternal,
  // An index loads only the modules whose exports are used, so each command loads only what it can reach.
  treeshake: { moduleSideEffects: (id) => (id.startsWith(inRoot('packages')) ? false : undefined) },
  plugins: [workspaces],
};

/** The modules that an entry loads before it runs. They would lie in dozens of files, and each file takes time. */
function modulesAtStart(chunks, entry) {
  const loaded = new Set([chunks.find(({ fileName }) => fileName === entry)]);
  for (const { imports } of loaded) for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  return new Set([...loaded].flatMap(({ moduleIds }) => moduleIds));
}

const { output: chunks } = await build({ ...options, write: false });
const [ofCommand, ofLibrary] = ['bin.js', 'index.js'].map((entry) => modulesAtStart(chunks, entry));
const isShared = (id) => ofCommand.has(id) && ofLibrary.has(id);
await build({
  ...options,
  output: {
    dir: OUT,
    format: 'esm',
    cleanDir: true,
    keepNames: true,
    // One character beyond Latin-1 makes V8 hold a whole file at two bytes each.
    charset: 'ascii',
    comments: { jsdoc: false, annotation: false },
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: 'start', test: isShared }] },
  },
});
for (const [name, file] of Object.entries(LICENCES)) {
  copyFileSync(inRoot(`node_modules/${name}/${file}`), inRoot(`dist/${name}.LICENSE`));
}
chmodSync(inRoot('dist/bin.js'), 0o755);
