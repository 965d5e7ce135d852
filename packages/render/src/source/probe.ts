import { CutlogError, keptSoundTracks } from '#core';
import type { RenderContext } from '../context.js';
import { readSignature } from '../formats/signature.js';
import type { Probed, ProbeRequest } from '../types/requests.js';
import { chooseSound, probeSound } from './audio/probe.js';
import { getPlayablePath } from './intermediate.js';
import { getSourceMetadata } from './metadata/read.js';
import { isWholeJpeg, probeStill } from './still.js';
import { type Contents, getContents, readContents, readFirstFrame, type Stream } from './streams.js';
import { formatOf, leftOut, pictureStream } from './tracks.js';
import { unreadable } from './unreadable.js';
import { readPackets, USUAL_LEAD } from './video/packets.js';
import { checkLimits, type Opened, probeVideo } from './video/probe.js';
import { canReclock } from './video/reclock.js';

/** Raise it when a probe of the same file would find something else. */
const VERSION = 2;
const ONE_FILE = 'Give one whole video, sound or image file';

/** A GIF says how many frames it has only by holding them. */
async function isOnePicture(path: string, { format }: Contents, { signal }: RenderContext): Promise<boolean> {
  if (format.format_name === 'gif') return (await readPackets(path, 0, signal)).times.length <= 1;
  return /_pipe$|^ico$/.test(format.format_name);
}

/** A track with its packets, in the file itself or, if its clock is broken, in an intermediate. */
async function openWithOrderedTimestamps(
  file: Omit<Opened, 'packets'>,
  { sha256, name }: ProbeRequest,
  context: RenderContext,
) {
  const { signal } = context;
  const { width = 0, height = 0, index } = file.track;
  checkLimits(name, { width, height }, 0);
  // Only the packets say how many must be decoded, but the usual number can be tried meanwhile.
  const [packets, frame] = await Promise.all([
    readPackets(file.path, index, signal),
    readFirstFrame(file.path, index, USUAL_LEAD, signal).catch(() => undefined),
  ]);
  if (packets.ordered) return { ...file, packets, firstFrame: packets.lead === USUAL_LEAD ? frame : undefined };

  const hint = 'Encode it again with `ffmpeg -i FILE fixed.mp4`, and import that';
  const broken = unreadable(name, 'has timestamps that are missing or run backwards', hint);
  if (!canReclock(file.contents)) throw broken;
  const path = await getPlayablePath({ sha256, standIn: true }, context).catch((error: unknown) => {
    throw error instanceof CutlogError && error.code === 'RENDER_FAILED' && error.retry === 'no' ? broken : error;
  });
  const [contents, mended] = await Promise.all([readContents(path, { name, signal }), readPackets(path, 0, signal)]);
  if (!mended.ordered) throw broken;
  return { path, standIn: true, contents, track: contents.streams[0] as Stream, packets: mended };
}

async function probeTracks(request: ProbeRequest, standIn: boolean, context: RenderContext): Promise<Probed> {
  const { sha256, name } = request;
  const path = await getPlayablePath({ sha256, standIn }, context);
  const contents = await (standIn
    ? readContents(path, { name, signal: context.signal })
    : getContents(sha256, context, name));
  const track = pictureStream(contents);
  if (track && (await isOnePicture(path, contents, context))) return probeStill(request, context);
  const { media, warnings } = track
    ? await probeVideo(
        await openWithOrderedTimestamps({ path, standIn, contents, track }, request, context),
        request,
        context,
      )
    : await probeSound(contents, request, context);
  const whole = media.sound ? media : { ...media, ...(await chooseSound(contents, request, context)) };
  const format = standIn ? 'webp' : formatOf(contents, track);
  await getSourceMetadata({ ...whole, format }, context, contents);
  return {
    media: { ...whole, format, ...(standIn && { videoCodec: format }) },
    warnings: [...warnings, ...leftOut(contents, keptSoundTracks(whole))],
  };
}

/** Finds out what a stored file is by its content, whatever its name says. What takes time is done once for each file. */
export async function probe(request: ProbeRequest, context: RenderContext): Promise<Probed> {
  const { sha256, name, audioTrack } = request;
  const signature = await readSignature(context.sourcePath(sha256));
  if (signature === 'empty') throw unreadable(name, 'is empty', 'Copy or download it again');
  if (signature === 'script') throw unreadable(name, 'is a playlist or a script, which names other files', ONE_FILE);
  if (signature === 'still' && (await isWholeJpeg(context.sourcePath(sha256)))) return probeStill(request, context);
  // Unlike other keys this holds the name, as the result and its warnings do.
  return context.cache.remember('probes', { version: VERSION, sha256, name, audioTrack }, () =>
    signature === 'still' ? probeStill(request, context) : probeTracks(request, signature === 'animated-webp', context),
  );
}
