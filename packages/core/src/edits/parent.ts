import { CutlogError } from '../errors.js';
import { AsOf } from '../mapping/as-of.js';
import { Ruler, type TimeRange } from '../mapping/ruler.js';
import type { Time } from '../time/parse.js';
import { type Facts, factsOf } from '../timeline/facts.js';
import type { Box, Kind, Media, Size, Ticks } from '../timeline/media.js';
import type { Range } from '../timeline/ops.js';
import { complement } from '../timeline/ranges.js';
import { Reel } from '../timeline/reel.js';
import type { Timeline } from '../timeline/timeline.js';

/** What an edit may learn from outside. The rules hold no I/O, so whoever resolves an edit brings it. */
export interface Surroundings {
  /** What a ref shows. `source` is the import of the branch that is being edited. */
  timelineAt(ref: string): Timeline;
  /** The hash under which one of the request's files is stored. */
  hashOf(path: string): string;
  probe(path: string, options: { audioTrack?: number }): Promise<{ media: Media; warnings: string[] }>;
  text(path: string): Promise<string>;
}

export interface RangeParams extends TimeRange {
  asOf?: string;
}

/** What an edit acts on. It reads the caller's times and pixels, and refuses those that do not fit. */
export class Parent {
  readonly #type: string;
  readonly #shown: () => Timeline;
  readonly #surroundings: Surroundings;
  readonly #mappings = new Map<string | undefined, { ruler: Ruler; map: AsOf }>();
  /** Adds to the record's warnings. */
  readonly warn: (message: string) => void;

  constructor(type: string, shown: () => Timeline, surroundings: Surroundings, warn: (message: string) => void) {
    this.#type = type;
    this.#shown = shown;
    this.#surroundings = surroundings;
    this.warn = warn;
  }

  get kind(): Kind {
    return this.#shown().kind;
  }

  get facts(): Facts {
    return factsOf(this.#shown());
  }

  /** In ticks: frames, or samples where there is no picture. */
  get length(): Ticks {
    return Reel.of(this.#shown().clips).length;
  }

  /** The displayed frame. */
  get size(): Size {
    const { canvas } = this.#shown();
    if (canvas) return canvas;
    throw new CutlogError('UNSUPPORTED', `${this.#type} needs a picture, and this is audio`, {
      hint: 'Use it on a video or a still',
    });
  }

  /** The colour of a new border that was given none, as `#rrggbbaa`. */
  get background(): string {
    const { kind, origin } = this.#shown();
    if (kind === 'video') return '#000000ff';
    return origin.hasAlpha ? '#00000000' : '#ffffffff';
  }

  /** A length in ticks. */
  duration(time: Time, field: string): Ticks {
    return this.#mapping().ruler.duration(time, `${this.#type}.${field}`);
  }

  /** The ticks that a ranged edit names, or undefined if it names none and so means everything. */
  range({ start, end, asOf }: RangeParams, field = ''): Range | undefined {
    if (start === undefined && end === undefined) return undefined;
    const name = this.#nameOf(field);
    const { ruler, map } = this.#mapping(asOf);
    const read = ruler.range({ start, end }, name);
    if (read.start === read.end) throw ruler.outOfRange(name, `at least one ${this.#tickName} long`, { start, end });
    const range = map.range(
      { start: start === undefined ? start : read.start, end: end === undefined ? end : read.end },
      name,
    );
    if (range.start === range.end) this.warn(`${name} names only material that has been removed`);
    return range;
  }

  /** What is left of the timeline without the range. */
  outside(kept: RangeParams): Range[] {
    const range = this.range(kept);
    return range ? complement([range], this.length) : [];
  }

  /** Whatever still plays of the ranges, piece by piece. A range shorter than a tick is skipped with a warning. */
  pieces({ ranges, asOf }: { ranges: readonly TimeRange[]; asOf?: string }): Range[] {
    const { ruler, map } = this.#mapping(asOf);
    const read = ranges.map((range, index) => ruler.range(range, this.#nameOf(`ranges[${index}]`)));
    const empty = read.flatMap(({ start, end }, index) => (start === end ? [`ranges[${index}]`] : []));
    const tooShort = `shorter than one ${this.#tickName}`;
    if (empty.length === read.length) {
      throw ruler.outOfRange(this.#nameOf('ranges'), `a list with a range that is not ${tooShort}`, ranges);
    }
    for (const field of empty) this.warn(`${this.#nameOf(field)} is ${tooShort} and was skipped`);
    return read.flatMap((range) => (range.start === range.end ? [] : map.pieces(range)));
  }

  /** The box, if it lies inside the frame. */
  box({ x, y, width, height }: Box): Box {
    const frame = this.size;
    if (x >= 0 && y >= 0 && x + width <= frame.width && y + height <= frame.height) return { x, y, width, height };
    const [expected, received] = [`${frame.width}x${frame.height}`, `${width}x${height} at x ${x}, y ${y}`];
    throw new CutlogError('OUT_OF_RANGE', `${this.#type} must lie inside the ${expected} frame, received ${received}`, {
      hint: 'Pixels are in the frame as edited so far; `facts` gives its size',
      details: { field: this.#type, ...frame },
    });
  }

  /** The nearest size that a frame can have: whole pixels, and even for video, whose colour is stored in pairs. */
  frameSize({ width, height }: Size): Size {
    const unit = this.kind === 'video' ? 2 : 1;
    const nearest = (side: number) => Math.max(1, Math.ceil(side / unit - 0.5)) * unit;
    return { width: nearest(width), height: nearest(height) };
  }

  /** What one of the request's files is, as media. */
  async media(path: string, options: { audioTrack?: number } = {}): Promise<Media> {
    const { media, warnings } = await this.#surroundings.probe(path, options);
    for (const warning of warnings) this.warn(warning);
    return media;
  }

  /** The content of one of the request's files, in whatever encoding it was saved. */
  text(path: string): Promise<string> {
    return this.#surroundings.text(path);
  }

  /** The hash by which a step's filter reads one of the request's files. */
  hashOf(path: string): string {
    return this.#surroundings.hashOf(path);
  }

  get #tickName(): string {
    return this.kind === 'audio' ? 'sample' : 'frame';
  }

  #nameOf(field: string): string {
    return field ? `${this.#type}.${field}` : this.#type;
  }

  #mapping(asOf?: string) {
    const known = this.#mappings.get(asOf);
    if (known) return known;
    const now = this.#shown();
    const then = asOf === undefined ? now : this.#surroundings.timelineAt(asOf);
    const mapping = { ruler: new Ruler(then, this.warn), map: new AsOf(then, now) };
    this.#mappings.set(asOf, mapping);
    return mapping;
  }
}
