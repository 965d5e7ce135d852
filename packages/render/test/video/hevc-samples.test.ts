import { expect, test } from 'vitest';
import { inspectSample } from '../../src/formats/hevc/sample.js';

const PLACE = 'GPS 48.8584N 2.2945E';
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
const unit = (type, ...content) => bytes([type << 1, 1], ...content);
const sampleOf = (...units) => bytes(...units.flatMap((one) => [[0, 0, 0, one.length], one]));
const message = (type, payload) => bytes([type, payload.length], payload);
const keyframe = (type, flags = 0xa0) => unit(type, [flags, 0x55]);
const [IDR, CRA, BLA] = [20, 21, 18];

const inspect = (sample) => inspectSample(sample, new Set([0]));
const patched = (sample, patches = inspect(sample).patches) =>
  patches.reduceRight(
    (rest, [at, length, text]) => bytes(rest.subarray(0, at), Buffer.from(text, 'base64'), rest.subarray(at + length)),
    sample,
  );

test.each([
  ['unregistered user data', unit(39, message(5, `0123456789abcdef${PLACE}`), [0x80])],
  ['registered user data, such as HDR10+', unit(39, message(4, PLACE), [0x80])],
  ['a trailing message', unit(40, message(5, PLACE), [0x80])],
  ["Dolby Vision's data", unit(62, PLACE)],
  ['filler', unit(38, PLACE)],
  ['a delimiter with more in it', unit(35, [0x10], PLACE)],
  ['a parameter set', unit(34, [0xc0])],
])('an HEVC sample loses %s', (_, other) => {
  expect(patched(sampleOf(other, keyframe(IDR), other))).toEqual(sampleOf(keyframe(IDR)));
});

test('it keeps its light levels, from a unit that also holds user data', () => {
  const light = message(144, '\x03\x84\x01\x2c');
  const sample = sampleOf(unit(39, message(5, PLACE), light, [0x80]), keyframe(IDR));
  expect(patched(sample)).toEqual(sampleOf(unit(39, light, [0x80]), keyframe(IDR)));
});

test('every slice of an open keyframe can be made to start afresh', () => {
  const sample = sampleOf(keyframe(CRA), keyframe(CRA, 0x20));
  expect(patched(sample, inspect(sample).restart)).toEqual(sampleOf(keyframe(BLA), keyframe(BLA, 0x20)));
});

test('no keyframe discards the frames before it', () => {
  expect(patched(sampleOf(keyframe(IDR, 0xe0)))).toEqual(sampleOf(keyframe(IDR)));
});

test('a second layer cannot be copied', () => {
  expect(inspect(sampleOf(keyframe(IDR), [IDR << 1, 9, 0xa0])).needsUserData).toBe(true);
});

test.each([
  ['no first slice', keyframe(IDR, 0x20)],
  ['an unknown picture set', keyframe(IDR, 0x90)],
  ['a start code', bytes(keyframe(IDR), [0, 0, 1, 0x55])],
])('a sample with %s is damaged', (_, slice) => {
  expect([slice, keyframe(IDR)].map((one) => inspect(sampleOf(one)).damaged)).toEqual([true, false]);
});
