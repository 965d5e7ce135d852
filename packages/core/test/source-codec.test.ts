import { expect, test } from 'vitest';
import { outputOf } from '#core';
import { edited, video } from './editing.js';

function keepingCodec(videoCodec?: string) {
  const timeline = video();
  return edited(
    { ...timeline, origin: { ...timeline.origin, videoCodec } },
    { type: 'transcode', videoCodec: 'source' },
  );
}

test.each([
  ['h264', 'mp4'],
  ['hevc', 'mp4'],
  ['vp9', 'mp4'],
  ['av1', 'mp4'],
  ['prores', 'mov'],
])("videoCodec 'source' keeps %s, in %s", async (codec, format) => {
  expect(outputOf(await keepingCodec(codec))).toMatchObject({ format, video: { codec } });
});

test('it is refused where the codec cannot be written, or is not known', async () => {
  await expect(keepingCodec('mpeg2video')).rejects.toThrow('is mpeg2video, which Cutlog does not write');
  await expect(keepingCodec()).rejects.toThrow('no note of its codec');
});

test('a container that cannot hold the codec is refused, and one without video is not bound by it', async () => {
  const timeline = await keepingCodec('hevc');
  expect(() => outputOf(timeline, 'webm')).toThrow('webm cannot hold hevc');
  expect([outputOf(timeline, 'gif').video, outputOf(timeline, 'wav').video]).toEqual([null, null]);
});
