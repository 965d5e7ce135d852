import { describe, expect, test } from 'vitest';
import { factsOf, outputOf, packTimeline, unpackTimeline } from '#core';
import { audio, edit, edited, played, refusal, stepsOf, still, video } from './editing.js';

describe('in time', () => {
  test.each([
    [{ type: 'trim', start: 2, end: 5 }, '2,5'],
    [{ type: 'trim', start: -2 }, '8,10'],
    [{ type: 'cut', ranges: ['4..6', '1..2', '5..7'] }, '0,1 2,4 7,10'],
    [{ type: 'keep', ranges: ['8..9', '1..3', '2..3'] }, '8,9 1,3 2,3'],
    [{ type: 'keep', ranges: ['0..4', '4..10'] }, '0,10'],
  ])('%j plays %s', async (request, expected) => {
    for (const source of [video(), audio()]) expect(played(await edited(source, request)).join(' ')).toBe(expected);
  });

  test("times are on the parent's timeline", async () => {
    const timeline = await edited(video(), { type: 'trim', start: 4 }, { type: 'cut', ranges: ['..1'] });
    expect(played(timeline)).toEqual([[5, 10]]);
  });

  test('an end past the end is clamped, with a warning', async () => {
    const { effect } = await edit(video(), 'trim', { start: 9, end: 99 });
    expect([effect.after.duration, effect.warnings]).toEqual([1, ['trim.end 99 is past the end; used 0:10']]);
  });

  test.each(['5..5.01', '9.99..10'])('cut skips the sliver %s with a warning', async (sliver) => {
    const { effect } = await edit(video(), 'cut', { ranges: ['1..2', sliver] });
    expect(effect.after.duration).toBe(9);
    expect(effect.warnings).toEqual(['cut.ranges[1] is shorter than one frame and was skipped']);
  });

  test.each([
    ['trim', { start: 10 }, 'OUT_OF_RANGE: trim.start must be before 0:10, received 10'],
    ['trim', { start: -11 }, 'OUT_OF_RANGE: trim.start must be -0:10 or later, received -11'],
    ['trim', { start: 5, end: 2 }, 'INVALID_PARAMS: trim.end must be after the start, 0:05, received 2'],
    ['trim', { start: 10, end: 10 }, 'OUT_OF_RANGE: trim must be at least one frame long'],
    ['cut', { ranges: ['0..'] }, 'OUT_OF_RANGE: cut must leave something to play'],
    ['cut', { ranges: ['1..1.01'] }, 'OUT_OF_RANGE: cut.ranges must be a list with a range'],
    ['cut', { ranges: ['1..2', '11..12'] }, 'OUT_OF_RANGE: cut.ranges[1].start must be before 0:10'],
  ])('%s %j is refused', async (type, params, message) => {
    expect(await refusal(() => edit(video(), type, params))).toContain(message);
  });
});

