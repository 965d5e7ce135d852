// The browser that the tests drive.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_MACOS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  return [...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))), ...ON_MACOS].find(existsSync);
}

export async function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(`One of ${NAMES.join(', ')} must be on the PATH; \`npm test\` installs it`);
  // Setup imports this file before any package is installed.
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath, args: QUIET });
}
