import { type CaptionFormat, CutlogError, subtitlesOf, writeCaptions } from '#core';
import type { CallContext } from '../project/context.js';

type Writer = (id: string, context: CallContext) => Promise<{ text: string; warnings?: string[] }>;

function captionFile(format: CaptionFormat): Writer {
  return async (id, { project }) => {
    const timeline = project.store.timelines.at(id);
    const cues = subtitlesOf(timeline);
    if (cues.length > 0) return { text: writeCaptions(cues, format, timeline.canvas) };
    throw new CutlogError('UNSUPPORTED', `There are no captions or words to write as ${format}`, {
      hint: 'Add some with `transcript` or `captions`',
    });
  };
}

/** Their writers are large, and so are loaded on use. */
function timelineFile(format: keyof typeof import('./timeline-files.js').TIMELINE_WRITERS): Writer {
  return async (id, context) => (await import('./timeline-files.js')).TIMELINE_WRITERS[format](id, context);
}

const TIMELINE_FILES = {
  otio: timelineFile('otio'),
  edl: timelineFile('edl'),
  xml: timelineFile('xml'),
  fcpxml: timelineFile('fcpxml'),
};

/** The formats that are written from the log, with nothing rendered. */
export const DOCUMENTS = {
  srt: captionFile('srt'),
  vtt: captionFile('vtt'),
  ass: captionFile('ass'),
  ...TIMELINE_FILES,
};

/** Whether a file of this format holds paths in the project's folder, so that a move outdates it. */
export const namesPaths = (format: string): boolean => Object.hasOwn(TIMELINE_FILES, format);
