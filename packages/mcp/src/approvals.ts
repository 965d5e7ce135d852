import { randomUUID } from 'node:crypto';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type Approval, isObject, type ToolContext, type ToolHost, type ToolResult } from '#sdk';

const PERSON = 'mcp-user';

/** Whether the client can show its person a form. The newest protocol says so in each request, the older at the start. */
export function canAsk(server: Server, { mcpReq }: ServerContext): boolean {
  const capabilities =
    Reflect.get(mcpReq.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY) ?? server.getClientCapabilities();
  const elicitation = isObject(capabilities) ? capabilities.elicitation : undefined;
  return isObject(elicitation) && ('form' in elicitation || !('url' in elicitation));
}

/** The questions that are out. An answer counts once, and only with the token of its question, which no model sees. */
export class Approvals {
  readonly #asked = new Map<string, { id: string; result: ToolResult }>();

  constructor(private readonly host: ToolHost) {}

  ask({ id, question }: Approval, result: ToolResult): InputRequiredResult {
    const requestState = randomUUID();
    this.#asked.set(requestState, { id, result });
    const approve = { type: 'boolean', title: 'Approve', description: 'Let it run once' } as const;
    const form = inputRequired.elicit({
      message: question,
      requestedSchema: { type: 'object', properties: { approve }, required: ['approve'] },
    });
    return inputRequired({ requestState, inputRequests: { approval: form } });
  }

  /** If the request brings an answer: the action that it is about, and what came of it. */
  async resume({ mcpReq }: ServerContext, context: ToolContext) {
    const token = String(mcpReq.requestState());
    const asked = this.#asked.get(token);
    this.#asked.delete(token);
    const answer = inputResponse(mcpReq.inputResponses, 'approval');
    if (!asked || answer.kind !== 'elicit' || answer.action === 'cancel') return asked;
    const isApproved = answer.action === 'accept' && answer.content?.approve;
    // Some clients accept every form without showing it, which is neither a yes nor a no.
    if (typeof isApproved !== 'boolean') return asked;
    return { id: asked.id, result: await this.host.decide(asked.id, isApproved, PERSON, context) };
  }
}
