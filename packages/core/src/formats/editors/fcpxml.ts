import { append } from '../../mapping/material.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import type { Size } from '../../timeline/media.js';
import { lossWarnings } from '../otio/write.js';
import {
  between,
  durationOf,
  identityOf,
  isRetimed,
  originOf,
  paceOf,
  reachOf,
  retimedAt,
  type Sequence,
  type SequenceItem,
  type SequenceSource,
  secondsAt,
} from './sequence.js';
import { element, type XmlElement, type XmlFile } from './xml.js';

/** An item, and which of its file's picture and sound it plays. */
type Story = SequenceItem & { plays: 'all' | 'video' | 'audio' };

const SOUND_ONLY_SIZE = { width: 1920, height: 1080 };
const CROSS_DISSOLVE = { id: 'dissolve', name: 'Cross Dissolve', uid: 'FxPlug:4731E73A-8DAC-4113-9A30-AE85B1761265' };
const CROSSFADE = { id: 'crossfade', name: 'Audio Crossfade', uid: 'FFAudioTransition' };
/** A time's denominator has 32 bits. One that needs more is rounded to this, which the usual rates divide. */
const FINEST = 35_280_000;

function time(seconds: Ratio): string {
  const [above, below] = seconds[1] < 2 ** 31 ? seconds : [Ratio.round(Ratio.mul(seconds, [FINEST, 1])), FINEST];
  return below === 1 ? `${above}s` : `${above}/${below}s`;
}

const timecodeFormat = ({ dropFrame }: Sequence['clock']) => (dropFrame ? 'DF' : 'NDF');

function formatOf(id: string, { width, height }: Size, clock?: Sequence['clock']): XmlElement {
  const pace = clock ? { frameDuration: time(secondsAt(1, clock)) } : { name: 'FFVideoFormatRateUndefined' };
  return element('format', { id, ...pace, width, height });
}

function resourcesOf(source: SequenceSource, id: string): XmlElement[] {
  const { name, kind, size, sound } = source.media;
  const asset = {
    id,
    name,
    start: time(originOf(source)),
    duration: kind === 'image' ? '0s' : time(durationOf(source)),
    ...(size && { hasVideo: 1, format: `${id}-format`, videoSources: 1 }),
    ...(sound && { hasAudio: 1, audioSources: 1, audioChannels: sound.channels, audioRate: sound.sampleRate }),
  };
  return [
    ...(size ? [formatOf(`${id}-format`, size, kind === 'video' ? source.clock : undefined)] : []),
    element('asset', asset, [element('media-rep', { kind: 'original-media', src: source.url })]),
  ];
}

/** Final Cut centres a transition on its cut. Both sides play all through it, so the cut can move there. */
function centred<Item extends SequenceItem>(item: Item, clock: Sequence['clock']): Item {
  const [opening, closing] = [item.opening, item.closing].map((join) => {
    const before = join ? Math.floor((join.before + join.after) / 2) : 0;
    return join && { ...join, before, after: join.before + join.after - before };
  });
  const [first, last] = reachOf(item);
  const moved = between(item, first + (opening?.before ?? 0), last - (closing?.after ?? 0), clock);
  return { ...item, ...moved, opening, closing };
}

/** The main picture with its own sound is the spine. All else is connected to that, in lanes above and below. */
function storiesOf({ video, audio, clock }: Sequence): { spine: Story[]; connected: [Story, lane: number][] } {
  const sounds = new Map(audio[0]?.items.map((item) => [item.start, item]));
  const spine = ((video[0] ?? audio[0])?.items ?? []).map((item): Story => {
    const sound = sounds.get(item.start);
    const isOwn = sound && (item.source ? identityOf(sound) === identityOf(item) : sound.length === item.length);
    if (!isOwn) return { ...item, plays: 'video' };
    sounds.delete(item.start);
    if (item.source && video[0]) return { ...item, plays: 'all' };
    return { ...sound, opening: item.opening ?? sound.opening, closing: item.closing ?? sound.closing, plays: 'audio' };
  });
  const inLane = (items: readonly SequenceItem[], plays: Story['plays'], lane: number) =>
    items.filter(({ source }) => source).map((item): [Story, number] => [{ ...item, plays }, lane]);
  const connected = [
    ...video.slice(1).flatMap(({ items }, index) => inLane(items, 'video', index + 1)),
    ...audio.flatMap(({ items }, index) => inLane(index === 0 ? [...sounds.values()] : items, 'audio', -1 - index)),
  ];
  return { spine: spine.map((story) => centred(story, clock)), connected };
}

class FcpxmlWriter {
  readonly ids: Map<SequenceSource, string>;
  readonly #clock: Sequence['clock'];

  constructor({ sources, clock }: Sequence) {
    this.ids = new Map(sources.map((source, index) => [source, `r${index + 1}`]));
    this.#clock = clock;
  }

