import type { Size } from '#core';
import { box, long } from './boxes.js';
import type { StoredTrack } from './read.js';

/** A stretch of a file. */
export interface Content {
  path: string;
  position: number;
  size: number;
}

/** A track to write. */
export interface Track extends Omit<StoredTrack, 'positions'> {
  kind: keyof typeof KINDS;
  size?: Size;
  /** What a sample is made of, in order: bytes at hand, and stretches of files. */
  contentOf(sample: number): (Buffer | Content)[];
}

/** A run of one track's samples, and where it starts among the data. */
export interface Block {
  track: Track;
  first: number;
  count: number;
  position: number;
}

const VERSION_1 = 1 << 24;
const ONE = 1 << 16;
const UPRIGHT = [ONE, 0, 0, 0, ONE, 0, 0, 0, 1 << 30];
const NO_DATES = [0, 0, 0, 0];
const ENABLED = 3;
const FULL_VOLUME = 1 << 24;
const UNKNOWN_LANGUAGE = 0x55c4 << 16;
const IN_THIS_FILE = box('dinf', box('dref', [0, 1], box('url ', [1])));

const KINDS = {
  picture: { handler: 'vide', name: 'VideoHandler', header: box('vmhd', [1, 0, 0]), group: 0 },
  sound: { handler: 'soun', name: 'SoundHandler', header: box('smhd', [0, 0]), group: 1 },
  captions: { handler: 'sbtl', name: 'SubtitleHandler', header: box('nmhd', [0]), group: 3 },
};

const total = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

function runLengths(type: string, values: readonly number[]): Buffer {
  const rows: number[] = [];
  for (let first = 0, end = 1; first < values.length; end++) {
    if (values[end] === values[first]) continue;
    rows.push(end - first, values[first] ?? 0);
    first = end;
  }
  return box(type, [0, rows.length / 2], rows);
}

/** Says how many packets a decoder of sound needs before the first that it plays. */
function preRoll({ kind, description, sizes }: Track): Buffer[] {
  const packets = { mp4a: 1, Opus: 4 }[description.toString('latin1', 12, 16)];
  if (kind !== 'sound' || !packets) return [];
  const distance = Buffer.from([0xff, 0x100 - packets]);
  return [box('sgpd', [VERSION_1], 'roll', [2, 1], distance), box('sbgp', [0], 'roll', [1, sizes.length, 1])];
}

function sampleTables(track: Track, blocks: readonly Block[], place: Placement): Buffer {
  const { description, durations, delays, keys, sizes } = track;
  const runs = blocks.flatMap(({ count }, block) => (count === blocks[block - 1]?.count ? [] : [block + 1, count, 1]));
  const starts = blocks.map(({ position }) => position + place.dataStart);
  const numbers = keys?.map((key) => key + 1);
  return box(
    'stbl',
    box('stsd', description),
    runLengths('stts', durations),
    ...(numbers ? [box('stss', [0, numbers.length], numbers)] : []),
    ...(delays.some((delay) => delay !== 0) ? [runLengths('ctts', delays)] : []),
    box('stsc', [0, runs.length / 3], runs),
    box('stsz', [0, 0, sizes.length], sizes),
    place.wide ? box('co64', [0, starts.length], starts.flatMap(long)) : box('stco', [0, starts.length], starts),
    ...preRoll(track),
  );
}

/** A box of times: with 32 bits for each where that is enough, as not every reader takes 64. */
function timed(
  type: string,
  length: number,
  content: (time: (value: number) => number[], version: number) => number[],
) {
  const wide = length >= 2 ** 31;
  return box(type, content(wide ? long : (value) => [value], wide ? VERSION_1 : 0));
}

const dates = (version: number) => (version ? NO_DATES : NO_DATES.slice(2));

function trackBox(track: Track, id: number, length: number, tables: Buffer): Buffer {
  const { kind, timeScale, start, size = { width: 0, height: 0 } } = track;
  const { handler, name, header, group } = KINDS[kind];
  const stored = total(track.durations);
  const look = [group, kind === 'sound' ? FULL_VOLUME : 0, ...UPRIGHT, size.width * ONE, size.height * ONE];
  const edit = timed('elst', length, (time, version) => [version, 1, ...time(length), ...time(start), ONE]);
  return box(
    'trak',
    timed('tkhd', length, (time, version) => [
      version | ENABLED,
      ...dates(version),
      id,
      0,
      ...time(length),
      0,
      0,
      ...look,
    ]),
    box('edts', edit),
    box(
      'mdia',
      timed('mdhd', stored, (time, version) => [
        version,
        ...dates(version),
        timeScale,
        ...time(stored),
        UNKNOWN_LANGUAGE,
      ]),
      box('hdlr', [0, 0], handler, [0, 0, 0], `${name}\0`),
      box('minf', header, IN_THIS_FILE, tables),
    ),
  );
}

export interface Placement {
  /** Where in the file the samples start. */
  dataStart: number;
  /** Whether a position may need more than 32 bits. */
  wide: boolean;
}

/** The `moov` box. Its clock is that of the first track, whose length is then exact. */
export function movieBox(tracks: readonly Track[], blocks: readonly Block[], place: Placement): Buffer {
  const clock = tracks[0]?.timeScale ?? 1;
  const lengthOf = ({ length, durations, timeScale }: Track) =>
    Math.round(((length ?? total(durations)) * clock) / timeScale);
  const longest = Math.max(...tracks.map(lengthOf));
  const rest = [ONE, FULL_VOLUME, 0, 0, ...UPRIGHT, 0, 0, 0, 0, 0, 0, tracks.length + 1];
  return box(
    'moov',
    timed('mvhd', longest, (time, version) => [version, ...dates(version), clock, ...time(longest), ...rest]),
    ...tracks.map((track, index) => {
      const own = blocks.filter((block) => block.track === track);
      return trackBox(track, index + 1, lengthOf(track), sampleTables(track, own, place));
    }),
  );
}
