import {
  type Applied,
  CutlogError,
  isAnimation,
  isCutaway,
  listed,
  type Media,
  type Output,
  shownOf,
  type Timeline,
} from '#core';
import type { RenderContext } from '../../context.js';
import { fullerBuild, getBuild } from '../../ffmpeg/build.js';
import { isHdr, isStandard, STANDARD } from '../../filtergraph/working-format.js';
import { getPlayablePath } from '../../source/intermediate.js';
import { readContents, readFirstFrame } from '../../source/streams.js';
import { sourceOf } from '../../source/video/conform.js';
import { depthOf } from '../../source/video/depth.js';
import { takesAnyFormat } from '../../steps/index.js';
import { CHROMAS, type Depth, type WorkingFormat } from '../../types/colour.js';
import { keepsAlpha } from './alpha.js';
import { CODECS, installedEncoder } from './codecs.js';
import { layersOf, type ResolvedClip } from './pieces.js';
import type { Encoding } from './plan.js';

const VERSION = 2;
/** That of ProRes 4444. */
const WITH_ALPHA: WorkingFormat = { bits: 10, chroma: '444', transfer: 'sdr', alpha: true };
/** ffmpeg draws on frames of at most 10 bits, and these steps draw nothing. */
const AT_TWELVE_BITS = ['crop', 'flip', 'rotate', 'scale', 'fit'];
const PACKETS_TO_FIRST_FRAME = 20;

/** A record that does not state its source's depth has it read from the file. */
async function getDepth(media: Media, context: RenderContext): Promise<Depth> {
  const source = sourceOf(media);
  const { sha256, stream, sampling, mastering } = source;
  if (sampling) return { sampling, mastering };
  return context.cache.remember('indexes', { depth: VERSION, sha256, stream }, async () => {
    const path = await getPlayablePath(source, context);
    const track = (await readContents(path, context)).streams.find(({ index }) => index === stream);
    return depthOf(track ?? {}, await readFirstFrame(path, stream, PACKETS_TO_FIRST_FRAME, context.signal));
  });
}

/** The import first. Clips that are cut out count too, so that a cut never changes the format of the rest. */
function videosIn({ origin, clips }: Timeline): Media[] {
  const covering = (applied: Applied): readonly { media: Media }[] =>
    isCutaway(applied) ? [applied.layer] : (applied.cover?.reel ?? []);
  const all = [origin, ...clips.flatMap((clip) => [clip, ...clip.picture.flatMap(covering)]).map(({ media }) => media)];
  // An animation is RGB by its format, not by anyone's choice, and few players take 4:4:4.
  const videos = all.filter((media) => media.kind === 'video' && !isAnimation(media) && !media.generated);
  return [...new Map(videos.map((media) => [media.sha256, media])).values()];
}

/** The types of the steps that are shown and do not pass a test. */
function stepsFailing({ clips }: Timeline, passes: (applied: Applied) => boolean): string[] {
  const failing = clips.flatMap((clip) =>
    clip.hidden ? [] : shownOf(clip).picture.filter((applied) => !passes(applied)),
  );
  return [...new Set(failing.map(({ step }) => step.type))];
}

const keepsTwelveBits = ({ step, layer }: Applied) => !layer && AT_TWELVE_BITS.includes(step.type);

/** Whether a video that plays has alpha, and the steps that cannot keep it. */
function transparencyIn(timeline: Timeline): { hasAlpha: boolean; obstacles: string[] } {
  const hasAlpha = timeline.clips
    .map(shownOf)
    .some(({ hidden, media }) => !hidden && media.kind === 'video' && media.hasAlpha);
  return { hasAlpha, obstacles: stepsFailing(timeline, keepsAlpha) };
}

const isHdrImport = (timeline: Timeline) =>
  videosIn(timeline)
    .slice(0, 1)
    .some((lead) => isHdr(sourceOf(lead).colour));

/** A warning where transparency is lost. */
export function flatteningIn(timeline: Timeline, { codec, working }: Encoding): string[] {
  // Every GIF claims to have alpha, which is not worth a warning on each plain MP4.
  if (working?.alpha || (CODECS[codec].standardOnly && !videosIn(timeline).some(({ hasAlpha }) => hasAlpha))) return [];
  const { hasAlpha, obstacles } = transparencyIn(timeline);
  const cause =
    codec !== 'prores'
      ? 'ProRes is the only video codec that keeps it'
      : `${obstacles.length > 0 ? listed(obstacles) : 'HDR'} cannot keep it`;
  return hasAlpha ? [`Any transparency was flattened on white, because ${cause}`] : [];
}

