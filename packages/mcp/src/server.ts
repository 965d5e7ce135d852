import {
  type CallToolResult,
  type Tool as Listed,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import { didYouMean, quote, type ToolHost, type ToolResult } from '#sdk';
import { Approvals, canAsk } from './approvals.js';
import { contextOf } from './context.js';

const INSTRUCTIONS = `Cutlog edits video, sound and stills, and every edit can be undone. The usual job is three calls: import, \
apply, export. Each result has the branch's \`last\`: pass it as \`expectLast\`. Check your work with look. If you have lost \
your place, call log. A result with \`openNotes\` means that a person has asked for changes: see inspect notes.`;

function translate({ image, ...result }: ToolResult): CallToolResult {
  // Many clients show their model the text alone.
  const text = { type: 'text' as const, text: JSON.stringify(result) };
  // Others show the structured content alone if there is any, and would drop the picture.
  if (image) return { content: [text, { type: 'image', ...image }] };
  return { content: [text], structuredContent: result, ...(result.error && { isError: true }) };
}

/** The low-level server, as the high-level one would check arguments itself, and refuse them with no code or hint. */
export function createServer(host: ToolHost, version: string): Server {
  const server = new Server({ name: 'cutlog', version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const approvals = new Approvals(host);

  server.setRequestHandler('tools/list', () => ({
    tools: host.tools.map(({ execute, ...listed }) => listed as Listed),
  }));

  server.setRequestHandler('tools/call', async ({ params }, request) => {
    const tool = host.tools.find(({ name }) => name === params.name);
    if (!tool) {
      const meant = didYouMean(
        params.name,
        host.tools.map(({ name }) => name),
      );
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${quote(params.name)}${meant}`);
    }
    const context = contextOf(request);
    const answered = await approvals.resume(request, context);
    const result = answered?.result ?? (await tool.execute(params.arguments, context));
    const { approval } = result;
    const isNew = approval && approval.id !== answered?.id;
    return isNew && canAsk(server, request) ? approvals.ask(approval, result) : translate(result);
  });
  return server;
}
