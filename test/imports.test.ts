import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PACKAGES = join(ROOT, 'packages');
const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const MAY_IMPORT = {
  core: [],
  store: ['#core'],
  render: ['#core'],
  sdk: ['#core', '#store', '#render', '#farm'],
  cli: ['#sdk', '#mcp', '#review'],
  mcp: ['#sdk'],
  review: ['#sdk'],
  farm: ['#core', '#render'],
};

/** What lies in each source folder, in the order that data flows. Each may import only itself and those before it. */
const ORDER = {
  'core/src': `json.ts text.ts secrets errors.ts limits.ts time timeline params mapping words fold finish metadata diff
    history policy formats edits rebase index.ts`,
  'store/src': 'files.ts errors.ts layout.ts problem.ts sqlite blobs log projections audit.ts store.ts index.ts',
  'render/src': `types runtime cache context.ts ffmpeg formats filtergraph raster source steps still video/plan
    video/encode audio/plan audio/mix audio/encode output analysis preview remote idle doctor.ts renderer.ts index.ts`,
  'farm/src': 'address.ts peers.ts stores objects redis client worker index.ts',
  'sdk/src': `types project gate write export actions queries maintenance calls prerender session tools index.ts public.ts
    public-tools.ts`,
  'mcp/src': 'context.ts approvals.ts server.ts serve.ts index.ts',
  'review/src': 'files.ts calls.ts server.ts index.ts',
  'review/page': `api.ts clamp.ts format.ts keys.ts focus.ts size.ts in-view.ts latest-answer.ts queue.ts messages.ts
    project.ts components.tsx panels.tsx history player view.ts address.ts use-view.ts decide notes timeline transcript
    inspector.tsx workspace.tsx app.tsx main.tsx`,
  'cli/src': 'status.ts terminal.ts progress.ts flags.ts plugins.ts parse read print commands main.ts bin.ts',
};
const PLACES = Object.entries(ORDER).flatMap(([root, names]) => names.split(/\s+/).map((name) => `${root}/${name}`));

/** Small, and with no I/O, clock or randomness. */
const CORE_LIBRARIES = ['zod', 'colord', 'entities', 'fastest-levenshtein'];

const STATEMENT = /^(?:import|export) (type )?(?:[^'";=]*? from )?'([^']+)'/gm;
const CALL = /(?<![.\w])(?:import|require)\('([^']+)'\)/g;
const COMMENT = /^\s*(\/\/|\/?\*).*/gm;

function importsIn(source) {
  const text = source.replace(COMMENT, '');
  return [
    ...Array.from(text.matchAll(STATEMENT), ([, typeOnly, target]) => ({ target, eager: !typeOnly })),
    ...Array.from(text.matchAll(CALL), ([, target]) => ({ target, eager: false })),
  ];
}

const files = readdirSync(PACKAGES, { recursive: true })
  .map((path) => path.split(sep))
  .filter((parts) => ['src', 'page'].includes(parts[1]) && /\.tsx?$/.test(parts.at(-1)))
  .map((parts) => ({ owner: parts[0], file: parts.join('/'), text: readFileSync(join(PACKAGES, ...parts), 'utf8') }));
const imports = files.flatMap(({ text, ...source }) => importsIn(text).map((found) => ({ ...source, ...found })));

const paths = new Set(files.map(({ file }) => file));
/** For each file, the files that it imports, for their types or their values. */
const graph = new Map(files.map(({ file }) => [file, []]));
for (const { file, target } of imports.filter(({ target }) => target.startsWith('.'))) {
  const path = posix.join(posix.dirname(file), target).replace(/\.js$/, '.ts');
  graph.get(file).push(paths.has(path) ? path : `${path}x`);
}

function circlesIn(graph) {
  const [circles, done] = [[], new Set()];
  const visit = (file, route) => {
    if (route.includes(file)) circles.push([...route.slice(route.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const next of graph.get(file) ?? []) visit(next, [...route, file]);
      done.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

const liesIn = (place, file) => file === place || file.startsWith(`${place}/`);
const rankOf = (file) => PLACES.findIndex((place) => liesIn(place, file));
const offending = (rule) => imports.filter(rule).map(({ file, target }) => `${file} imports ${target}`);
const isLibrary = (target) => !/^(\.|#|node:)/.test(target);
const nameOf = (target) => target.split('/', target.startsWith('@') ? 2 : 1).join('/');

test('imports are found in every form', () => {
  const text = "import type { A } from 'a';\nexport {\n  b,\n} from 'b';\nimport 'c';\nconst d = await import('d');";
  expect(importsIn(text).map(({ target, eager }) => `${target} ${eager}`)).toEqual([
    'a false',
    'b true',
    'c true',
    'd false',
  ]);
  expect(imports).toContainEqual(expect.objectContaining({ owner: 'render', target: '#core' }));
});

test('imports point inward', () => {
  expect(offending(({ owner, target }) => target.startsWith('#') && !MAY_IMPORT[owner]?.includes(target))).toEqual([]);
});

test('no relative import leaves its package', () => {
  const leaves = ({ owner, file, target }) =>
    target.startsWith('.') && relative(owner, join(dirname(file), target)).startsWith('..');
  expect(offending(leaves)).toEqual([]);
});

test('every file has a place in the order, and every place has a file', () => {
  expect([...paths].filter((file) => rankOf(file) < 0)).toEqual([]);
  expect(PLACES.filter((place) => !files.some(({ file }) => liesIn(place, file)))).toEqual([]);
});

test('a folder imports only from those before it, types too', () => {
  const edges = [...graph].flatMap(([file, targets]) => targets.map((target) => [file, target]));
  expect(edges.filter(([, target]) => !paths.has(target))).toEqual([]);
  expect(edges.filter(([file, target]) => rankOf(target) > rankOf(file))).toEqual([]);
});

test('no files import each other in a circle', () => {
  expect(circlesIn(new Map(Object.entries({ a: ['b', 'c'], b: ['c'], c: ['d'], d: ['b'] })))).toEqual([
    'b > c > d > b',
  ]);
  expect(circlesIn(graph)).toEqual([]);
});

test('every library is installed with the package', () => {
  const installed = { ...dependencies, ...peerDependencies };
  // The page is bundled with its libraries.
  const isMissing = ({ file, target }) =>
    !liesIn('review/page', file) && isLibrary(target) && !(nameOf(target) in installed);
  expect(offending(isMissing)).toEqual([]);
});

test('core has no I/O, clock or randomness', () => {
  const isPure = (target) => target.startsWith('.') || CORE_LIBRARIES.includes(nameOf(target));
  expect(offending(({ owner, target }) => owner === 'core' && !isPure(target))).toEqual([]);
  const impure = /\b(Date\.now|new Date\(\)|Math\.random|performance\.now|process\.\w|crypto\.\w|fetch\()/;
  expect(files.filter(({ owner, text }) => owner === 'core' && impure.test(text)).map(({ file }) => file)).toEqual([]);
});

test('one file imports fluent-ffmpeg, which is archived', () => {
  const importers = imports.filter(({ target }) => target === 'fluent-ffmpeg').map(({ file }) => file);
  expect([...new Set(importers)]).toEqual(['render/src/ffmpeg/run.ts']);
});

test('the farm and its optional peers are loaded on use', () => {
  expect(offending(({ target, eager }) => eager && (target === '#farm' || target in peerDependencies))).toEqual([]);
});

test('libraries that are slow to load are loaded when needed', () => {
  const slow = ['sharp', 'fluent-ffmpeg', '@exodus/bytes/encoding.js'];
  expect(offending(({ target, eager }) => eager && slow.includes(target))).toEqual([]);
});
