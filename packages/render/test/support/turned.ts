import { readFileSync, writeFileSync } from 'node:fs';
import { markedVideo } from '../../../../fixtures/index.mjs';

/** How a phone stores frames, and the four numbers of the matrix that has them shown upright. */
const WAYS = {
  90: { filter: 'transpose=cclock', matrix: [0, 1, -1, 0] },
  180: { filter: 'hflip,vflip', matrix: [-1, 0, 0, -1] },
  270: { filter: 'transpose=clock', matrix: [0, -1, 1, 0] },
  mirrored: { filter: 'transpose=cclock_flip', matrix: [0, 1, 1, 0] },
};
const PLACES_IN_HEADER = [44, 48, 56, 60];

/** A marked clip that is stored turned, and shown upright. */
export async function turnedVideo(way, { filter = 'null', ...options } = {}) {
  const path = await markedVideo({ ...options, filter: `${filter},${WAYS[way].filter}` });
  const bytes = readFileSync(path);
  const header = bytes.indexOf('tkhd', bytes.lastIndexOf('moov'));
  for (const [n, value] of WAYS[way].matrix.entries()) bytes.writeInt32BE(value << 16, header + PLACES_IN_HEADER[n]);
  writeFileSync(path, bytes);
  return path;
}
