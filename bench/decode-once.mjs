import { createHash } from 'node:crypto';
import { ffmpeg, ffprobe, framesOf, runsOf, tempPath } from '../fixtures/index.mjs';
import { outside } from './edit.mjs';

/** The frames of each GOP that has been decoded, with times from its start. */
const decoded = new Map();

/** A GOP's key covers its bytes, its timing and the stream's settings. Only H.264 is split, since its GOPs are closed here. */
async function gopsOf(path) {
  const entries = 'packet=pts,pts_time,flags,data_hash:stream=codec_name,time_base,extradata_hash:stream_side_data';
  const { packets, streams } = await ffprobe([
    '-select_streams',
    'v:0',
    '-show_data_hash',
    'MD5',
    '-show_entries',
    entries,
    path,
  ]);
  const startsGop = (at) => at === 0 || (streams[0].codec_name === 'h264' && packets[at].flags.includes('K'));
  const starts = [...packets.keys()].filter(startsGop);
  return starts.map((start, index) => {
    const own = packets.slice(start, starts[index + 1]);
    const content = own.map(({ pts, flags, data_hash }) => [pts - own[0].pts, flags, data_hash]);
    const key = createHash('sha256')
      .update(JSON.stringify([streams, content]))
      .digest('hex');
    return { key, time: Number(own[0].pts_time), packets: own.map((_, at) => start + at) };
  });
}

async function decode(path, gops) {
  const [part, packets] = [tempPath('gops.mp4'), gops.flatMap((gop) => gop.packets)];
  const dropped = outside(runsOf(packets)).replaceAll(',', '\\,');
  await ffmpeg(['-i', path, '-map', '0:v:0', '-c', 'copy', '-bsf:v', `noise=amount=0:drop=${dropped}`, part]);
  const frames = await framesOf(part);
  if (frames.length !== packets.length)
    throw new Error(`${packets.length} packets of ${path} give ${frames.length} frames`);
  for (const gop of gops) {
    const own = frames.splice(0, gop.packets.length);
    decoded.set(
      gop.key,
      own.map(({ number, time }) => ({ number, time: time - own[0].time })),
    );
  }
}

/** As `framesOf`, but a GOP that was seen before in any file is not decoded again. Most of an export after a change was. */
export async function framesDecodedOnce(path) {
  const gops = await gopsOf(path);
  const unseen = gops.filter(({ key }, at) => !decoded.has(key) && gops.findIndex((gop) => gop.key === key) === at);
  if (unseen.length > 0) await decode(path, unseen);
  return gops.flatMap((gop) => decoded.get(gop.key).map(({ number, time }) => ({ number, time: gop.time + time })));
}
