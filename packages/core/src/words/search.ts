/** Each of these is a word of its own, as nothing parts them. The mark of a long vowel belongs to no script. */
const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\u30fc\uff70]`;
const LETTERS = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`;
/** A word as it is compared: without case or punctuation. */
const TOKEN = new RegExp(String.raw`${UNSPACED}\p{M}*|${LETTERS}(?:['\u2019-]${LETTERS})*`, 'gu');

/** A place in a list of texts: which of them, and how far into it. */
interface Spot {
  index: number;
  offset: number;
}

export interface Match {
  first: Spot;
  last: Spot;
}

export function tokensOf(texts: readonly string[]) {
  return texts.flatMap((text, index) =>
    [...text.matchAll(TOKEN)].map(({ 0: word, index: offset }) => ({
      word: word.normalize('NFC').toLowerCase().replaceAll('’', "'"),
      first: { index, offset },
      last: { index, offset: offset + word.length },
    })),
  );
}

/** Each place where the texts, read on from one to the next, say the phrase. */
export function findPhrase(texts: readonly string[], phrase: string): Match[] {
  const [tokens, wanted] = [tokensOf(texts), tokensOf([phrase])];
  const matches: Match[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [first, last] = [tokens[at], tokens[at + wanted.length - 1]];
    if (!first || !last || wanted.length === 0) break;
    if (!wanted.every(({ word }, offset) => tokens[at + offset]?.word === word)) continue;
    matches.push({ first: first.first, last: last.last });
    at += wanted.length - 1;
  }
  return matches;
}

export const hasWords = (text: string): boolean => tokensOf([text]).length > 0;
