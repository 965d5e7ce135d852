import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ActionEffect, FORMATS, type Format, formatNamed, outputOf, type Timeline } from '#core';
import { hashText, makeFolder } from '#store';
import type { CallContext } from './calls/define.js';
import { DOCUMENTS } from './documents.js';
import { newId } from './write/draft.js';

export type FileFormat = Format | keyof typeof DOCUMENTS;
export const FILE_FORMATS = [...FORMATS, ...Object.keys(DOCUMENTS)];

export const MEDIA_TYPES: Partial<Record<string, string>> = {
  ...{ mp4: 'video/mp4', mov: 'video/quicktime', mkv: 'video/x-matroska', webm: 'video/webm' },
  ...{ wav: 'audio/wav', flac: 'audio/flac', mp3: 'audio/mpeg', m4a: 'audio/mp4', ogg: 'audio/ogg' },
  ...{
    jpeg: 'image/jpeg',
    png: 'image/png',
    webp: 'image/webp',
    avif: 'image/avif',
    tiff: 'image/tiff',
    gif: 'image/gif',
  },
  ...{ srt: 'application/x-subrip', vtt: 'text/vtt', otio: 'application/json' },
};

const isDocument = (format: string): format is keyof typeof DOCUMENTS => Object.hasOwn(DOCUMENTS, format);

/** The format that an extension stands for, once it is known that it can hold the timeline. */
export function formatFor(extension: string, timeline: Timeline): FileFormat | undefined {
  const name = extension.replace(/^\./, '').toLowerCase();
  if (isDocument(name)) return name;
  const format = formatNamed(name);
  return format && outputOf(timeline, format).format;
}

/** A file that an action writes or sends. */
export interface Content {
  path: string;
  facts: Pick<ActionEffect, 'tools' | 'stats' | 'warnings'> & { sha256: string; bytes: number; format: FileFormat };
}

/** Makes what an edit shows into a file that lasts for as long as `use` runs. */
export async function withContent<Result>(
  context: CallContext,
  id: string,
  format: FileFormat,
  use: (content: Content) => Promise<Result>,
): Promise<Result> {
  const { session, options } = context;
  const { timelines, layout } = session.store;
  if (!isDocument(format)) {
    const [renderer, timeline] = [await session.renderer(), timelines.at(id)];
    const { path, ...file } = await renderer.render(timeline, {
      format,
      signal: options.signal,
      onProgress: options.onProgress,
    });
    return use({ path, facts: { ...file, format, tools: await renderer.tools(timeline) } });
  }
  const { text, warnings } = await DOCUMENTS[format](id, context);
  const path = join(layout.staging, `${newId()}.staged`);
  try {
    await makeFolder(layout.staging);
    await writeFile(path, text);
    return await use({
      path,
      facts: { sha256: hashText(text), bytes: Buffer.byteLength(text), format, tools: {}, warnings },
    });
  } finally {
    await rm(path, { force: true });
  }
}
