import { expect, test } from 'vitest';
import { signatureOf } from '../../src/formats/signature.js';
import { leftOut } from '../../src/source/tracks.js';
import { PacketTable } from '../../src/source/video/packets.js';
import { constantRate } from '../../src/source/video/rate.js';

const milliseconds = (count, at) => Float64Array.from({ length: count }, (_, frame) => Math.round(at(frame)));
/** Frames that lie up to `most` of a frame from their places, evenly spread. */
const jittered = (rate, most) =>
  milliseconds(300, (n) => ((n + most * (((n * n * 37 + 50) % 101) / 50 - 1)) * 1000) / rate);

test.each([
  ['jitter of 30%', jittered(30, 0.3), [120, 1], [30, 1]],
  ['jitter of 40%', jittered(25, 0.4), [120, 1], [25, 1]],
  ['jitter that would cost frames', jittered(30, 0.6), [120, 1], [60, 1]],
  ['a clock in milliseconds', milliseconds(900, (n) => (n * 1001) / 30), [1000, 1], [30_000, 1001]],
  ['an unusual constant rate', milliseconds(50, (n) => n * 30), [100, 3], [100, 3]],
  ['jitter under a stated 120', milliseconds(900, (n) => (n * 100) / 3 + (n % 3)), [120, 1], [30, 1]],
  ['bursts between pauses', milliseconds(60, (n) => (n * 50) / 3 + Math.floor(n / 10) * 1007), [57_600, 1], [60, 1]],
])('the rate comes from the packets: %s', (_, times, stated, rate) => {
  expect(constantRate(times, [1, 1000], stated)).toEqual(rate);
});

function packetsOf(text) {
  const table = new PacketTable();
  for (const line of text.split(' ')) table.add(line);
  return table.packets();
}

test('packets before the first keyframe, and hidden ones, are not frames', () => {
  expect([...packetsOf('0,0,1,9,__ 1,1,1,9,KD 3,2,1,9,__ 2,3,1,9,__').times]).toEqual([2, 3]);
});

test('a clock that runs backwards is noticed', () => {
  expect(packetsOf('5,5,1,9,K_ 6,6,1,9,__ 0,0,1,9,K_').ordered).toBe(false);
});

test.each([
  ['', 'empty'],
  ['\xff\xd8\xff\xe0', 'still'],
  ['<?xml version="1.0"?>\n<!-- a -->\n<svg xmlns="">', 'still'],
  ['RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\x12', 'animated-webp'],
  ['RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\x10', 'still'],
  ['\x89PNG\r\n\x1a\n\0\0\0\0IHDR\0\0\0\0\0\0\0\0acTL', 'other'],
  ['RIFF\0\0\0\0WAVE', 'other'],
  ['#EXTM3U\n', 'script'],
])('the first bytes %j are %s', (head, signature) => {
  expect(signatureOf(Buffer.from(head, 'latin1'))).toBe(signature);
});

test('a warning lists the tracks left out', () => {
  const streams = [
    { codec_type: 'video' },
    { codec_type: 'audio', codec_name: 'aac' },
    { codec_type: 'audio', codec_name: 'ac3', tags: { language: 'fra' } },
    { codec_type: 'subtitle', codec_name: 'dvd_subtitle' },
    { codec_type: 'subtitle', codec_name: 'subrip' },
    { codec_type: 'data', codec_tag_string: 'tmcd' },
  ];
  expect(leftOut({ streams, chapters: [{}, {}] }, [0])).toEqual([
    'Left out: sound track 1 (ac3, fra), 1 non-text subtitle track',
  ]);
  expect(leftOut({ streams: streams.slice(0, 2), chapters: [] }, [0])).toEqual([]);
});
