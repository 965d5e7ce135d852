import { open } from 'node:fs/promises';
import type { Metadata } from 'sharp';
import { CutlogError, checkLimit, Ratio } from '#core';
import type { RenderContext } from '../context.js';
import { causeOf, openStill, readHeader, type StillConform, type StillSource } from '../raster/decode.js';
import type { Probed, ProbeRequest } from '../types/requests.js';
import { unreadable } from './unreadable.js';

const HEIC = /^.{4}ftyp.*hei[cmsx]/s;
const JPEG_START = '\xff\xd8\xff';
const JPEG_END = '\xff\xd9';

async function endsOf(path: string): Promise<{ head: string; tail: string }> {
  const file = await open(path);
  try {
    const textAt = async (position: number, length: number) => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
      return buffer.toString('latin1', 0, bytesRead);
    };
    return { head: await textAt(0, 64), tail: await textAt(Math.max(0, (await file.stat()).size - 2), 2) };
  } finally {
    await file.close();
  }
}

/** What the first bytes say, where that decides how the file is opened. */
function formatFrom(head: string): string {
  if (head.startsWith('BM')) return 'bmp';
  if (HEIC.test(head)) return 'heic';
  return /^(\xef\xbb\xbf)?\s*(<|$)/.test(head) ? 'svg' : 'other';
}

function refusal(error: unknown, name: string): unknown {
  if (error instanceof CutlogError && error.code !== 'RENDER_FAILED') return error;
  return unreadable(name, `cannot be decoded as a picture: ${causeOf(error)}`, 'Save or download it again');
}

async function tryDecoding(source: StillSource, context: RenderContext): Promise<void> {
  await (await openStill(source, context)).resize(16, 16, { fit: 'fill' }).raw().toBuffer();
}

/** Decodes the file, so that damage is found at import. Only a JPEG is of any use when it is cut off. */
async function isPartial(
  source: StillSource,
  { format }: Metadata,
  tail: string,
  context: RenderContext,
): Promise<boolean> {
  if (format === 'jpeg' && tail === JPEG_END) return false;
  try {
    await tryDecoding(source, context);
    return false;
  } catch (error) {
    if (format !== 'jpeg') throw error;
    await tryDecoding({ ...source, partial: true }, context);
    return true;
  }
}

async function examine(source: StillSource, name: string, tail: string, context: RenderContext): Promise<Probed> {
  const metadata = await readHeader(source, context);
  const { autoOrient: size, space, depth, hasProfile, hasAlpha, pages = 1, bitsPerSample = 8 } = metadata;
  checkLimit('stillSide', Math.max(size.width, size.height), name);
  checkLimit('stillPixels', size.width * size.height, name);

  const conform: StillConform = {
    ordinary: space === 'srgb' && depth === 'uchar',
    turned: (metadata.orientation ?? 1) > 1,
    deepProfile: space === 'rgb16' && hasProfile,
    partial: await isPartial(source, metadata, tail, context),
  };
  const found = metadata.compression === 'av1' ? 'avif' : metadata.format;
  const format = source.format === 'other' ? found : source.format;
  const isHeic = format === 'heic';
  const still = { kind: 'image', rate: Ratio.ONE, length: 1, sound: null } as const;
  return {
    media: { sha256: source.sha256, name, format, ...still, size, hasAlpha, conform },
    warnings: [
      ...(conform.partial ? [`${name} is cut off; any part that is missing comes out grey`] : []),
      ...(pages > 1 ? [`${name} holds ${pages} pictures; only the ${isHeic ? 'main one' : 'first'} is used`] : []),
      ...(isHeic && bitsPerSample > 8 ? [`${name} has ${bitsPerSample} bits, and is read with 8, as SDR`] : []),
    ],
  };
}

/** Such a file is not decoded at import, so probing it takes less than storing the result would. */
export async function isWholeJpeg(path: string): Promise<boolean> {
  const { head, tail } = await endsOf(path);
  return head.startsWith(JPEG_START) && tail === JPEG_END;
}

/** Finds out what a stored file that begins like a still holds. */
export async function probeStill({ sha256, name }: ProbeRequest, context: RenderContext): Promise<Probed> {
  const { head, tail } = await endsOf(context.sourcePath(sha256));
  const source = { sha256, format: formatFrom(head) };
  // A whole JPEG is not decoded.
  const light = tail === JPEG_END;
  try {
    return await context.pool.run(() => examine(source, name, tail, context), { light });
  } catch (error) {
    throw refusal(error, name);
  }
}
