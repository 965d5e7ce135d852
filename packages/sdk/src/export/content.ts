import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type ActionEffect,
  CutlogError,
  FORMATS,
  type Format,
  factsOfOutput,
  formatNamed,
  outputOf,
  type Timeline,
} from '#core';
import { discard, hashText, makeFolder } from '#store';
import type { CallContext } from '../project/context.js';
import { hashesIn } from '../project/hashes.js';
import { newId } from '../project/records.js';
import { DOCUMENTS } from './documents.js';
import { type FrameChoice, shownFor } from './frame.js';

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
  ...{ srt: 'application/x-subrip', vtt: 'text/vtt', ass: 'text/x-ssa', otio: 'application/json' },
  ...{ edl: 'text/plain', xml: 'application/xml', fcpxml: 'application/xml' },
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
  facts: Pick<ActionEffect, 'tools' | 'stats' | 'facts' | 'lufs' | 'warnings' | 'signed'> & {
    sha256: string;
    bytes: number;
    format: FileFormat;
  };
}

/** A render and, if it has sound, its loudness. That of a video is measured while the picture is encoded. */
async function renderMeasured({ renderer, options }: CallContext, timeline: Timeline, format: Format) {
  const [loaded, output] = [await renderer.load(), outputOf(timeline, format)];
  const failed = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failed.signal]) : failed.signal;
  const rendering = loaded.render(timeline, { format, signal, onProgress: options.onProgress });
  const measure = async () => {
    if (!output.video) await rendering;
    return factsOfOutput(timeline, output).hasAudio && { lufs: await loaded.lufs(timeline, { format, signal }) };
  };
  const measuring = measure();
  await Promise.allSettled([rendering.catch(() => failed.abort()), measuring]);
  return { ...(await rendering), ...(await measuring) };
}

/** A render that is about to leave the project, and so must not have been made from damaged bytes. */
async function renderChecked(context: CallContext, timeline: Timeline, what: Format | FrameChoice) {
  const { project, renderer, options } = context;
  const { signal } = options;
  const render = async () => {
    if (typeof what === 'string') return renderMeasured(context, timeline, what);
    return (await renderer.load()).renderFrame(shownFor(timeline, what), { ...what, signal });
  };
  const rendered = await render().catch(async (error: unknown) => {
    // A damaged source may first show as a decoder's error, which would hide the cause.
    if (!(error instanceof CutlogError && error.code === 'RENDER_FAILED' && (await hasDamage()))) throw error;
  });
  // Finding damage evicts what was cached from that source, so a second render reports it.
  return rendered && !(await hasDamage()) ? rendered : render();

  async function hasDamage(): Promise<boolean> {
    let found = false;
    for (const sha256 of hashesIn(timeline)) {
      if ((await project.store.sources.recheck(sha256, signal)) === 'changed') found = true;
    }
    return found;
  }
}

/** Makes what an edit shows into a file that lasts for as long as `use` runs. */
export async function withContent<Result>(
  context: CallContext,
  id: string,
  format: FileFormat | FrameChoice,
  use: (content: Content) => Promise<Result>,
): Promise<Result> {
  const { project, renderer } = context;
  const { timelines, layout } = project.store;
  if (typeof format !== 'string') {
    const timeline = timelines.at(id);
    const { path, ...file } = await renderChecked(context, timeline, format);
    const facts = { kind: 'image' as const, ...timeline.canvas, hasAudio: false };
    const tools = await (await renderer.load()).tools(timeline);
    return use({ path, facts: { ...file, format: format.format, facts, tools } });
  }
  if (!isDocument(format)) {
    const timeline = timelines.at(id);
    const { path, ...file } = await renderChecked(context, timeline, format);
    const loaded = await renderer.load();
    const facts = factsOfOutput(timeline, outputOf(timeline, format));
    return use({ path, facts: { ...file, format, facts, tools: await loaded.tools(timeline) } });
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
    await discard(path);
  }
}
