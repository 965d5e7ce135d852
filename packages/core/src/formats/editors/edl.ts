import { append } from '../../mapping/material.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import { formatTimecode } from '../../time/timecode.js';
import { lossWarnings } from '../otio/write.js';
import {
  between,
  endOf,
  identityOf,
  originOf,
  positionAt,
  roundingLosses,
  type Sequence,
  type SequenceItem,
  type SequenceSource,
  type SequenceTrack,
  secondsAt,
} from './sequence.js';

/** An item from the start of its transition until the start of the next. */
interface EdlEvent {
  channels: 'V' | 'AA' | 'AA/V' | 3 | 4;
  start: Ticks;
  end: Ticks;
  item: SequenceItem;
  /** What it dissolves from. */
  outgoing?: SequenceItem;
}

/** Channels 1 and 2 are the first track's pair. */
const SOUND_CHANNELS = ['AA', 3, 4] as const;
const MOST_EVENTS = 999;
const MOST_TITLE_CHARACTERS = 70;
const REEL_CHARACTERS = 8;

const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');
const digits = (value: number) => String(value).padStart(3, '0');
const modeLine = (dropFrame: boolean) => `FCM: ${dropFrame ? 'DROP' : 'NON-DROP'} FRAME`;

/** The one picture track that an EDL has: each cutaway takes the place of what it covers. */
function flattened({ video: [main, ...upper], clock }: Sequence, losses: string[]): SequenceItem[] {
  let items = main?.items ?? [];
  for (const cover of upper.flatMap((track) => track.items)) {
    if (!cover.source) continue;
    if (cover.isOverlay) {
      losses.push(`a second picture at once, so ${cover.source.media.name} is left out`);
      continue;
    }
    const [start, end] = [cover.start, endOf(cover)];
    const before = items.filter((item) => item.start < start);
    const after = items.filter((item) => endOf(item) > end);
    items = [
      ...before.map((item) => (endOf(item) > start ? between(item, item.start, start, clock) : item)),
      cover,
      ...after.map((item) => (item.start < end ? between(item, end, endOf(item), clock) : item)),
    ];
  }
  return items.map((item, index) => {
    const [{ opening }, last] = [item, items[index - 1]];
    if (!opening) return item;
    if (last?.closing === opening && opening.before <= last.length && opening.after <= item.length) return item;
    if (last?.closing === opening) losses.push('a transition that a cutaway partly covers, which will be a cut');
    return { ...item, opening: undefined };
  });
}

function eventsOf(items: readonly SequenceItem[], channels: EdlEvent['channels'], length: Ticks): EdlEvent[] {
  return items.flatMap((item, index) => {
    const start = item.start - (item.opening?.before ?? 0);
    const end = endOf(item) - (items[index + 1]?.opening?.before ?? 0);
    // A gap needs no event, unless it is faded to or the list would end early without it.
    const isNeeded = item.source || item.opening || (channels === 'V' && end === length);
    return isNeeded && end > start ? [{ channels, start, end, item, outgoing: item.opening && items[index - 1] }] : [];
  });
}

/** All events by time. A picture and its own sound share one. */
function listOf(picture: SequenceItem[], audio: readonly SequenceTrack[], length: Ticks): EdlEvent[] {
  const keyOf = ({ start, end, item, outgoing }: EdlEvent) =>
    [start, end, identityOf(item), outgoing && identityOf(outgoing)].join('|');
  const pictures = new Map(eventsOf(picture, 'V', length).map((event) => [keyOf(event), event]));
  const sounds = SOUND_CHANNELS.flatMap((channels, index) => eventsOf(audio[index]?.items ?? [], channels, length));
  const apart = sounds.filter((event) => {
    const shared = event.channels === 'AA' && pictures.get(keyOf(event));
    if (shared) shared.channels = 'AA/V';
    return !shared;
  });
  return [...pictures.values(), ...apart].sort((a, b) => a.start - b.start);
}

