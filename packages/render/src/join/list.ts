import { Ratio, type Ticks } from '#core';

export interface Part {
  path: string;
  frames: Ticks;
}

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A script for ffmpeg's concat demuxer. Durations are differences of rounded totals, so rounding never adds up. */
export function concatList(parts: readonly Part[], rate: Ratio): string {
  const microseconds = (frames: Ticks) => Ratio.round(Ratio.div([frames * 1e6, 1], rate));
  let done = 0;
  const entries = parts.map(({ path, frames }) => {
    const duration = microseconds(done + frames) - microseconds(done);
    done += frames;
    // Without a small probe, ffmpeg decodes several frames of each part to learn what its header says.
    return `file ${quoted(`file:${path}`)}\noption probesize 32\nduration ${duration}us\n`;
  });
  return `ffconcat version 1.0\n${entries.join('')}`;
}
