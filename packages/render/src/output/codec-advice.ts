import type { Media } from '#core';
import { isHdr, STANDARD } from '../filtergraph/working-format.js';
import { sourceOf } from '../source/video/conform.js';
import type { Encoding } from '../video/plan/plan.js';

export const isCopied = (codec: string | undefined): boolean => codec === 'h264' || codec === 'hevc';

/** The edit that would give the output a source's codec and depth, if the source could then be copied. */
export function settingForCodec(
  media: Media,
  origin: Media,
  { codec, hdr, likeSource }: Pick<Encoding, 'codec' | 'hdr' | 'likeSource'>,
): string | undefined {
  const { videoCodec } = media;
  const { sampling = STANDARD, colour, interlaced } = sourceOf(media);
  const keepsColours = isHdr(colour) ? hdr : colour.gamut === 'bt709';
  if (!isCopied(videoCodec) || !keepsColours || interlaced || sampling.chroma === '444' || sampling.bits > 10)
    return undefined;
  const isLikeImport = videoCodec === origin.videoCodec;
  // H.264 has more than the standard format only as the import's codec.
  const needsSource = videoCodec === 'h264' && (sampling.bits > 8 || sampling.chroma !== '420' || isHdr(colour));
  const helps = needsSource ? isLikeImport && !likeSource : videoCodec !== codec;
  return helps ? `transcode({ videoCodec: '${isLikeImport ? 'source' : videoCodec}' })` : undefined;
}
