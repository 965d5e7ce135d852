import type { Readable, Writable } from 'node:stream';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { ToolHost } from '#sdk';
import { createServer } from './server.js';

/** Serves the tools until the client has gone. The caller then closes the host. */
export function serve(host: ToolHost, version: string, input: Readable, output: Writable): Promise<void> {
  return new Promise((resolve) => {
    // `serveStdio` takes the transport's `onclose` for itself, and offers none.
    class Watched extends StdioServerTransport {
      override close() {
        return super.close().finally(resolve);
      }
    }
    serveStdio(() => createServer(host, version), {
      transport: new Watched(input, output),
      onerror: (error) => console.error(`cutlog mcp: ${error.message}`),
    });
  });
}
