import { findServer, SERVERS } from '../../../scripts/servers.mjs';

const missing = Object.keys(SERVERS).filter((program) => !findServer(program));
if (missing.length > 0 && process.env.CUTLOG_REQUIRE_SERVERS) {
  throw new Error(`The farm's tests need ${missing.join(' and ')}, which \`npm test\` could not install`);
}

export const lacksServers = missing.length > 0;
