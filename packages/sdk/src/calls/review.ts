// What the review page needs beyond the public calls. None of it is part of `Project`.
import { z } from 'zod';
import { CAPTION_FORMATS, FORMATS, paragraphsOf, ref } from '#core';
import { DOCUMENTS } from '../export/documents.js';
import { readOverview } from '../queries/overview.js';
import { pairTimelines } from '../queries/pairing.js';
import { drawThumbnail, renderPlayable } from '../queries/playback.js';
import { defineCall } from './define.js';
import { TIMELINE_CALLS } from './review-timeline.js';

const LOOKING = { group: 'Looking', scope: 'project' } as const;
const exportedAs = z.enum(FORMATS).optional().describe('As an action writes or sends it, whichever the edit is set to');

const overview = defineCall({
  ...LOOKING,
  name: 'overview',
  description:
    'List the records after a place in the log, and the present state of the project. Null if there are none.',
  params: z.object({ afterSeq: z.int().min(0).optional() }),
  run: readOverview,
});

const pairing = defineCall({
  ...LOOKING,
  name: 'pairing',
  description: 'Say where the same material plays on two timelines, and where they differ.',
  params: z.object({ a: ref.optional(), b: ref, format: exportedAs }),
  run: pairTimelines,
});

const thumbnail = defineCall({
  ...LOOKING,
  name: 'thumbnail',
  description: 'Draw a small frame from what an edit altered, or else from the middle. Null for audio.',
  renders: true,
  params: z.object({ ref }),
  run: drawThumbnail,
});

const playable = defineCall({
  ...LOOKING,
  name: 'playable',
  description: 'Render in a format that browsers play, whichever the project is set to.',
  renders: true,
  params: z.object({
    ref,
    format: exportedAs,
    full: z.boolean().optional().describe('Video at its own size and quality'),
    part: z
      .object({ start: z.number().nonnegative(), end: z.number().positive() })
      .optional()
      .describe('Only the frames that cover these seconds, ahead of other renders'),
  }),
  run: renderPlayable,
});

const subtitles = defineCall({
  ...LOOKING,
  name: 'subtitles',
  description: 'Give the text of a subtitle file, as an action writes or sends it.',
  params: z.object({ ref, format: z.enum(CAPTION_FORMATS) }),
  async run({ ref, format }, context): Promise<{ text: string }> {
    const { text } = await DOCUMENTS[format](context.project.refs.edit(ref), context);
    return { text };
  },
});

const paragraphs = defineCall({
  ...LOOKING,
  name: 'paragraphs',
  description: 'Give the transcript in paragraphs, with the words that were cut in their places.',
  params: z.object({ ref }),
  run: ({ ref }, { project }) => paragraphsOf(project.refs.timeline(ref)),
});

export const REVIEW_CALLS = { ...TIMELINE_CALLS, overview, pairing, thumbnail, playable, subtitles, paragraphs };
