import { type Contents, type Stream, tagOf } from './streams.js';

const isPicture = ({ codec_type, disposition }: Stream) =>
  codec_type === 'video' && !disposition?.attached_pic && !disposition?.timed_thumbnails;

/** The track that a player would show. Cover art is not one. */
export function pictureStream({ streams }: Contents): Stream | undefined {
  const pictures = streams.filter(isPicture);
  const moving = pictures.filter(({ nb_frames }) => nb_frames !== '1');
  const candidates = moving.length > 0 ? moving : pictures;
  return candidates.find(({ disposition }) => disposition?.default) ?? candidates[0];
}

/** The front cover, or else the first attached picture. */
export function coverStream({ streams }: Contents): Stream | undefined {
  const pictures = streams.filter(({ disposition }) => disposition?.attached_pic && !disposition.timed_thumbnails);
  const isFront = (stream: Stream) =>
    /^cover( \(front\)|\.)/i.test(tagOf(stream, 'comment') ?? tagOf(stream, 'filename') ?? '');
  return pictures.find(isFront) ?? pictures[0];
}

export const isTextSubtitles = ({ codec_type, codec_name = '' }: Stream): boolean =>
  codec_type === 'subtitle' && ['subrip', 'ass', 'webvtt', 'mov_text', 'text'].includes(codec_name);

export const isFont = (stream: Stream): boolean =>
  stream.codec_type === 'attachment' && /font|opentype/.test(tagOf(stream, 'mimetype') ?? '');

const counted = (count: number, noun: string) => (count === 0 ? [] : [`${count} ${noun}${count === 1 ? '' : 's'}`]);

const ONLY_DOLBY_VISION =
  'The colours will be wrong: this Dolby Vision has no HLG, PQ or SDR picture under it; import an HDR10 or HLG version';

/** Whether the picture has Dolby Vision, and if so whether it can be shown without. */
function dolbyVisionIn(contents: Contents): { hasBase: boolean } | undefined {
  const key = 'dv_bl_signal_compatibility_id';
  const [base] = (pictureStream(contents)?.side_data_list ?? []).flatMap((data) => (key in data ? [data[key]] : []));
  return base === undefined ? undefined : { hasBase: base !== 0 };
}

/** Warnings of what no render of this file will hold. */
export function leftOut(contents: Contents, soundTracks: readonly number[]): string[] {
  const { streams, chapters } = contents;
  const ofType = (type: string) => streams.filter(({ codec_type }) => codec_type === type);
  const otherSound = ofType('audio').flatMap((stream, track) => {
    const about = [stream.codec_name, tagOf(stream, 'language')].filter((word) => word && word !== 'und');
    return soundTracks.includes(track) ? [] : [`sound track ${track} (${about.join(', ')})`];
  });
  const pictures = streams.filter(isPicture).length;
  const isKeptData = ({ codec_tag_string: tag }: Stream) =>
    tag === 'tmcd' || (chapters.length > 0 && (tag === 'text' || tag === 'tx3g'));
  const dolbyVision = dolbyVisionIn(contents);
  const parts = [
    ...(dolbyVision ? ['the Dolby Vision metadata'] : []),
    ...otherSound,
    ...counted(Math.max(0, pictures - 1), 'other video track'),
    ...counted(ofType('video').length - pictures - (coverStream(contents) ? 1 : 0), 'other attached picture'),
    ...counted(ofType('subtitle').filter((stream) => !isTextSubtitles(stream)).length, 'non-text subtitle track'),
    ...counted(ofType('data').filter((stream) => !isKeptData(stream)).length, 'data track'),
    ...counted(ofType('attachment').filter((stream) => !isFont(stream)).length, 'attached file'),
  ];
  const warnings = parts.length > 0 ? [`Left out: ${parts.join(', ')}`] : [];
  return dolbyVision?.hasBase === false ? [...warnings, ONLY_DOLBY_VISION] : warnings;
}

/** Whether the file is of the family of MP4 and MOV. */
export const isMp4 = ({ format }: Contents): boolean => format.format_name.startsWith('mov,');

/** The container, as the extension that it usually has. */
export function formatOf({ format }: Contents, picture: Stream | undefined): string {
  const [family = ''] = format.format_name.split(',');
  if (family === 'matroska') return /^(vp[89]|av1)$/.test(picture?.codec_name ?? '') ? 'webm' : 'mkv';
  if (family !== 'mov') return family;
  if (!picture) return 'm4a';
  return tagOf(format, 'major_brand')?.trim() === 'qt' ? 'mov' : 'mp4';
}
