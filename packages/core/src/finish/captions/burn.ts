import { isSame } from '../../json.js';
import { Ratio } from '../../time/ratio.js';
import type { Ticks } from '../../time/ticks.js';
import { ClipIndex } from '../../timeline/clip-index.js';
import type { Size } from '../../timeline/media.js';
import type { Range } from '../../timeline/ops.js';
import type { Applied, Clip, Timeline } from '../../timeline/timeline.js';
import { captionsOf } from '../../words/spoken.js';
import { finishesNamed } from '../settings.js';
import { resolveTextStyle, type TextStyle } from '../text-style.js';
import { titleBoxes } from './clear.js';
import { type Caption, dividedCaptions, type Following, passagesOf } from './divide.js';
import { captionIntervals } from './intervals.js';
import { type CaptionDesign, type ShownCaption, shownCaptions } from './lay-out.js';
import { captionStyle } from './presets.js';
import { isMoved, type Section, sectionsOf } from './sections.js';
import { captionSteps, type StepsByLook } from './steps.js';

/** What was made of a section, to serve again for as long as it only moves. Its ticks count from its origin. */
interface Made {
  section: Section;
  /** Its first caption, and where its last ends. Absent if it has none. */
  extent?: { first: Following; end: Ticks };
  steps: StepsByLook;
  /** Its clips with their captions, and what else they were made from. */
  burnt?: { bare: Clip[]; following?: Following; clips: Clip[] };
}

/** What the last timeline with these captions left behind. It saves time, and never changes a result. */
interface Memory {
  basis: string;
  sections: Map<string, Made>;
  /** Of captions that have no layout, and so no sections. */
  steps: StepsByLook;
}

const memories = new WeakMap<TextStyle, Memory>();

/** The clips, which start at the tick `offset`, with the steps of the captions on them. */
function withCaptions(
  clips: readonly Clip[],
  offset: Ticks,
  captions: readonly ShownCaption[],
  stepsOf: (showing: readonly ShownCaption[]) => Applied[],
): Clip[] {
  const [clipIndex, shown] = [ClipIndex.of(clips), captionIntervals(captions)];
  const spans = shown.map(({ start, end }) => clipIndex.spanOf({ start: start - offset, end: end - offset }));
  let index = 0;
  return clipIndex.replace(spans, (inside) => {
    const applied = stepsOf(shown[index++]?.showing ?? []);
    return inside.map((clip) => ({ ...clip, picture: clip.picture.concat(applied) }));
  });
}

const moved = ({ start, speaker, top }: Following, by: Ticks): Following => ({
  start: Ratio.add(start, [by, 1]),
  speaker,
  top,
});

function extentOf(captions: readonly Caption[], origin: Ticks): Made['extent'] {
  const end = captions.reduce((latest, caption) => Math.max(latest, Ratio.round(caption.end)), 0);
  return captions[0] && { first: moved(captions[0], -origin), end: end - origin };
}

/** Lays out only the sections that have changed, and gives the others the very clips that they had. */
function burnSections(
  timeline: Timeline,
  design: CaptionDesign & { by: string; clearIn?: Size },
  { sections: known }: Memory,
  earlier?: Memory,
): Clip[] {
  const { list, layout, clearIn } = design;
  const sections = sectionsOf(passagesOf(timeline, list, layout)).flatMap((section) => {
    const before = earlier?.sections.get(section.name);
    const isKept = before !== undefined && isMoved(before.section, section);
    const captions = isKept ? undefined : dividedCaptions(section.passages, layout, timeline);
    const made: Made = isKept
      ? before
      : { section, extent: extentOf(captions ?? [], section.origin), steps: before?.steps ?? new Map() };
    known.set(section.name, made);
    const { extent } = made;
    return extent
      ? [{ section, captions, made, first: moved(extent.first, section.origin), end: section.origin + extent.end }]
      : [];
  });
  // A section reaches to the next, since its last caption may stay until then.
  const shown = sections.flatMap((own, index) => {
    const next = sections[index + 1]?.first;
    const range = { start: Ratio.round(own.first.start), end: next ? Ratio.round(next.start) : own.end };
    return range.start < range.end ? [{ own, next, range }] : [];
  });

  const clipIndex = ClipIndex.of(timeline.clips);
  const titlesIn = (range: Range) =>
    clearIn ? clipIndex.within(clipIndex.spanOf(range)).flatMap((clip) => titleBoxes(clip, clearIn)) : [];
  const queue = shown.values();
  return clipIndex.replace(
    shown.map(({ range }) => clipIndex.spanOf(range)),
    (bare) => {
      const { own, next, range } = queue.next().value as (typeof shown)[number];
      const { section, made } = own;
      const following = next && moved(next, -section.origin);
      if (made.burnt && isSame(made.burnt.following, following) && isSame(made.burnt.bare, bare))
        return made.burnt.clips;

      const captions = own.captions ?? dividedCaptions(section.passages, layout, timeline);
      const [before, steps] = [made.steps, new Map()];
      const stepsOf = (showing: readonly ShownCaption[]) => captionSteps(showing, design, steps, before);
      const clips = withCaptions(bare, range.start, shownCaptions(captions, next, design, titlesIn), stepsOf);
      Object.assign(made, { steps, burnt: { bare, following, clips } });
      return clips;
    },
  );
}

/** The timeline's clips, with its captions as steps if they are to be drawn. */
export function burnCaptions(timeline: Timeline, canvas: Size): readonly Clip[] {
  const settings = finishesNamed(timeline, 'captions').at(-1);
  if (!settings?.burn) return timeline.clips;
  const { style: asked, layout, list, by } = settings;
  const { clips, rate, words } = timeline;
  const style = layout ? captionStyle(asked, layout, canvas) : resolveTextStyle(asked, canvas, 'caption');
  const basis = JSON.stringify([style, by, list, layout, rate, canvas, words.at(-1)?.language]);
  const [last, memory]: [Memory | undefined, Memory] = [
    memories.get(asked),
    { basis, sections: new Map(), steps: new Map() },
  ];
  const earlier = last?.basis === basis ? last : undefined;
  memories.set(asked, memory);

  if (layout) {
    const mayMove = asked.y === undefined && clips.some((clip) => titleBoxes(clip, canvas).length > 0);
    const design = { list, layout, style, rate, by, clearIn: mayMove ? canvas : undefined };
    return burnSections(timeline, design, memory, earlier);
  }
  const captions = captionsOf(timeline, list).map((caption) => ({
    ...caption,
    start: Ratio.round(caption.start),
    end: Ratio.round(caption.end),
  }));
  return withCaptions(clips, 0, captions, (showing) =>
    captionSteps(showing, { style, by }, memory.steps, earlier?.steps),
  );
}
