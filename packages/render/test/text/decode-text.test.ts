import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/text/decode-text.js';

const cue = (words) => `1\r\n00:00:01,000 --> 00:00:02,000\r\n${words}\r\n`;
const WESTERN = cue('“Ça coûte 5 €” – naïve, größer…');

test.each(['utf-8', 'utf-16le', 'utf-16be', 'utf-32le'])('%s is read with a byte order mark', (encoding) => {
  expect(decodeText(iconv.encode(WESTERN, encoding, { addBOM: true }))).toBe(WESTERN);
});

test.each([
  ['utf-8', WESTERN],
  ['utf-16le', WESTERN],
  ['utf-16be', WESTERN],
  ['windows-1252', WESTERN],
  ['windows-1252', 'é'],
  ['windows-1251', cue('Это был самый обычный день, и никто не знал, что произойдёт дальше.')],
  ['shift_jis', cue('これは日本語の字幕です。今日はとてもいい天気ですね。')],
  ['utf-8', ''],
])('%s is read without one', (encoding, text) => {
  expect(decodeText(iconv.encode(text, encoding))).toBe(text);
});