  frames(count: Ticks): string {
    return time(secondsAt(count, this.#clock));
  }

  /** A frame of the sequence on an item's own clock, by which all that it holds is placed. */
  local(item: SequenceItem, frame: Ticks): string {
    return time(Ratio.add(this.#startOf(item), secondsAt(frame - item.start, this.#clock)));
  }

  /** An item's clock is that of its whole file after the change of speed. */
  #startOf(item: SequenceItem): Ratio {
    const { source, speed, opening } = item;
    if (!source) return Ratio.ZERO;
    if (speed[0] === 0) return Ratio.add(originOf(source), secondsAt(opening?.before ?? 0, this.#clock));
    return Ratio.add(originOf(source), retimedAt(item, source, item.start, this.#clock));
  }

  transition({ start, opening }: SequenceItem): XmlElement | undefined {
    if (!opening) return undefined;
    const [offset, duration] = [this.frames(start - opening.before), this.frames(opening.before + opening.after)];
    return element('transition', { name: CROSS_DISSOLVE.name, offset, duration }, [
      element('filter-video', { ref: CROSS_DISSOLVE.id, name: CROSS_DISSOLVE.name }),
      element('filter-audio', { ref: CROSSFADE.id, name: CROSSFADE.name }),
    ]);
  }

  story(story: Story, place: { offset: string; lane?: number }, held: XmlElement[] = []): XmlElement {
    const { source, plays } = story;
    const times = { ...place, start: this.local(story, story.start), duration: this.frames(story.length) };
    if (!source) return element('gap', { name: 'Gap', ...times }, held);
    const { name, kind, sound } = source.media;
    const about = { ref: this.ids.get(source), name, ...times };
    if (kind === 'image') return element('video', about, held);
    const isVideo = kind === 'video';
    const srcEnable = isVideo && sound && plays !== 'all' ? plays : undefined;
    return element('asset-clip', { ...about, srcEnable, ...(isVideo && { tcFormat: timecodeFormat(source.clock) }) }, [
      // Otherwise Final Cut plays a near rate frame for frame, which changes its speed.
      isVideo && !Ratio.equal(source.clock.rate, this.#clock.rate) && element('conform-rate', { scaleEnabled: 0 }),
      isRetimed(story) && this.#timeMap(story, source),
      ...held,
    ]);
  }

  #timeMap(item: SequenceItem, source: SequenceSource): XmlElement {
    const point = (played: Ratio, shown: Ratio) => {
      const [at, value] = [played, shown].map((seconds) => time(Ratio.add(originOf(source), seconds)));
      return element('timept', { time: at, value, interp: 'linear' });
    };
    const [{ from, speed }, whole, [first, last]] = [item, durationOf(source), reachOf(item)];
    const points =
      speed[0] === 0
        ? [point(Ratio.ZERO, from), point(secondsAt(last - first, this.#clock), from)]
        : speed[0] < 0
          ? [point(Ratio.ZERO, whole), point(Ratio.div(whole, paceOf(item)), Ratio.ZERO)]
          : [point(Ratio.ZERO, Ratio.ZERO), point(Ratio.div(whole, speed), whole)];
    return element('timeMap', {}, points);
  }
}

/** The cut as FCPXML 1.9, which Final Cut Pro has read since 10.4.9. */
export function writeFcpxml(sequence: Sequence): XmlFile {
  const { name, clock, size, length, markers, losses } = sequence;
  const writer = new FcpxmlWriter(sequence);
  const { spine, connected } = storiesOf(sequence);
  const held = new Map<Story, XmlElement[]>();
  const hold = (frame: Ticks, make: (at: string) => XmlElement) => {
    const host = spine.findLast(({ start }) => start <= frame);
    if (host) append(held, host, make(writer.local(host, frame)));
  };
  for (const [story, lane] of connected) hold(story.start, (offset) => writer.story(story, { offset, lane }));
  for (const { at, length: frames, name: value, comment: note, status } of markers) {
    // With `completed`, a marker is a to-do item.
    const completed = status && Number(status !== 'open');
    const duration = writer.frames(Math.max(1, frames));
    hold(at, (start) => element('marker', { start, duration, value, completed, note }));
  }
  const stories = spine.flatMap((story) => [
    writer.transition(story),
    writer.story(story, { offset: writer.frames(story.start) }, held.get(story)),
  ]);
  const timing = { duration: writer.frames(length), tcStart: '0s', tcFormat: timecodeFormat(clock) };
  const body = element('sequence', { format: 'format', ...timing }, [element('spine', {}, stories)]);
  const resources = element('resources', {}, [
    formatOf('format', size ?? SOUND_ONLY_SIZE, clock),
    ...[...writer.ids].flatMap(([source, id]) => resourcesOf(source, id)),
    ...(spine.some(({ opening }) => opening) ? [element('effect', CROSS_DISSOLVE), element('effect', CROSSFADE)] : []),
  ]);
  const library = element('library', {}, [element('event', { name }, [element('project', { name }, [body])])]);
  return {
    root: element('fcpxml', { version: '1.9' }, [resources, library]),
    warnings: lossWarnings('FCPXML', losses),
  };
}
