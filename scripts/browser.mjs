import { launchChromium } from './chromium.mjs';
import { launchFirefox } from './firefox.mjs';

const BROWSERS = { chromium: launchChromium, firefox: launchFirefox };

/** The browser for the review page's tests: the one that CUTLOG_BROWSER names, or Chromium. */
export function launchBrowser(name = process.env.CUTLOG_BROWSER || 'chromium') {
  if (Object.hasOwn(BROWSERS, name)) return BROWSERS[name]();
  throw new Error(`CUTLOG_BROWSER must be ${Object.keys(BROWSERS).join(' or ')}, received ${name}`);
}
