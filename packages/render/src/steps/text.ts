import type { BuiltInSteps } from '#core';
import type { PictureContext } from '../types/filter.js';
import { type Stamp, stamping } from './stamp.js';

type Text = BuiltInSteps['text'];

async function stampOf({ text, opacity, ...resolvedStyle }: Text, { read, signal }: PictureContext) {
  // The shaper is loaded only by a render that has text.
  const { typeset } = await import('../raster/text/typeset.js');
  const drawing = await typeset(text, resolvedStyle, read, { signal });
  return drawing && { content: { svg: drawing.svg }, box: drawing.box, opacity };
}

/** The captions that an edit leaves alone keep their arguments, so the next render typesets only the others. */
const stamps = new WeakMap<Text, Stamp | undefined>();

export const text = stamping<Text>(async (args, context) => {
  if (!stamps.has(args)) stamps.set(args, await stampOf(args, context));
  // Reading is what ties a render to the font's file.
  else if (args.font !== undefined) await context.read(args.font);
  return stamps.get(args);
});
