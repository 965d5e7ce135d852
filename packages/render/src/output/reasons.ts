import { finishOf, listed, Ratio, type Ticks, type Timeline } from '#core';
import type { EncodeReason } from '../types/requests.js';
import type { Obstacle } from '../video/plan/copy/copyable-track.js';
import { type Copy, type CopyableTracks, kindOf, spansOver } from '../video/plan/copy/plan.js';
import { firstTick, type Piece } from '../video/plan/pieces.js';
import type { Chunk, Encoding } from '../video/plan/plan.js';
import { isCopied, settingForCodec } from './codec-advice.js';

type Reason = Obstacle | 'edited' | 'retimed' | 'still' | 'settings' | 'another codec';

/** Frames that are encoded for one reason. `names` are the steps, settings or codecs that its hint mentions. */
interface Share {
  reason: Reason;
  frames: Ticks;
  names?: string[];
}

interface Planned {
  timeline: Timeline;
  encoding: Encoding;
  copyables: CopyableTracks;
  parts: readonly (Chunk | Copy)[];
}

const HINTS: Record<Reason, string | ((names: string) => string)> = {
  edited: (steps) => `The picture is changed by ${steps}; frames outside an edit's range can still be copied`,
  retimed: 'These frames play at another speed or frame rate than their source, are frozen, or run backwards',
  still: 'These frames are drawn from a still or a colour',
  settings: (settings) =>
    `Nothing is copied with ${settings}; leave such settings out of transcode, in MP4, MOV or MKV`,
  'another codec': (setting) => `The source is not in the output's codec and depth; ${setting} would let it be copied`,
  codec:
    "The source's codec, or its way of using it, cannot be copied into this output; only H.264 and HEVC are ever copied",
  colour: "The source's colours (HDR, wide gamut or RGB) have to be converted for this output",
  interlaced: 'The source is interlaced, and every render is progressive',
  rotated:
    'The source is stored turned, which only flat video in MP4 or MOV can state; export as one of these to copy it',
  mirrored: 'The source asks players to mirror or skew it, which not all of them do',
  resized: 'The source has pixels that are not square, or an odd width or height',
  'open GOP': 'These frames depend on others across a keyframe',
  damaged: 'The source is damaged here; import a whole copy of it, if there is one',
  'variable rate': "The source has more frames here than the timeline's rate shows, so some are left out",
  'constant rate':
    'The source drops frames here, which are filled in; MP4 or MOV with no fps in transcode would copy them',
  'cut inside a GOP': 'Copying starts at a keyframe, so the frames around each cut or edit are encoded',
  'unlike the other sources':
    'A file has one size, rotation and set of encoder settings, and this source differs from those that are copied',
};

/** What in `transcode` has every frame encoded. */
function settingsAgainstCopying({ timeline, encoding }: Planned): string[] {
  const asked = finishOf<Record<string, unknown>>(timeline, 'transcode');
  return [
    ...['crf', 'preset', 'maxBytes'].filter((name) => asked[name] !== undefined),
    ...(asked.copy === false ? ['copy: false'] : []),
    ...(Ratio.equal(encoding.rate, timeline.rate) ? [] : ['another fps']),
    ...(isCopied(encoding.codec) ? [] : [`the codec ${encoding.codec}`]),
  ];
}

function sharesIn(planned: Planned): Share[] {
  const { timeline, encoding, copyables, parts } = planned;
  const settings = settingsAgainstCopying(planned);
  const medias = new Map(timeline.clips.map(({ media }) => [media.sha256, media]));
  const tracks = new Map([...copyables].map(([{ source }, copyable]) => [source.sha256, copyable]));
  const copied = parts.find((part) => part.method === 'copy')?.copyable;
  const unlike = new Set(
    [...tracks.values()].filter((track) => copied && 'spans' in track && kindOf(track) !== kindOf(copied)),
  );

  function sharesOf(piece: Piece, { source }: Chunk): Share[] {
    const { chain, perTick, length: frames } = piece;
    if (source.stillFrame) return [{ reason: 'still', frames }];
    if (chain.filters.length > 0)
      return [{ reason: 'edited', frames, names: chain.stages.map(({ step }) => step.type) }];
    const [track, media] = [tracks.get(source.sha256), medias.get(source.sha256)];
    // No setting would have such a source copied.
    if (media?.videoCodec && !isCopied(media.videoCodec)) return [{ reason: 'codec', frames }];
    if (settings.length > 0) return [{ reason: 'settings', frames, names: settings }];
    if (!track || source.reversed || !Ratio.equal(perTick, Ratio.ONE)) return [{ reason: 'retimed', frames }];
    if ('obstacle' in track) {
      const isOtherFormat = ['codec', 'colour'].includes(track.obstacle);
      const setting = media && isOtherFormat && settingForCodec(media, timeline.origin, encoding);
      if (!setting) return [{ reason: track.obstacle, frames }];
      // A change of codec would end the copying of the others.
      return [
        copied ? { reason: 'unlike the other sources', frames } : { reason: 'another codec', frames, names: [setting] },
      ];
    }
    if (unlike.has(track)) return [{ reason: 'unlike the other sources', frames }];
    const [spans, start] = [spansOver(track, piece), firstTick(piece)];
    return spans.map((span, place) => ({
      reason: 'obstacle' in span ? span.obstacle : 'cut inside a GOP',
      frames: (spans[place + 1]?.tick ?? start + frames) - (place === 0 ? start : span.tick),
    }));
  }
  return parts.flatMap((part) => (part.method === 'copy' ? [] : part.pieces.flatMap((piece) => sharesOf(piece, part))));
}

/** Why the frames that are not copied are encoded, the most first. It follows from the plan, whatever is cached. */
export function reasonsFor(planned: Planned): EncodeReason[] {
  const totals = new Map<Reason, { frames: Ticks; names: Set<string> }>();
  for (const { reason, frames, names = [] } of sharesIn(planned)) {
    const total = totals.get(reason) ?? { frames: 0, names: new Set() };
    for (const name of names) total.names.add(name);
    if (frames > 0) totals.set(reason, { ...total, frames: total.frames + frames });
  }
  const reasons = [...totals].map(([reason, { frames, names }]) => {
    const hint = HINTS[reason];
    return { reason, frames, hint: typeof hint === 'string' ? hint : hint(listed([...names])) };
  });
  return reasons.sort((a, b) => b.frames - a.frames);
}
