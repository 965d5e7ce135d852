// What the review page's timeline is drawn from.
import { z } from 'zod';
import { ref } from '#core';
import { drawSourceFrame, findOrigin, readPeaks, readTracks } from '../queries/tracks.js';
import { defineCall } from './define.js';

const LOOKING = { group: 'Looking', scope: 'project' } as const;
const MOST_PEAKS = 4096;
const seconds = z.number().min(0);

const tracks = defineCall({
  ...LOOKING,
  name: 'tracks',
  description: 'List what plays beside the main clips, in rows: cutaways, overlays, titles, captions and sounds.',
  params: z.object({ ref }),
  run: readTracks,
});

const sourceFrame = defineCall({
  ...LOOKING,
  name: 'sourceFrame',
  description: "Draw a small frame of a clip's source, as it was imported.",
  renders: true,
  params: z.object({ ref, source: z.string(), time: seconds.describe('In the source') }),
  run: drawSourceFrame,
});

const peaks = defineCall({
  ...LOOKING,
  name: 'peaks',
  description: 'Give the highest level of the sound in each equal slice of a range.',
  renders: true,
  params: z
    .object({ ref, start: seconds, end: seconds, count: z.int().min(1).max(MOST_PEAKS) })
    .refine(({ start, end }) => end > start, { path: ['end'], message: 'a time after the start' }),
  run: readPeaks,
});

const origin = defineCall({
  ...LOOKING,
  name: 'origin',
  description: 'Say which edits made the clip at a time as it is, or what one edit added there.',
  params: z.object({ ref, time: seconds, record: z.string().optional() }),
  run: findOrigin,
});

export const TIMELINE_CALLS = { tracks, sourceFrame, peaks, origin };
