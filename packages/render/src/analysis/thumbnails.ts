/** Frames are judged at this size, in RGB, where noise has averaged out. */
export const THUMBNAIL = { width: 64, height: 36 };
export const THUMBNAIL_BYTES = THUMBNAIL.width * THUMBNAIL.height * 3;

/** In levels of 255. */
export interface FrameMeasure {
  mean: number;
  brightest: number;
  /** The mean and the greatest difference from the frame before. */
  change: number;
  greatestChange: number;
}

/** What is kept of a chunk. Its outer frames, in base64, let a seam be measured beside any neighbour. */
export interface ChunkMeasures {
  frames: FrameMeasure[];
  first: string;
  last: string;
}

function measure(frame: Uint8Array, before: Uint8Array): FrameMeasure {
  let [sum, brightest, changes, greatestChange] = [0, 0, 0, 0];
  for (let index = 0; index < frame.length; index++) {
    const level = frame[index] ?? 0;
    const difference = Math.abs(level - (before[index] ?? 0));
    sum += level;
    changes += difference;
    brightest = Math.max(brightest, level);
    greatestChange = Math.max(greatestChange, difference);
  }
  const averaged = (total: number) => Math.round((total / frame.length) * 100) / 100;
  return { mean: averaged(sum), brightest, change: averaged(changes), greatestChange };
}

/** Measures thumbnails that lie end to end. */
export function measureThumbnails(bytes: Buffer): ChunkMeasures {
  const count = Math.floor(bytes.length / THUMBNAIL_BYTES);
  const at = (index: number) => bytes.subarray(index * THUMBNAIL_BYTES, (index + 1) * THUMBNAIL_BYTES);
  return {
    frames: Array.from({ length: count }, (_, index) => measure(at(index), at(Math.max(0, index - 1)))),
    first: at(0).toString('base64'),
    last: at(count - 1).toString('base64'),
  };
}

/** The measures of the whole piece, just as if it were one chunk. */
export function joinMeasures(chunks: readonly ChunkMeasures[]): FrameMeasure[] {
  return chunks.flatMap(({ frames, first }, index) => {
    const before = chunks[index - 1]?.last ?? first;
    return frames.with(0, measure(Buffer.from(first, 'base64'), Buffer.from(before, 'base64')));
  });
}
