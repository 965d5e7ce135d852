import { z } from 'zod';

const NAMED = new Map(
  Object.entries({
    transparent: '00000000',
    black: '000000',
    white: 'ffffff',
    gray: '808080',
    grey: '808080',
    silver: 'c0c0c0',
    red: 'ff0000',
    maroon: '800000',
    brown: 'a52a2a',
    orange: 'ffa500',
    gold: 'ffd700',
    yellow: 'ffff00',
    olive: '808000',
    lime: '00ff00',
    green: '008000',
    teal: '008080',
    cyan: '00ffff',
    blue: '0000ff',
    navy: '000080',
    purple: '800080',
    magenta: 'ff00ff',
    pink: 'ffc0cb',
  }),
);

/** A colour as `#rrggbbaa`, or undefined if the text is none. */
export function rgba(text: string): string | undefined {
  const word = text.trim().toLowerCase();
  const digits = NAMED.get(word) ?? /^(?:#|0x)?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.exec(word)?.[1];
  return digits && `#${(digits.length <= 4 ? digits.replace(/./g, '$&$&') : digits).padEnd(8, 'f')}`;
}

const EXPECTED = 'a colour such as "#ff8800", "#00000080" or "white"';

export const colour = z.string({ error: EXPECTED }).refine((text) => rgba(text) !== undefined, { error: EXPECTED });
