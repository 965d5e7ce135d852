import type { Size } from '#core';
import type { Metadata, TrackLabel } from '../../types/metadata.js';
import { UNIT } from '../hevc/parameter-sets.js';
import { box, long } from './boxes.js';
import type { StoredTrack } from './read.js';
import { displayMatrix, type Rotation, storedSize } from './rotation.js';
import { counted, movieUserData, trackUserData } from './user-data.js';

/** A stretch of a file. */
export interface Content {
  path: string;
  position: number;
  size: number;
}

/** A track to write. */
export interface Mp4Track extends Omit<StoredTrack, 'positions'> {
  kind: keyof typeof KINDS;
  /** As it is shown. */
  size?: Size;
  rotation?: Rotation;
  /** The HEVC keyframes that open a GOP whose first frames refer to the one before. */
  openKeys?: number[];
  label?: TrackLabel;
  /** How long after the movie it starts, in its own units. */
  pause?: number;
  /** What a sample is made of, in order: bytes at hand, and stretches of files. */
  contentOf(sample: number): (Buffer | Content)[];
}

/** A file to write. The first track is the one that chapters and a timecode are of. */
export interface Movie {
  container: 'mp4' | 'mov' | 'm4a';
  tracks: readonly Mp4Track[];
  /** For its tags, cover and list of chapters. */
  metadata?: Metadata;
}

/** A run of one track's samples, and where it starts among the data. */
export interface Block {
  track: Mp4Track;
  first: number;
  count: number;
  position: number;
}

const VERSION_1 = 1 << 24;
const ONE = 1 << 16;
const UPRIGHT = displayMatrix();
const [ENABLED, IN_MOVIE] = [1, 2];
const FULL_VOLUME = 1 << 24;
const SECONDS_FROM_1904_TO_1970 = 2_082_844_800;
/** Some readers take the count before a name in a MOV as signed. */
const MOST_NAME_BYTES = 127;
const IN_THIS_FILE = box('dinf', box('dref', [0, 1], box('url ', [1])));

const NO_HEADER = box('nmhd', [0]);
const GENERIC = box('gmin', [0, 0x408000, 0x80008000, 0]);
const TIMECODE_STYLE = box('tcmi', [0, 0, 12 << 16, 0, 0xffff, 0xffffffff], counted('Helvetica'));
const QUICKTIME_TIMECODE_HEADER = box('gmhd', GENERIC, box('tmcd', TIMECODE_STYLE));
const REFERENCES: Partial<Record<Mp4Track['kind'], string>> = { chapters: 'chap', timecode: 'tmcd' };

const KINDS = {
  picture: { handler: 'vide', name: 'VideoHandler', header: box('vmhd', [1, 0, 0]), group: 0 },
  sound: { handler: 'soun', name: 'SoundHandler', header: box('smhd', [0, 0]), group: 1 },
  subtitles: { handler: 'sbtl', name: 'SubtitleHandler', header: NO_HEADER, group: 3 },
  chapters: { handler: 'text', name: 'ChapterHandler', header: box('gmhd', GENERIC, box('text', UPRIGHT)), group: 0 },
  timecode: { handler: 'tmcd', name: 'TimeCodeHandler', header: NO_HEADER, group: 0 },
};

const total = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

/** A table of counts and values, after its number of rows. */
function runLengths(values: readonly number[]): number[] {
  const rows: number[] = [];
  for (let first = 0, end = 1; first < values.length; end++) {
    if (values[end] === values[first]) continue;
    rows.push(end - first, values[first] ?? 0);
    first = end;
  }
  return [rows.length / 2].concat(rows);
}

/** Says how many packets a decoder of sound needs before the first that it plays. */
function preRoll({ kind, description, sizes }: Mp4Track): Buffer[] {
  const packets = { mp4a: 1, Opus: 4 }[description.toString('latin1', 12, 16)];
  if (kind !== 'sound' || !packets) return [];
  const distance = Buffer.from([0xff, 0x100 - packets]);
  return [box('sgpd', [VERSION_1], 'roll', [2, 1], distance), box('sbgp', [0], 'roll', [1, sizes.length, 1])];
}

/** Tells a player that seeks to the first frames of an open GOP to start one keyframe sooner. */
function openKeyGroup({ openKeys = [], sizes }: Mp4Track): Buffer[] {
  if (openKeys.length === 0) return [];
  const isOpen = new Set(openKeys);
  const groups = sizes.map((_, sample) => Number(isOpen.has(sample)));
  return [
    box('sgpd', [VERSION_1], 'sync', [1, 1], Buffer.from([UNIT.cra])),
    box('sbgp', [0], 'sync', runLengths(groups)),
  ];
}

