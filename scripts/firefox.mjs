// The stock Firefox, which Playwright drives through WebDriver BiDi.
// playwright-core is held at 1.64: later ones need `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['firefox-esr', 'firefox'];
const ON_MACOS = '/Applications/Firefox.app/Contents/MacOS/firefox';
/** Playwright's fresh profile already turns off updates, health reports and Safe Browsing. */
const PREFERENCES = {
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'dom.push.connection.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  // On a machine with no sound device, Firefox otherwise refuses to play a file that has only sound.
  'media.cubeb.force_mock_context': true,
  'network.captive-portal-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.unified': false,
};

export function findFirefox() {
  const folders = process.env.PATH.split(delimiter);
  return [...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))), ON_MACOS].find(existsSync);
}

export async function launchFirefox() {
  const executablePath = findFirefox();
  if (!executablePath) {
    throw new Error(`One of ${NAMES.join(', ')} must be on the PATH; \`CUTLOG_THOROUGH=1 npm test\` installs it`);
  }
  // Setup imports this file before any package is installed.
  const { firefox } = await import('playwright-core');
  // Without this, a released Firefox ignores `services.settings.server`.
  const env = { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' };
  return firefox.launch({ channel: 'moz-firefox', executablePath, firefoxUserPrefs: PREFERENCES, env });
}
