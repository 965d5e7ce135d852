import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';

const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.png': 'image/png',
  '.mp4': 'video/mp4',
  '.m4a': 'audio/mp4',
};

/** The files that calls have made. Only these are served, by names that say nothing of where they are. */
export class Shelf {
  readonly #paths = new Map<string, string>();

  put(path: string): string {
    const name = createHash('sha256').update(path).digest('hex').slice(0, 32) + extname(path);
    this.#paths.set(name, path);
    return name;
  }

  pathOf(name: string): string | undefined {
    return this.#paths.get(name);
  }
}

export function refuse(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

/** Both ends are included. HTTP lets a server ignore any other form of the header, and send the whole. */
function rangeIn(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (first) return { start: Number(first), end: Math.min(last ? Number(last) : size, size - 1) };
  return last ? { start: Math.max(0, size - Number(last)), end: size - 1 } : undefined;
}

export async function sendFile(request: IncomingMessage, response: ServerResponse, path: string | undefined) {
  const file = path === undefined ? undefined : await open(path).catch(() => undefined);
  if (!path || !file) return refuse(response, 404, 'There is nothing at this address.');
  try {
    const { size } = await file.stat();
    const range = rangeIn(request.headers.range, size);
    if (range && range.start > range.end) {
      response.setHeader('Content-Range', `bytes */${size}`);
      return refuse(response, 416, 'The range lies outside the file.');
    }
    response.writeHead(range ? 206 : 200, {
      'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream',
      'Content-Length': range ? range.end - range.start + 1 : size,
      'Accept-Ranges': 'bytes',
      ...(range && { 'Content-Range': `bytes ${range.start}-${range.end}/${size}` }),
    });
    if (request.method === 'HEAD') response.end();
    else await pipeline(file.createReadStream({ ...range, autoClose: false }), response);
  } finally {
    await file.close();
  }
}