/** A name of capitals and digits for each file, no two alike, and none that means black, bars or "auxiliary". */
function reelsOf(sources: readonly SequenceSource[]): Map<SequenceSource | null, string> {
  const taken = new Set(['', 'BL', 'BLK', 'BLACK', 'BARS', 'AX']);
  const reels = new Map<SequenceSource | null, string>([[null, 'BL']]);
  for (const source of sources) {
    const stem = source.media.name.toUpperCase().replace(/\.[^.]*$|[^A-Z\d]/g, '');
    let reel = stem.slice(0, REEL_CHARACTERS);
    for (let count = 2; taken.has(reel); count++) {
      reel = (stem || 'REEL').slice(0, REEL_CHARACTERS - String(count).length) + count;
    }
    taken.add(reel);
    reels.set(source, reel);
  }
  return reels;
}

class EdlWriter {
  readonly lines: string[];
  readonly #reels: ReturnType<typeof reelsOf>;
  #dropFrame: boolean;

  constructor(
    private readonly sequence: Sequence,
    private readonly losses: string[],
  ) {
    const title = [...oneLine(sequence.name)].slice(0, MOST_TITLE_CHARACTERS).join('');
    this.#reels = reelsOf(sequence.sources);
    this.#dropFrame = sequence.clock.dropFrame;
    this.lines = [`TITLE: ${title}`, modeLine(this.#dropFrame)];
  }

  event(number: number, { channels, start, end, item, outgoing }: EdlEvent): void {
    const head = (played: SequenceItem, edit: string) =>
      `${digits(number)}  ${this.#reel(played)} ${(typeof channels === 'number' ? 'NONE' : channels).padEnd(5)} ${edit}`;
    const frames = (item.opening?.before ?? 0) + (item.opening?.after ?? 0);
    this.lines.push('');
    if (outgoing) this.#edit(head(outgoing, 'C       '), outgoing, start, start);
    this.#edit(head(item, outgoing ? `D    ${digits(frames)}` : 'C       '), item, start, end);
    if (typeof channels === 'number') this.lines.push(`AUD  ${channels}`);
    if (outgoing) this.#motion(outgoing, start);
    this.#motion(item, start);
    this.#name('FROM', outgoing ?? item);
    if (outgoing) this.#name('TO', item);
  }

  marker({ at, name, color, status }: Sequence['markers'][number]): void {
    // An imported marker may have a colour that an EDL lacks.
    this.lines.push(`* LOC: ${this.#record(at)} ${(status ? color : 'GREEN').padEnd(7)} ${oneLine(name)}`);
  }

  #reel({ source }: SequenceItem): string {
    return (this.#reels.get(source) as string).padEnd(REEL_CHARACTERS);
  }

  #record(frame: Ticks): string {
    return formatTimecode({ frame, ...this.sequence.clock });
  }

  /** A video is labelled with its own timecode, and all else with the list's. */
  #clockOf({ source }: SequenceItem): Sequence['clock'] {
    return source?.media.kind === 'video' ? source.clock : this.sequence.clock;
  }

  #sourceFrame(item: SequenceItem, frame: Ticks): Ticks {
    const position = positionAt(item, frame, this.sequence.clock);
    const seconds = item.source ? Ratio.add(originOf(item.source), position) : Ratio.ZERO;
    const frames = Ratio.mul(seconds, this.#clockOf(item).rate);
    return Math.max(0, item.source?.media.kind === 'video' ? Ratio.floor(frames) : Ratio.round(frames));
  }

