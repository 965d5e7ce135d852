import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { checkLimit } from '#core';

// Nearly every file is UTF-8, so the tables of the other encodings are loaded only for a file that is not.
const require = createRequire(import.meta.url);
const iconv = (): typeof import('iconv-lite') => require('iconv-lite');
const chardet = (): typeof import('chardet') => require('chardet');

const WESTERN = 'windows-1252';
const SAMPLE_BYTES = 65_536;
const MARKS = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
  ['efbbbf', 'utf-8'],
] as const;

/** UTF-16 without a mark shows in the zero half of each digit, space and line break. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  const zerosAt = (parity: number) => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(even - odd) * 10 <= sample.length) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

/** A detector guesses wildly at a few accents, so Western text gets the benefit of the doubt. */
function legacyEncoding(sample: Buffer): string {
  const guesses = chardet()
    .analyse(sample)
    .filter(({ name }) => !name.startsWith('UTF') && iconv().encodingExists(name));
  const [best] = guesses;
  const western = guesses.find(({ name }) => name === WESTERN || name === 'ISO-8859-1');
  const runs = sample.toString('latin1').match(/[\x80-\xff]+/g) ?? [];
  const otherScript = runs.filter((run) => run.length > 3).length * 4 > runs.length;
  const otherLanguage = runs.length >= 20 && best && best.confidence > 1.5 * (western?.confidence ?? 0);
  if (!best || best === western || !(otherScript || otherLanguage)) return WESTERN;
  return best.name;
}

function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const unicode = MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? unmarkedUtf16(sample);
  return unicode ?? (isUtf8(bytes) ? 'utf-8' : legacyEncoding(sample));
}

/** The text of a file as people save it: UTF-8, UTF-16 or a Windows code page, with any byte order mark removed. */
export function decodeText(bytes: Uint8Array, name = 'A text file'): string {
  checkLimit('textFile', bytes.length, name);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const encoding = encodingOf(buffer);
  return encoding === 'utf-8' ? new TextDecoder().decode(buffer) : iconv().decode(buffer, encoding);
}
