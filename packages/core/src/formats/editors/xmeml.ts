import { append } from '../../mapping/material.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import { formatTimecode, type Timecode } from '../../time/timecode.js';
import type { Size } from '../../timeline/media.js';
import { lossWarnings } from '../otio/write.js';
import {
  durationOf,
  edgeAt,
  endOf,
  identityOf,
  isRetimed,
  originOf,
  paceOf,
  reachOf,
  retimedAt,
  roundingLosses,
  type Sequence,
  type SequenceItem,
  type SequenceSource,
  type SequenceTrack,
} from './sequence.js';
import { element, fields, type XmlElement, type XmlFile } from './xml.js';

/** A track as the format has it: a sound track holds one channel. */
interface Lane {
  kind: 'video' | 'audio';
  /** Among those of its kind, from 1. */
  number: number;
  channel: number;
  channels: number;
  items: SequenceItem[];
}

const group = (name: string, children: Parameters<typeof element>[2]) => element(name, {}, children);
const flag = (value: boolean) => (value ? 'TRUE' : 'FALSE');
const decimal = (value: Ratio) => Number(Ratio.toNumber(value).toFixed(4));
const channelsOf = ({ source }: SequenceItem) => source?.media.sound?.channels ?? 0;
const idOf = ({ kind, number }: Lane, { start }: SequenceItem) => `${kind}-${number}-${start}`;

const rateOf = (rate: Ratio) => group('rate', fields({ timebase: Ratio.round(rate), ntsc: flag(rate[1] === 1001) }));
const isCountable = (rate: Ratio) => rate[1] === 1 || Ratio.equal(rate, Ratio.of(Ratio.round(rate) * 1000, 1001));

function timecodeOf(timecode: Timecode): XmlElement {
  const { frame, rate, dropFrame } = timecode;
  const label = fields({ string: formatTimecode(timecode), frame, displayformat: dropFrame ? 'DF' : 'NDF' });
  return group('timecode', [rateOf(rate), ...label]);
}

function pictureOf({ width, height }: Size, rate: Ratio): XmlElement {
  const shape = fields({ width, height, anamorphic: 'FALSE', pixelaspectratio: 'square' });
  return group('samplecharacteristics', [rateOf(rate), ...shape]);
}

function lanesOf(tracks: readonly SequenceTrack[], kind: Lane['kind']): Lane[] {
  const lanes = tracks.flatMap(({ items }) => {
    const channels = kind === 'video' ? 1 : items.reduce((most, item) => Math.max(most, channelsOf(item)), 1);
    return Array.from({ length: channels }, (_, channel) => ({
      kind,
      channel,
      channels,
      items: items.map((item) => (kind === 'audio' && channel >= channelsOf(item) ? { ...item, source: null } : item)),
    }));
  });
  return lanes.map((lane, index) => ({ ...lane, number: index + 1 }));
}

class XmemlWriter {
  readonly #files = new Map<SequenceSource, string>();
  /** The links that tie each clip's picture and channels together. */
  readonly #links = new Map<string, XmlElement[]>();

  constructor(
    private readonly clock: Sequence['clock'],
    lanes: readonly Lane[],
  ) {
    for (const lane of lanes) {
      for (const [index, item] of lane.items.filter(({ source }) => source).entries()) {
        const place = { mediatype: lane.kind, trackindex: lane.number, clipindex: index + 1 };
        append(this.#links, identityOf(item), group('link', fields({ linkclipref: idOf(lane, item), ...place })));
      }
    }
  }

  track(lane: Lane): XmlElement {
    const children = lane.items.flatMap((item, index) => [
      this.#transition(lane, lane.items[index - 1], item),
      item.source && this.#clip(lane, item, item.source),
    ]);
    // Premiere joins the two channels of a pair again by these.
    const pair = { currentExplodedTrackIndex: lane.channel, totalExplodedTrackCount: 2, premiereTrackType: 'Stereo' };
    const output: Record<string, number> = lane.channels === 2 ? { outputchannelindex: lane.channel + 1 } : {};
    const state = fields({ enabled: 'TRUE', locked: 'FALSE', ...output });
    return element('track', lane.channels === 2 ? pair : {}, [...children, ...state]);
  }

  #frames(seconds: Ratio): Ratio {
    return Ratio.mul(seconds, this.clock.rate);
  }