  /** The frames of the source that pass in one frame of the list. */
  #step(item: SequenceItem): Ratio {
    return Ratio.mul(item.speed, Ratio.div(this.#clockOf(item).rate, this.sequence.clock.rate));
  }

  #edit(head: string, item: SequenceItem, start: Ticks, end: Ticks): void {
    const clock = this.#clockOf(item);
    if (clock.dropFrame !== this.#dropFrame) this.lines.push(modeLine(clock.dropFrame));
    this.#dropFrame = clock.dropFrame;
    const span = Math.abs(Ratio.round(Ratio.mul(this.#step(item), [end - start, 1])));
    const used = end > start ? Math.max(1, span) : 0;
    const entry = this.#sourceFrame(item, start);
    const labels = [entry, entry + used].map((frame) => formatTimecode({ frame, ...clock }));
    this.lines.push([head, ...labels, this.#record(start), this.#record(end)].join(' '));
  }

  /** An `M2` line gives a speed as frames a second, and the first frame to play. */
  #motion(item: SequenceItem, start: Ticks): void {
    if (!item.source || Ratio.equal(item.speed, Ratio.ONE)) return;
    const clock = this.#clockOf(item);
    const tenths = Ratio.mul(Ratio.mul(item.speed, clock.rate), [10, 1]);
    const seconds = Ratio.toNumber(secondsAt(item.length, this.sequence.clock));
    const drift = (Math.abs(Ratio.round(tenths) - Ratio.toNumber(tenths)) / 10) * seconds;
    if (drift >= 0.5) this.losses.push(`the exact speed of ${item.source.media.name}, which is rounded`);
    const size = Math.abs(Ratio.round(tenths) / 10).toFixed(1);
    const speed = `${tenths[0] < 0 ? '-' : ''}${size.padStart(5, '0')}`.padStart(11);
    const entry = formatTimecode({ frame: this.#sourceFrame(item, start), ...clock });
    this.lines.push(`M2   ${this.#reel(item)} ${speed}${' '.repeat(16)}${entry}`);
  }

  #name(side: 'FROM' | 'TO', { source }: SequenceItem): void {
    if (!source) return;
    const [name, path] = [oneLine(source.media.name), oneLine(source.path)];
    if (path !== source.path) this.losses.push(`the control characters in the path of ${name}`);
    this.lines.push(`* ${side} CLIP NAME: ${name}`, `* ${side} FILE: ${path}`);
  }
}

function rateLosses({ sources, clock }: Sequence): string[] {
  return sources.flatMap(({ media, clock: own }) =>
    media.kind === 'video' && !Ratio.equal(own.rate, clock.rate)
      ? [`a second frame rate: ${media.name} is labelled at its own`]
      : [],
  );
}

/** The cut as a CMX 3600 edit decision list. */
export function writeEdl(sequence: Sequence): { text: string; warnings: string[] } {
  const { audio, clock, length, markers } = sequence;
  const losses = [...rateLosses(sequence), ...roundingLosses(audio.slice(0, SOUND_CHANNELS.length), clock)];
  for (const { name, items } of audio.slice(SOUND_CHANNELS.length)) {
    const held = items.find(({ source }) => source)?.source?.media.name;
    losses.push(`more than four sound channels, so ${name} (${held}) is left out`);
  }
  const events = listOf(flattened(sequence, losses), audio, length);
  if (events.length > MOST_EVENTS) losses.push(`more than ${MOST_EVENTS} events: some programs refuse longer numbers`);
  const marked = new Map<number, Sequence['markers']>();
  for (const marker of markers) {
    const index = events.findLastIndex(({ start }) => start <= marker.at);
    append(marked, Math.max(0, index), marker);
  }
  const writer = new EdlWriter(sequence, losses);
  for (const [index, event] of events.entries()) {
    writer.event(index + 1, event);
    for (const marker of marked.get(index) ?? []) writer.marker(marker);
  }
  // An overlay is left out whole, so what it would lose besides is beside the point.
  const others = sequence.losses.filter((loss) => !loss.endsWith('which will fill the frame'));
  return { text: `${writer.lines.join('\r\n')}\r\n`, warnings: lossWarnings('An EDL', [...losses, ...others]) };
}