describe('of the picture', () => {
  test.each([
    [{ type: 'crop', aspect: '9:16' }, [['crop', { x: 438, y: 0, width: 404, height: 720 }]]],
    [{ type: 'crop', aspect: 1, gravity: 'right' }, [['crop', { x: 560, y: 0, width: 720, height: 720 }]]],
    [{ type: 'crop', x: 3, y: 5, width: 101, height: 50 }, [['crop', { x: 3, y: 5, width: 100, height: 50 }]]],
    [{ type: 'crop', aspect: '16:9' }, []],
    [{ type: 'resize', width: 640 }, [['scale', { width: 640, height: 360 }]]],
    [{ type: 'resize', width: 64, height: 64, fit: 'stretch' }, [['scale', { width: 64, height: 64 }]]],
    [
      { type: 'resize', width: 64, height: 64, background: 'red' },
      [
        ['scale', { width: 64, height: 36 }],
        ['pad', { x: 0, y: 14, width: 64, height: 64, background: '#ff0000ff' }],
      ],
    ],
    [
      { type: 'resize', width: 64, height: 64, fit: 'cover' },
      [
        ['crop', { x: 280, y: 0, width: 720, height: 720 }],
        ['scale', { width: 64, height: 64 }],
      ],
    ],
    [{ type: 'flip', direction: 'vertical' }, [['flip', { direction: 'vertical' }]]],
    [{ type: 'grade', saturation: 0, contrast: 1 }, [['grade', { saturation: 0 }]]],
    [{ type: 'grade', gamma: 1 }, []],
  ])('%j', async (request, steps) => {
    expect(stepsOf(await edited(video(), request))).toEqual(steps);
  });

  test("pixels are in the parent's displayed frame", async () => {
    const turned = await edited(video(), { type: 'rotate', degrees: 90 });
    expect(factsOf(turned)).toMatchObject({ width: 720, height: 1280 });
    expect(await refusal(() => edit(turned, 'crop', { x: 0, y: 0, width: 800, height: 100 }))).toBe(
      'OUT_OF_RANGE: crop must lie inside the 720x1280 frame, received 800x100 at x 0, y 0',
    );
  });

  test('video is made even with a warning, and a still is left odd', async () => {
    const [moving, fixed] = await Promise.all([video(), still()].map((from) => edit(from, 'resize', { width: 201 })));
    expect([moving.effect.after.width, moving.effect.warnings.length]).toEqual([200, 1]);
    expect([fixed.effect.after.width, fixed.effect.warnings.length]).toEqual([201, 0]);
  });

  test('removed material takes the edits that are unranged or enclose it', async () => {
    const { clips } = await edited(
      video(),
      { type: 'cut', ranges: ['2..3', '6..7'] },
      { type: 'grade', start: 1, end: 5, gamma: 2 },
      { type: 'flip', direction: 'vertical' },
    );
    const removed = clips.filter(({ hidden }) => hidden);
    expect(removed.map(({ picture }) => picture.map(({ step }) => step.type))).toEqual([['grade', 'flip'], ['flip']]);
  });
});

describe('transcode', () => {
  test('each kind has its defaults', () => {
    expect([video(), audio(), still()].map((timeline) => outputOf(timeline).format)).toEqual(['mp4', 'mp3', 'jpeg']);
    expect(outputOf(video()).video).toMatchObject({ codec: 'h264', crf: 20, preset: 'veryfast' });
  });

  test('the latest value of each setting wins, and outlasts a cut', async () => {
    const timeline = await edited(
      video(),
      { type: 'transcode', crf: 30, fps: 29.97, format: 'webm' },
      { type: 'transcode', crf: 0 },
      { type: 'trim', end: 1 },
    );
    expect(outputOf(timeline).video).toMatchObject({ codec: 'vp9', crf: 0, rate: [30000, 1001] });
    expect(factsOf(timeline).fps).toBe(30);
  });
});

test.each([
  ['trim', { end: 1 }, still],
  ['grade', { start: 1, gamma: 2 }, still],
  ['crop', { aspect: 1 }, audio],
  ['transcode', { crf: 20 }, still],
  ['transcode', { format: 'png' }, video],
  ['transcode', { format: 'webm', videoCodec: 'h264' }, video],
])('%s %j does not suit every kind', async (type, params, source) => {
  expect(await refusal(() => edit(source(), type, params))).toMatch(/^UNSUPPORTED/);
});

test('a frame too large to render is refused', async () => {
  expect(await refusal(() => edit(video(), 'resize', { width: 100_000 }))).toMatch(/^LIMIT_EXCEEDED/);
});

test('a snapshot holds the whole timeline', async () => {
  const timeline = await edited(
    video(),
    { type: 'keep', ranges: ['4..6', '1..5'] },
    { type: 'grade', start: 1, contrast: 2 },
    { type: 'transcode', crf: 30 },
  );
  expect(unpackTimeline(packTimeline(timeline))).toEqual(timeline);
});
