import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';

export function hashOfText(text: string | Buffer): string {
  return createHash('sha256').update(text).digest('hex');
}

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  // Each read allocates a whole block, and memory taken outside the heap brings on full garbage collections.
  const highWaterMark = Math.min(statSync(path).size + 1, 1 << 20);
  for await (const block of createReadStream(path, { highWaterMark })) hash.update(block);
  return hash.digest('hex');
}