/** A warning where a codec that is made for depth gets less than a clip has. */
export async function checkNarrowing(
  timeline: Timeline,
  { codec, working, substitute }: Encoding,
  context: RenderContext,
) {
  if (!working) return [];
  const depths = await Promise.all(videosIn(timeline).map((media) => getDepth(media, context)));
  const deepest = Math.max(...depths.map(({ sampling }) => sampling.bits));
  if (deepest <= working.bits) return [];
  const steps = stepsFailing(timeline, keepsTwelveBits);
  const lost = `Video of ${deepest} bits has ${working.bits}`;
  if (codec === 'prores') return [`${lost}, the most that ffmpeg writes as ProRes; HEVC, AV1 and VP9 take 12`];
  if (working.bits === 12 || substitute) return [`${lost}, the most that this ${codec} encoder takes`];
  return [steps.length > 0 ? `${lost}, as ${listed(steps)} cannot keep more` : `${lost}, as the import has no more`];
}

/** What a timeline is drawn and encoded in: the import's chroma and range, with 10 bits if any clip is deep. */
async function chooseSourceFormat(
  timeline: Timeline,
  { codec, hdr, likeSource }: NonNullable<Output['video']>,
  context: RenderContext,
): Promise<Pick<Encoding, 'working' | 'mastering'>> {
  const { hasAlpha, obstacles } = transparencyIn(timeline);
  if (codec === 'prores' && hasAlpha && obstacles.length === 0 && !(hdr && isHdrImport(timeline)))
    return { working: WITH_ALPHA };
  const videos = CODECS[codec].standardOnly && !likeSource ? [] : videosIn(timeline);
  const depths = await Promise.all(videos.map((media) => getDepth(media, context)));
  const [[lead], [leadDepth]] = [videos, depths];
  if (!lead || !leadDepth) return {};
  const transfer = hdr ? sourceOf(lead).colour.transfer : 'sdr';
  const deep = transfer !== 'sdr' || depths.some(({ sampling }) => sampling.bits > 8);
  // One insert must not move a delivery codec to a profile that fewer players take. ProRes is for further editing.
  const counted = codec === 'prores' ? depths : [leadDepth];
  const chroma = CHROMAS.findLast((kind) => counted.some(({ sampling }) => sampling.chroma === kind)) ?? '420';
  const deeper =
    leadDepth.sampling.bits > 10 && codec !== 'prores' && stepsFailing(timeline, keepsTwelveBits).length === 0;
  const working: WorkingFormat = { bits: deeper ? 12 : deep ? 10 : 8, chroma, transfer };
  const { mastering } = leadDepth;
  return isStandard(working) ? {} : { working, ...(isHdr(working) && mastering && { mastering }) };
}

/** The source's format as far as the installed encoder stores it, with a warning of what it does not. */
export async function chooseFormat(
  timeline: Timeline,
  video: NonNullable<Output['video']>,
  context: RenderContext,
): Promise<Pick<Encoding, 'working' | 'mastering' | 'substitute'> & { warnings: string[] }> {
  const format = await chooseSourceFormat(timeline, video, context);
  const { encoder, substitute } = CODECS[video.codec];
  const build = substitute && (await getBuild(context));
  if (!build || installedEncoder(video.codec, build) === encoder) return { ...format, warnings: [] };
  const lack = `this ffmpeg has ${substitute.encoder} but not ${encoder}`;
  if (video.crf === 0) {
    throw new CutlogError('UNSUPPORTED', `Lossless ${video.codec} cannot be written: ${lack}`, {
      hint: `Set \`crf\` to 1 or more, or \`videoCodec\` to hevc or vp9. Or ${fullerBuild(build)}`,
    });
  }
  const { working = STANDARD, mastering } = format;
  const stored: WorkingFormat = { ...working, bits: working.bits > 8 ? 10 : 8, chroma: '420' };
  const warnings =
    working.chroma === '420' ? [] : [`Chroma is reduced to 4:2:0, because ${lack}; HEVC, VP9 and ProRes keep it`];
  return {
    ...(!isStandard(stored) && { working: stored }),
    ...(mastering && { mastering }),
    substitute: true,
    warnings,
  };
}

const withLayers = (clip: ResolvedClip): ResolvedClip[] => [clip, ...layersOf(clip.piece).flatMap(withLayers)];

/** Warnings of the range and depth that drawing these clips gives up. */
export function lossesIn(clips: readonly ResolvedClip[], { filters }: RenderContext, working = STANDARD): string[] {
  const [curves, steps] = [new Set<string>(), new Set<string>()];
  for (const { indexed, piece } of clips.flatMap(withLayers)) {
    const { colour, rgba } = indexed.source;
    if (isHdr(colour) && (rgba || !isHdr(working))) curves.add(colour.transfer.toUpperCase());
    if (isStandard(working)) continue;
    for (const { step } of piece.chain.stages) if (!takesAnyFormat(step.type, filters)) steps.add(step.type);
  }
  const toneMapped = `HDR (${listed([...curves])}) is tone-mapped to BT.709; HEVC, AV1, VP9 and ProRes keep the HDR of an import`;
  const narrowed = `Frames under ${listed([...steps])} go through 8-bit 4:2:0 SDR; a filter that sets \`anyFormat\` gets them whole`;
  return [...(curves.size > 0 ? [toneMapped] : []), ...(steps.size > 0 ? [narrowed] : [])];
}
