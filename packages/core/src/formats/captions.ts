import { CutlogError } from '../errors.js';
import { checkLimit } from '../limits.js';
import { quote } from '../text.js';
import type { TimedText } from '../words/anchor.js';

const STAMP = String.raw`(?:(\d{1,4}):)?(\d{1,3}):(\d{1,3})(?:(?:[.,]|:(?=\d{3}))(\d{1,9}))?`;
const TIMING = new RegExp(String.raw`^${STAMP}\s{0,9}[-–—]{1,3}\s?>\s{0,9}${STAMP}(?:\s|$)`);
/** A mistyped timing must not pass for a line of the cue before it. */
const LOOKS_LIKE_TIMING = /^[\d:.,\s-]{3,40}-->|^\d{1,4}:\d\S{0,20}\s{0,9}-{1,3}>|^(?:[\d:]{5,12}[.,]\d{3}\W{0,9}){2}$/;
const VTT_BLOCK = /^(?:NOTE(?:\s|$)|(?:STYLE|REGION)$)/;
/** YouTube's automatic captions time each word, and start each cue with the line before it. */
const ROLLING = /<[\d:.]{5,14}><c>/;
/** The markup of SRT and VTT. Anything else between angle brackets is the author's text. */
const MARKUP =
  /<\/?(?:[biuc]|font|v|lang|ruby|rt)(?:[.\s][^<>\n]{0,200})?>|<[\d:.]{5,14}>|\{\\(?:an?\d{1,2}|[biu][01]|pos\([\d.,\s-]{1,40}\))\}/gi;
const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: '\u00a0',
  lrm: '\u200e',
  rlm: '\u200f',
};

export function unreadableText(name: string, cause: string, line?: number): CutlogError {
  return new CutlogError('INVALID_PARAMS', `${quote(name)}${line === undefined ? '' : `, line ${line}`}: ${cause}`, {
    hint: "Captions are SRT or VTT; a transcript may also be Whisper's JSON",
    details: { file: name, line },
  });
}

function secondsOf([hours = '0', minutes = '0', seconds = '0', fraction = '0']: (string | undefined)[]): number {
  return Number((Number(hours) * 3600 + Number(minutes) * 60 + Number(`${seconds}.${fraction}`)).toFixed(6));
}

function plainText(lines: readonly string[], isVtt: boolean): string {
  const decode = (entity: string, name: string) => {
    const code = name.startsWith('#') ? Number(name.replace(/^#x/i, '0x').replace('#', '')) : undefined;
    if (code !== undefined) return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : entity;
    return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] as string) : entity;
  };
  const bare = lines
    .flatMap((line) => line.split(/<br ?\/?>/i))
    .map((line) => line.replace(MARKUP, '').replace(/ {2,}/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
  return isVtt ? bare.replace(/&(#x[\da-f]{1,6}|#\d{1,7}|[a-z]{2,4});/gi, decode) : bare;
}

/** A cue's own lines, out of all that lies between its timing and the next. */
function bodyOf(between: readonly string[], isVtt: boolean, nextNumber: number | undefined): string[] {
  const lines = [...between];
  const place = lines.findLastIndex(Boolean);
  const [last = '', isApart] = [lines[place], lines[place - 1] === ''];
  // With a blank line missing before it, or one too many after it, a number is the next cue's only if it is expected.
  const isLabel =
    isApart && place === lines.length - 1
      ? isVtt || /^\d+$/.test(last)
      : last === String(nextNumber) && (isApart || place === lines.length - 1);
  if (nextNumber !== undefined && isLabel) lines.length = place;
  const aside = isVtt ? lines.findIndex((line, index) => lines[index - 1] === '' && VTT_BLOCK.test(line)) : -1;
  return aside < 0 ? lines : lines.slice(0, aside);
}

function unrolled(cues: readonly TimedText[]): TimedText[] {
  return cues.map((cue, index) => {
    const [first, ...rest] = cue.text.split('\n');
    return first === cues[index - 1]?.text.split('\n').at(-1) ? { ...cue, text: rest.join('\n') } : cue;
  });
}

/** Reads SRT and VTT as people save them. Cues with no text are left out. */
export function parseCaptions(text: string, name: string): TimedText[] {
  const lines = text
    .replaceAll('\ufeff', '')
    .split(/\r{0,2}\n|\r/)
    .map((line) => line.trim());
  const isVtt = lines.find(Boolean)?.startsWith('WEBVTT') ?? false;
  const timings = lines.flatMap((line, index) => {
    const found = TIMING.exec(line);
    if (found) return [{ index, start: secondsOf(found.slice(1, 5)), end: secondsOf(found.slice(5, 9)) }];
    if (!LOOKS_LIKE_TIMING.test(line)) return [];
    throw unreadableText(
      name,
      `expected times such as 00:00:01,000 --> 00:00:02,500, received ${quote(line)}`,
      index + 1,
    );
  });
  if (timings.length === 0)
    throw unreadableText(name, 'it has no cue, which starts with times such as 00:00:01,000 --> 00:00:02,500', 1);
  checkLimit('items', timings.length, quote(name));

  const cues = timings.map(({ index, start, end }, position) => {
    if (end < start) throw unreadableText(name, 'the cue ends before it starts', index + 1);
    const next = timings[position + 1]?.index;
    const label = lines[index - 1] || lines[index - 2] || '';
    const number = /^\d+$/.test(label) ? Number(label) : Number.NaN;
    const body = bodyOf(lines.slice(index + 1, next), isVtt, next === undefined ? next : number + 1);
    const cue = { text: plainText(body, isVtt), start, end };
    checkLimit('text', cue.text.length, `${quote(name)}, line ${index + 1},`);
    return cue;
  });
  return (isVtt && ROLLING.test(text) ? unrolled(cues) : cues)
    .filter((cue) => cue.text !== '')
    .sort((a, b) => a.start - b.start);
}

function stamp(seconds: number, decimalMark: string): string {
  const milliseconds = Math.round(seconds * 1000);
  const digits = (value: number, count = 2) => String(Math.floor(value)).padStart(count, '0');
  const clock = [milliseconds / 3_600_000, (milliseconds / 60_000) % 60, (milliseconds / 1000) % 60];
  return `${clock.map((part) => digits(part)).join(':')}${decimalMark}${digits(milliseconds % 1000, 3)}`;
}

export type CaptionFormat = 'srt' | 'vtt';

export function writeCaptions(cues: readonly TimedText[], format: CaptionFormat): string {
  const mark = format === 'srt' ? ',' : '.';
  // SRT has no escapes, so an arrow, which would start a cue, is drawn with another character.
  const escaped = (text: string) =>
    format === 'srt'
      ? text.replaceAll('-->', '⟶')
      : text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const blocks = cues.map(({ text, start, end }, index) => {
    const body = escaped(text)
      .split(/[\r\n]+/)
      .filter((line) => line.trim() !== '')
      .join('\n');
    return `${index + 1}\n${stamp(start, mark)} --> ${stamp(end, mark)}\n${body}\n\n`;
  });
  return (format === 'vtt' ? 'WEBVTT\n\n' : '') + blocks.join('');
}
