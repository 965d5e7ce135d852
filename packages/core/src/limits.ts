import { CutlogError } from './errors.js';

/** Far above real use, and low enough that a slip cannot tie up the machine. */
export const LIMITS = {
  videoSide: { most: 16_384, unit: 'pixels on a side of a video' },
  videoPixels: { most: 8192 * 8192, unit: 'pixels in a video frame' },
  stillSide: { most: 65_500, unit: 'pixels on a side of a still' },
  stillPixels: { most: 500_000_000, unit: 'pixels in a still' },
  duration: { most: 48 * 3600, unit: 'seconds' },
  batch: { most: 20_000, unit: 'edits in a batch' },
  items: { most: 100_000, unit: 'items in a list' },
  words: { most: 1_000_000, unit: 'words in a transcript' },
  clips: { most: 250_000, unit: 'clips in a timeline' },
  text: { most: 100_000, unit: 'characters in a text' },
  textFile: { most: 64 * 1024 * 1024, unit: 'bytes in a text file' },
} as const;

export function checkLimit(limit: keyof typeof LIMITS, value: number, what: string): void {
  const { most, unit } = LIMITS[limit];
  if (value <= most) return;
  throw new CutlogError('LIMIT_EXCEEDED', `${what} must have at most ${most} ${unit}, received ${Math.ceil(value)}`, {
    hint: 'Split the job into smaller ones',
    details: { limit, most, value },
  });
}
