// Readies a checkout on a machine that has only Node. It says what it installs, and is silent when all is there.
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { findChromium } from './chromium.mjs';
import { capture, inRoot, npm, run, works } from './commands.mjs';
import { findFirefox } from './firefox.mjs';
import { findServer, PROGRAMS } from './servers.mjs';

const say = (text) => console.error(`setup: ${text}`);
const packagesIn = (lock) => JSON.parse(readFileSync(lock, 'utf8')).packages;

const SQLITE = 'node_modules/better-sqlite3';
/** The lock file holds better-sqlite3 12, for Node 20. From Node 22.14, version 13 runs, and needs no install script. */
const PREBUILT_SQLITE = Number(process.versions.napi) >= 10 ? '13.2.0' : undefined;

/** A package that only another depends on may be absent, since the two versions of better-sqlite3 differ in those. */
function isUpToDate(installed) {
  const { '': root, ...locked } = packagesIn(inRoot('package-lock.json'));
  if (PREBUILT_SQLITE) locked[SQLITE] = { version: PREBUILT_SQLITE };
  const direct = Object.keys({ ...root.dependencies, ...root.devDependencies }).map((name) => `node_modules/${name}`);
  return Object.entries(locked).every(([path, { version, link }]) =>
    installed[path] ? installed[path].version === version : !link && !direct.includes(path),
  );
}

function installPackages() {
  const record = inRoot('node_modules/.package-lock.json');
  const installed = existsSync(record) ? packagesIn(record) : undefined;
  if (installed && isUpToDate(installed)) return;
  say('installing packages');
  const command = PREBUILT_SQLITE
    ? ['install', '--no-save', `better-sqlite3@${PREBUILT_SQLITE}`]
    : [installed ? 'install' : 'ci'];
  npm([...command, '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund']);
}

function installSqliteAddon() {
  const opens = `new (require(${JSON.stringify(inRoot(SQLITE))}))(':memory:').close()`;
  if (works(process.execPath, ['-e', opens])) return;
  say("installing SQLite's addon, which takes a few minutes where it has to be compiled");
  if (PREBUILT_SQLITE) npm(['run', 'build-release'], { cwd: inRoot(SQLITE) });
  else npm(['rebuild', 'better-sqlite3', '--ignore-scripts=false']);
}

function build() {
  const turbo = inRoot('node_modules/turbo/bin/turbo');
  capture(process.execPath, [turbo, 'run', 'build'], { env: { TURBO_TELEMETRY_DISABLED: '1' } });
  capture(process.execPath, [inRoot('scripts/bundle.mjs')]);
}

const TOOLS = { ffmpeg: 'CUTLOG_FFMPEG', ffprobe: 'CUTLOG_FFPROBE' };
const hasTool = (tool) => works(process.env[TOOLS[tool]] || tool, ['-version']);
const isRoot = process.getuid?.() === 0;

function withApt(name) {
  const apt = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=120', ...args];
    run(isRoot ? command.shift() : 'sudo', command);
  };
  // One unreachable source fails an update, while the others still serve.
  attempt(() => apt('update', '-qq'));
  apt('install', '-y', '-qq', '--no-install-recommends', name);
}

