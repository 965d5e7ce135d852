const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;

let graphemes: Intl.Segmenter | undefined;

/** The lines as typed. A tab is a space, and other control characters draw nothing. */
export function paragraphsOf(text: string): string[] {
  const printable = (line: string) =>
    line
      .replaceAll('\t', ' ')
      .replace(/\p{Cc}/gu, '')
      .replace(/\p{Cs}/gu, '\ufffd');
  return text.split(LINE_BREAK).map((line) => printable(line).normalize('NFC'));
}

/** What a reader counts as characters: a letter with its accents is one, and so is a flag. */
export function charactersOf(text: string): string[] {
  // Segmenting is slow, and nothing below the combining accents joins its neighbour.
  if (/^[ -\u02ff]*$/.test(text)) return [...text];
  graphemes ??= new Intl.Segmenter('und', { granularity: 'grapheme' });
  return Array.from(graphemes.segment(text), ({ segment }) => segment);
}
