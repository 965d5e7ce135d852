import type { Rgb } from '#core';

/** What a `#rrggbbaa` colour becomes in a format without alpha: itself, laid over white. */
export function opaque(colour: string): Rgb {
  const byte = (index: number) => Number.parseInt(colour.slice(1 + 2 * index, 3 + 2 * index) || 'ff', 16);
  const channel = (index: number) => Math.round(255 - ((255 - byte(index)) * byte(3)) / 255);
  return [channel(0), channel(1), channel(2)];
}
