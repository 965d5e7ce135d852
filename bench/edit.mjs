// What a case asks for is `{ cuts, graded?, music?, keepsCodec? }`, with each cut as `[start, end)` in frames of the source.
// `music` is a file, which is ducked under the speech. The piece's loudness is then set too.

export const SATURATION = 1.2;
export const MUSIC_DB = -12;
export const LUFS = -16;

/** Cuts spread over the piece, at uneven steps so that they do not keep to keyframes. */
export function spreadCuts({ frames }, count) {
  const step = frames / count;
  const length = Math.max(1, Math.min(30, Math.floor(step / 5)));
  return Array.from({ length: count }, (_, index) => {
    const start = Math.floor(step * (index + 0.2 + ((index * 0.37) % 0.3)));
    return [start, start + length];
  });
}

export const tenCuts = (piece, rest) => ({ cuts: spreadCuts(piece, 10), ...rest });

/** What a change costs depends on where in a GOP it falls, so each is tried at several places. */
export const PLACES = [0, 1, 2, 3, 4];
export const FEW_PLACES = [0, 2, 4];

/** A short cut that falls between two of the ten. Each place is a fifth of a GOP further from its keyframe. */
export function extraCut({ frames }, place) {
  const start = Math.floor((frames / 10) * (2 * place + 0.83) + place * Math.min(12, frames / 300));
  return [start, start + Math.min(15, Math.ceil(frames / 100))];
}

export const withCut = (edit, cut) => ({ ...edit, cuts: [...edit.cuts, cut] });

/** What the cuts leave, as `[start, end)` in frames. */
export function keptOf({ frames }, { cuts }) {
  const sorted = cuts.toSorted(([a], [b]) => a - b);
  return [...sorted, [frames]].map(([start], index) => [sorted[index - 1]?.[1] ?? 0, start]);
}

/** An expression that is 1 for a frame outside the sorted cuts. It bisects, so many cuts cost no more than a few. */
export function outside(cuts) {
  if (cuts.length === 0) return '1';
  const middle = cuts.length >> 1;
  const [start, end] = cuts[middle];
  return `if(lt(n,${start}),${outside(cuts.slice(0, middle))},if(lt(n,${end}),0,${outside(cuts.slice(middle + 1))}))`;
}

/** The params of Cutlog's `cut`. */
export const cutParams = (cuts) => ({ ranges: cuts.map(([start, end]) => `${start}f..${end}f`), asOf: 'source' });

/** The whole of it as a batch for Cutlog. */
export function batchOf(source, { cuts, graded, music, keepsCodec }) {
  return [
    { type: 'import', source },
    { type: 'cut', ...cutParams(cuts) },
    graded && { type: 'grade', saturation: SATURATION },
    music && { type: 'mix', source: music, gainDb: MUSIC_DB, loop: true, duck: true },
    music && { type: 'loudness', lufs: LUFS },
    keepsCodec && { type: 'transcode', videoCodec: 'source' },
  ].filter(Boolean);
}