  #transition({ kind }: Lane, last: SequenceItem | undefined, { source, start, opening }: SequenceItem) {
    if (!opening || !(source || last?.source)) return undefined;
    const { before, after } = opening;
    const beside = before === 0 ? 'start' : after === 0 ? 'end' : 'center';
    const alignment = !source ? 'end-black' : last?.source ? beside : 'start-black';
    const [name, effectid] =
      kind === 'video' ? ['Cross Dissolve', 'Cross Dissolve'] : ['Cross Fade (0dB)', 'KGAudioTransCrossFade0dB'];
    return group('transitionitem', [
      ...fields({ start: start - before, end: start + after, alignment }),
      rateOf(this.clock.rate),
      group('effect', fields({ name, effectid, effecttype: 'transition', mediatype: kind })),
    ]);
  }

  /** `in`, `out` and `duration` count the frames of the file as it would be after its change of speed. */
  #retimed(item: SequenceItem, source: SequenceSource): { first: Ticks; duration: Ticks } {
    const [start, end] = reachOf(item);
    if (item.speed[0] === 0) return { first: 0, duration: end - start };
    const first = Ratio.round(this.#frames(retimedAt(item, source, start, this.clock)));
    const whole = Ratio.round(this.#frames(Ratio.div(durationOf(source), paceOf(item))));
    const available = source.media.kind === 'image' ? 0 : whole;
    return { first, duration: Math.max(first + end - start, available) };
  }

  #clip(lane: Lane, item: SequenceItem, source: SequenceSource): XmlElement {
    const [start, end] = reachOf(item);
    const { first, duration } = this.#retimed(item, source);
    const links = this.#links.get(identityOf(item)) ?? [];
    const isSound = lane.kind === 'audio';
    const premiereChannelType = isSound && channelsOf(item) === 2 && lane.channels === 2 ? 'stereo' : undefined;
    return element('clipitem', { id: idOf(lane, item), premiereChannelType }, [
      ...fields({ name: source.media.name, enabled: 'TRUE', duration }),
      rateOf(this.clock.rate),
      // An end that lies in a transition is -1, and is taken from that.
      ...fields({ start: item.opening ? -1 : item.start, end: item.closing ? -1 : endOf(item) }),
      ...fields({ in: first, out: first + end - start }),
      ...(source.media.kind === 'image' ? fields({ stillframe: 'TRUE' }) : []),
      this.#file(source),
      isRetimed(item) && this.#timeRemap(lane, item, source),
      isSound && group('sourcetrack', fields({ mediatype: 'audio', trackindex: lane.channel + 1 })),
      ...(links.length > 1 ? links : []),
    ]);
  }

  #timeRemap({ kind }: Lane, item: SequenceItem, source: SequenceSource): XmlElement {
    const [start, end] = reachOf(item);
    const { first, duration } = this.#retimed(item, source);
    const whole = this.#frames(durationOf(source));
    const keyframe = (when: Ticks, role: string) => {
      const position = this.#frames(edgeAt(item, start + when - first, this.clock));
      const value = decimal(Ratio.max(Ratio.ZERO, Ratio.min(whole, position)));
      return group('keyframe', fields({ when, value, speedvirtualkf: 'TRUE', [role]: 'TRUE' }));
    };
    const parameter = (name: string, value: string | number, more: XmlElement[] = []) =>
      group('parameter', [...fields({ parameterid: name, name, value }), ...more]);
    const about = { name: 'Time Remap', effectid: 'timeremap', effectcategory: 'motion', effecttype: 'motion' };
    const effect = group('effect', [
      ...fields({ ...about, mediatype: kind }),
      parameter('variablespeed', item.speed[0] === 0 ? 1 : 0),
      parameter('speed', Math.abs(decimal(Ratio.mul(item.speed, [100, 1])))),
      parameter('reverse', flag(item.speed[0] < 0)),
      parameter('frameblending', 'FALSE'),
      parameter('graphdict', 0, [
        ...fields({ valuemin: 0, valuemax: Ratio.ceil(whole) }),
        keyframe(0, 'speedkfstart'),
        keyframe(first, 'speedkfin'),
        keyframe(first + end - start, 'speedkfout'),
        keyframe(duration, 'speedkfend'),
        group('interpolation', fields({ name: 'FCPCurve' })),
      ]),
    ]);
    return group('filter', [effect]);
  }

  /** A file is described where it is first used, and named by its id after that. */
  #file(source: SequenceSource): XmlElement {
    const known = this.#files.get(source);
    if (known) return element('file', { id: known });
    const id = `file-${this.#files.size + 1}`;
    this.#files.set(source, id);
    const { name, kind, size, sound } = source.media;
    const clock = kind === 'video' ? source.clock : this.clock;
    const counted = (seconds: Ratio) => Ratio.round(Ratio.mul(seconds, clock.rate));
    const samples = sound && group('samplecharacteristics', fields({ samplerate: sound.sampleRate }));
    return element('file', { id }, [
      ...fields({ name, pathurl: source.url.replace(/^file:\/\/\//, 'file://localhost/') }),
      rateOf(clock.rate),
      ...(kind === 'image' ? [] : fields({ duration: counted(durationOf(source)) })),
      timecodeOf({ frame: counted(originOf(source)), ...clock }),
      group('media', [
        size && group('video', [pictureOf(size, clock.rate)]),
        sound && group('audio', [samples, ...fields({ channelcount: sound.channels })]),
      ]),
    ]);
  }
}

function formatLosses({ clock, sources, size, video }: Sequence): string[] {
  const shown = new Set(video.flatMap(({ items }) => items.map(({ source }) => source)));
  return [
    ...(isCountable(clock.rate) ? [] : [`a frame rate of ${decimal(clock.rate)}, which is rounded`]),
    ...sources.flatMap((source) => {
      const { name, kind, size: own } = source.media;
      const isOtherSize = shown.has(source) && (own?.width !== size?.width || own?.height !== size?.height);
      return [
        ...(kind === 'video' && !isCountable(source.clock.rate) ? [`the frame rate of ${name}, which is rounded`] : []),
        ...(isOtherSize ? [`how ${name} is fitted to the frame`] : []),
      ];
    }),
  ];
}

/** The cut in Final Cut Pro 7's XML interchange format, version 4, as Premiere writes it. */
export function writeXmeml(sequence: Sequence): XmlFile {
  const { name, clock, size, length, markers } = sequence;
  const [video, audio] = [lanesOf(sequence.video, 'video'), lanesOf(sequence.audio, 'audio')];
  const writer = new XmemlWriter(clock, [...video, ...audio]);
  const tracks = (lanes: Lane[]) => lanes.map((lane) => writer.track(lane));
  const body = element('sequence', { id: 'sequence-1' }, [
    ...fields({ name, duration: length }),
    rateOf(clock.rate),
    timecodeOf({ frame: 0, ...clock }),
    group('media', [
      group('video', [size && group('format', [pictureOf(size, clock.rate)]), ...tracks(video)]),
      group('audio', tracks(audio)),
    ]),
    ...markers.map(({ at, length, name, comment }) =>
      group('marker', fields({ name, comment, in: at, out: length > 0 ? at + length : -1 })),
    ),
  ]);
  const losses = [...formatLosses(sequence), ...roundingLosses(sequence.audio, clock), ...sequence.losses];
  return { root: element('xmeml', { version: 4 }, [body]), warnings: lossWarnings('Final Cut 7 XML', losses) };
}