function fromCondaForge(name) {
  const prefix = inRoot('.tools', name);
  run('micromamba', ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', name]);
}

/** Installs inside the checkout, and links the programs to where npm's scripts and `npx` look first. */
function withMicromamba() {
  const prefix = inRoot('.tools/ffmpeg');
  if (!existsSync(`${prefix}/bin/ffmpeg`)) fromCondaForge('ffmpeg');
  for (const tool of Object.keys(TOOLS)) {
    rmSync(inRoot('node_modules/.bin', tool), { force: true });
    symlinkSync(`${prefix}/bin/${tool}`, inRoot('node_modules/.bin', tool));
  }
}

const maySudo = () => works('sudo', process.stdin.isTTY ? ['--version'] : ['-n', 'true']);
const hasApt = () => works('apt-get', ['--version']) && (isRoot || maySudo());
const INSTALLERS = [
  { name: 'apt', usable: hasApt, install: () => withApt('ffmpeg') },
  { name: 'Homebrew', usable: () => works('brew', ['--version']), install: () => run('brew', ['install', 'ffmpeg']) },
  { name: 'micromamba', usable: () => works('micromamba', ['--version']), install: withMicromamba },
];

function attempt(action) {
  try {
    action();
    return true;
  } catch (error) {
    say(error.message);
    return false;
  }
}

function installFfmpeg() {
  const missing = Object.keys(TOOLS).filter((tool) => !hasTool(tool));
  if (missing.length === 0) return;
  const named = missing.map((tool) => TOOLS[tool]).find((variable) => process.env[variable]);
  if (named) throw new Error(`${named} names ${process.env[named]}, which does not run; correct it or unset it`);
  for (const { name, usable, install } of INSTALLERS) {
    if (!usable()) continue;
    say(`${missing[0]} is missing; installing ffmpeg with ${name}`);
    if (attempt(install)) return;
  }
  throw new Error('install ffmpeg 5.1 or later (https://ffmpeg.org/download.html), then run this again');
}

/** Few tests need it, so the others still run where it cannot be installed. */
function installChromium() {
  if (findChromium()) return;
  say('Chromium is missing; installing it for the browser tests');
  if (hasApt()) withApt('chromium');
  else if (works('brew', ['--version'])) run('brew', ['install', '--cask', 'google-chrome']);
  else throw new Error('install Chromium or Chrome on the PATH; until then the browser tests fail');
}

function installFirefox() {
  if (findFirefox()) return;
  say("Firefox is missing; installing it for the review page's tests");
  if (hasApt()) withApt('firefox-esr');
  else if (works('brew', ['--version'])) run('brew', ['install', '--cask', 'firefox']);
  else throw new Error('install Firefox on the PATH; until then the tests with CUTLOG_BROWSER=firefox fail');
}

const FONTS = { 'fonts-noto-color-emoji': /Color ?Emoji/i, 'fonts-dejavu-core': /DejaVuSans|ArialHB/ };
const FONT_FOLDERS = ['/usr/share/fonts', '/System/Library/Fonts'];
const hasFont = (name) =>
  FONT_FOLDERS.some(
    (folder) => existsSync(folder) && readdirSync(folder, { recursive: true }).some((path) => name.test(path)),
  );

/** The tests draw emoji, and Hebrew from a font that is not the bundled one. macOS comes with both. */
function installFonts() {
  const missing = Object.keys(FONTS).filter((name) => !hasFont(FONTS[name]));
  for (const name of missing) {
    say(`${name} is missing; installing it for the tests of text`);
    if (!hasApt()) throw new Error('install Noto Color Emoji and DejaVu Sans; until then some tests of text fail');
    withApt(name);
  }
}

/** The tests of the farm and of `transcribe` are skipped where these cannot be installed. */
function installServer(program) {
  if (findServer(program)) return;
  say(`${program} is missing; installing it for the tests`);
  if (program === 'redis-server' && hasApt()) withApt(program);
  else if (works('micromamba', ['--version'])) fromCondaForge(PROGRAMS[program]);
  else throw new Error(`put ${program} on the PATH, or install micromamba; until then its tests are skipped`);
}

const ready = attempt(() => {
  if (Number.parseInt(process.versions.node, 10) < 20) throw new Error(`Node 20 is needed, found ${process.version}`);
  installPackages();
  installSqliteAddon();
  build();
  installFfmpeg();
  if (process.argv.includes('--fonts')) attempt(installFonts);
  if (process.argv.includes('--browser')) attempt(installChromium);
  if (process.argv.includes('--browser') && process.env.CUTLOG_THOROUGH) attempt(installFirefox);
  if (process.argv.includes('--servers')) for (const program in PROGRAMS) attempt(() => installServer(program));
});
if (!ready) process.exitCode = 1;
