import type { Step } from '../../timeline/ops.js';
import type { ResolvedTextStyle } from '../../timeline/steps.js';
import type { CaptionText } from '../../timeline/styled-text.js';
import type { Applied } from '../../timeline/timeline.js';
import { joined } from '../../words/emphasis.js';
import { clearOf } from './clear.js';
import type { ShownCaption } from './lay-out.js';

/** Marks the text steps that are captions. */
const CAPTION = { caption: true };

/** Captions in one place are stacked. One that belongs at the top goes there, unless the style has moved them all. */
function stepsFor(showing: readonly ShownCaption[], resolvedStyle: ResolvedTextStyle): Step[] {
  const isRaised = ({ top }: CaptionText) => Boolean(top) && resolvedStyle.anchor.y === 1;
  return [false, true].flatMap((raised) => {
    const stack = showing.filter((caption) => isRaised(caption) === raised);
    if (stack.length === 0) return [];
    const anchor = raised ? { ...resolvedStyle.anchor, y: 0 } : resolvedStyle.anchor;
    const styled = joined(stack, '\n');
    const titles = stack.flatMap((caption) => caption.titles ?? []);
    // The highlight follows whoever began last.
    const { highlight, text } = stack.at(-1) as ShownCaption;
    const offset = styled.text.length - text.length;
    const args = Object.assign(
      clearOf(titles, styled.text, { ...resolvedStyle, anchor }),
      CAPTION,
      styled,
      highlight && { highlight: { ...highlight, start: highlight.start + offset, end: highlight.end + offset } },
    );
    return [{ type: 'text', version: 1, args: args as unknown as Step['args'] }];
  });
}

/** Equal for captions that are drawn alike. */
function lookOf({ text, emphasis = [], top, titles = [], highlight }: ShownCaption): string {
  const styled = emphasis.map(({ start, end, bold, italic }) => `${start} ${end} ${bold} ${italic}`);
  const lit = highlight && `${highlight.start} ${highlight.end} ${highlight.color}`;
  return `${text.length} ${text} ${top} ${styled} ${lit} ${titles.length > 0 && JSON.stringify(titles)}`;
}

/** Steps by the look of the captions that they draw. */
export type StepsByLook = Map<string, Applied[]>;

/**
 * The steps for the captions on screen, which it adds to `made`. Those that an edit leaves alone are the same objects
 * as before it, so neither a diff nor a render need read them again.
 */
export function captionSteps(
  showing: readonly ShownCaption[],
  { style, by }: { style: ResolvedTextStyle; by: string },
  made: StepsByLook,
  earlier?: StepsByLook,
): Applied[] {
  const inOrder = showing.length > 1 ? showing.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0)) : showing;
  const key = inOrder.map(lookOf).join();
  const applied = earlier?.get(key) ?? stepsFor(inOrder, style).map((step) => ({ step, by }));
  made.set(key, applied);
  return applied;
}
