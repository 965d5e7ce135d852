import type { CutlogError, Why } from '#core';
import type { Progress } from '#render';

/** What a loop knows about a call, beside the arguments that its model wrote. */
export interface ToolContext {
  /** Cancels the work, unless it has become a job or another call waits for it too. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Stored with what the call writes, such as `{ toolCallId }`. */
  why?: Why;
}

/** An action that waits for a person. */
export interface Approval {
  id: string;
  /** What it would do, for the person to read. */
  question: string;
  /** What the person runs to approve it. */
  command: string;
}

/** Plain JSON, small enough for a model's context. */
export interface ToolResult {
  summary: string;
  branch: string;
  /** The branch's last write, for the next `expectLast`. Null until something is imported. */
  last: string | null;
  /** How many of people's notes wait for an answer on the branch, if any do. */
  openNotes?: number;
  error?: ReturnType<CutlogError['toJSON']>;
  /** The id of work that is still running. */
  job?: string;
  approval?: Approval;
  /** In base64. Give it to the model as a picture, not as text. */
  image?: { mimeType: string; data: string };
  [field: string]: unknown;
}

export interface Tool {
  name: string;
  description: string;
  /** JSON Schema, with an object at the top and no `$ref`. */
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean; openWorldHint: boolean };
  /** Never rejects: a failure is a result with `error`. */
  execute(args?: unknown, context?: ToolContext): Promise<ToolResult>;
}

/** A result before it is finished. Without a `last` of its own, it gets its branch's. */
export type Answer = Partial<ToolResult> & { summary: string };
