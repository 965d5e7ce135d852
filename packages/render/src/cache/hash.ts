import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export function hashOfText(text: string | Buffer): string {
  return createHash('sha256').update(text).digest('hex');
}

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const block of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(block);
  return hash.digest('hex');
}