function sampleTables(track: Mp4Track, blocks: readonly Block[], place: Placement): Buffer {
  const { description, durations, delays, keys, sizes, pcmBytes } = track;
  const counts = blocks.map(({ first, count }) => (pcmBytes ? total(durations.slice(first, first + count)) : count));
  const runs = counts.flatMap((count, block) => (count === counts[block - 1] ? [] : [block + 1, count, 1]));
  const starts = blocks.map(({ position }) => position + place.dataStart);
  const numbers = keys?.map((key) => key + 1);
  return box(
    'stbl',
    box('stsd', description),
    pcmBytes ? box('stts', [0, 1, total(durations), 1]) : box('stts', [0], runLengths(durations)),
    ...(numbers ? [box('stss', [0, numbers.length], numbers)] : []),
    ...(delays.some((delay) => delay !== 0) ? [box('ctts', [0], runLengths(delays))] : []),
    box('stsc', [0, runs.length / 3], runs),
    pcmBytes ? box('stsz', [0, pcmBytes, total(durations)]) : box('stsz', [0, 0, sizes.length], sizes),
    place.wide ? box('co64', [0, starts.length], starts.flatMap(long)) : box('stco', [0, starts.length], starts),
    ...preRoll(track),
    ...openKeyGroup(track),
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

/** Three letters in five bits each. */
function packedLanguage(language = ''): number {
  const letters = Buffer.from(/^[a-z]{3}\b/.exec(language)?.[0] ?? 'und');
  return letters.reduce((packed, letter) => (packed << 5) | (letter - 0x60), 0) << 16;
}

function mediaBox(track: Mp4Track, { container }: Movie, tables: Buffer): Buffer {
  const { kind, timeScale, label } = track;
  const { handler, header } = KINDS[kind];
  const [name, stored] = [label?.name || KINDS[kind].name, total(track.durations)];
  const language = packedLanguage(label?.language);
  const times = timed('mdhd', stored, (time, version) => [
    version,
    ...time(0),
    ...time(0),
    timeScale,
    ...time(stored),
    language,
  ]);
  if (container !== 'mov') {
    const role = box('hdlr', [0, 0], handler, [0, 0, 0], Buffer.from(`${name}\0`));
    return box('mdia', times, role, box('minf', header, IN_THIS_FILE, tables));
  }
  const component = (type: string, text: string) => box('hdlr', [0], type, [0, 0, 0], counted(text, MOST_NAME_BYTES));
  const own = kind === 'timecode' ? QUICKTIME_TIMECODE_HEADER : header;
  const information = box('minf', own, component('dhlrurl ', 'DataHandler'), IN_THIS_FILE, tables);
  return box('mdia', times, component(`mhlr${handler}`, name), information);
}

/** How long a track waits and then plays, on the movie's clock. */
function spanOf({ pause = 0, length, durations, timeScale }: Mp4Track, clock: number) {
  const onClock = (units: number) => Math.round((units * clock) / timeScale);
  const [waits, plays] = [onClock(pause), onClock(length ?? total(durations))];
  return { waits, plays, length: waits + plays };
}

function trackBox(track: Mp4Track, movie: Movie, clock: number, tables: Buffer): Buffer {
  const { kind, start, rotation, label = { isDefault: true } } = track;
  const size = storedSize(track.size ?? { width: 0, height: 0 }, rotation);
  const [id, { waits, plays, length }] = [movie.tracks.indexOf(track) + 1, spanOf(track, clock)];
  const presentation = [
    KINDS[kind].group,
    kind === 'sound' ? FULL_VOLUME : 0,
    ...displayMatrix(rotation, size),
    size.width * ONE,
    size.height * ONE,
  ];
  const flags = IN_MOVIE | (label.isDefault ? ENABLED : 0);
  const edits = timed('elst', length, (time, version) => {
    const wait = waits > 0 ? [...time(waits), ...time(0).fill(-1), ONE] : [];
    return [version, waits > 0 ? 2 : 1, ...wait, ...time(plays), ...time(start), ONE];
  });
  const references = (id === 1 ? movie.tracks : []).flatMap((other, index) => {
    const type = REFERENCES[other.kind];
    return type ? [box(type, [index + 1])] : [];
  });
  return box(
    'trak',
    timed('tkhd', length, (time, version) => [
      version | flags,
      ...time(0),
      ...time(0),
      id,
      0,
      ...time(length),
      0,
      0,
      ...presentation,
    ]),
    box('edts', edits),
    ...(references.length > 0 ? [box('tref', ...references)] : []),
    mediaBox(track, movie, tables),
    ...trackUserData(label),
  );
}

export interface Placement {
  /** Where in the file the samples start. */
  dataStart: number;
  /** Whether a position may need more than 32 bits. */
  wide: boolean;
}

/** The `moov` box. Its clock is that of the first track, whose length is then exact. */
export function movieBox(movie: Movie, blocks: readonly Block[], place: Placement): Buffer {
  const { tracks, metadata } = movie;
  const clock = tracks[0]?.timeScale ?? 1;
  const longest = Math.max(...tracks.map((track) => spanOf(track, clock).length));
  const made = Math.floor(Date.parse(metadata?.tags.creation_time ?? '') / 1000) + SECONDS_FROM_1904_TO_1970;
  const date = made > 0 && made < 2 ** 32 ? made : 0;
  const rest = [ONE, FULL_VOLUME, 0, 0, ...UPRIGHT, 0, 0, 0, 0, 0, 0, tracks.length + 1];
  return box(
    'moov',
    timed('mvhd', longest, (time, version) => [
      version,
      ...time(date),
      ...time(date),
      clock,
      ...time(longest),
      ...rest,
    ]),
    ...tracks.map((track) => {
      const own = blocks.filter((block) => block.track === track);
      return trackBox(track, movie, clock, sampleTables(track, own, place));
    }),
    ...(metadata ? movieUserData(metadata) : []),
  );
}
