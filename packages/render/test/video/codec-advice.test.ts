import { expect, test } from 'vitest';
import { settingForCodec } from '../../src/output/codec-advice.js';

function media(videoCodec, { bits = 8, chroma = '420', transfer = 'sdr', gamut = 'bt709' } = {}) {
  const conform = { sampling: { bits, chroma }, colour: { transfer, gamut }, displayed: { width: 64, height: 48 } };
  return { videoCodec, conform };
}

const H264 = { codec: 'h264', hdr: true };
const HLG = { bits: 10, transfer: 'hlg', gamut: 'bt2020' };
const SOURCE = "transcode({ videoCodec: 'source' })";

test.each([
  ['HEVC in HLG', media('hevc', HLG), H264, SOURCE],
  ['10-bit 4:2:2 H.264', media('h264', { bits: 10, chroma: '422' }), H264, SOURCE],
  ['10-bit H.264 that is kept already', media('h264', { bits: 10 }), { ...H264, likeSource: true }, undefined],
  ['plain H.264', media('h264'), H264, undefined],
  ['4:4:4', media('hevc', { chroma: '444' }), H264, undefined],
  ['12 bits', media('hevc', { bits: 12 }), H264, undefined],
  ['wide-gamut SDR', media('hevc', { gamut: 'bt2020' }), H264, undefined],
  ['HDR that is to be tone-mapped', media('hevc', HLG), { ...H264, hdr: false }, undefined],
])('a codec is advised only where it has the import copied: %s', (_, origin, encoding, setting) => {
  expect(settingForCodec(origin, origin, encoding)).toBe(setting);
});

test("an insert's codec is named, unless its depth would be lost all the same", () => {
  expect(settingForCodec(media('hevc'), media('h264'), H264)).toBe("transcode({ videoCodec: 'hevc' })");
  expect(settingForCodec(media('h264', { bits: 10 }), media('hevc'), { ...H264, codec: 'hevc' })).toBeUndefined();
});
