import { secondsOf } from '../time/format.js';
import type { Span, TimelineClip } from '../timeline/facts.js';
import type { Range } from '../timeline/ops.js';
import type { BuiltInSteps } from '../timeline/steps.js';
import { type Applied, placed, type Timeline } from '../timeline/timeline.js';
import { subtitlesOf } from './finished.js';
import { finishesNamed } from './settings.js';
import { listTracks } from './tracks.js';

const KINDS = ['cutaway', 'overlay', 'title', 'caption', 'sound', 'music'] as const;

/** Something that plays beside the main clips. `name` is a file's name, or the text that is shown. */
export interface RowItem extends Span {
  name: string;
  /** The id of the edit that added it. */
  record: string;
  /** For a cutaway: what it shows of its source. */
  clip?: TimelineClip;
}

/** Items of one kind, in order. None overlaps another. */
export interface TrackRow {
  kind: (typeof KINDS)[number];
  items: RowItem[];
}

type Found = RowItem & Pick<TrackRow, 'kind'>;

function drawnBy({ step }: Applied): Pick<Found, 'kind' | 'name'> | undefined {
  if (step.type === 'text') return { kind: 'title', name: String(step.args.text) };
  const { image } = step.type === 'overlay' ? (step.args as Partial<BuiltInSteps['overlay']>) : {};
  return image && { kind: 'overlay', name: image.name };
}

/** Titles and still overlays, which are steps of the clips. Each is one item for as long as it stays, across cuts. */
function drawnItems({ clips, rate }: Timeline): Found[] {
  const runs: (Omit<Found, keyof Span> & Range)[] = [];
  const latest = new Map<string, Range>();
  for (const { clip, start } of placed(clips)) {
    for (const applied of clip.picture) {
      const drawn = drawnBy(applied);
      if (!drawn) continue;
      const [key, end] = [`${applied.by} ${drawn.name}`, start + clip.length];
      const earlier = latest.get(key);
      if (earlier && earlier.end >= start) earlier.end = end;
      else {
        const run = { ...drawn, record: applied.by, start, end };
        latest.set(key, run);
        runs.push(run);
      }
    }
  }
  return runs.map((run) => ({ ...run, start: secondsOf(run.start, rate), end: secondsOf(run.end, rate) }));
}

function captionItems(timeline: Timeline): Found[] {
  const record = finishesNamed(timeline, 'captions').at(-1)?.by;
  if (record === undefined) return [];
  return subtitlesOf(timeline).map(({ text, start, end }) => ({ kind: 'caption', name: text, record, start, end }));
}

/** Puts each item in the first row that has room for it. */
function packed(items: RowItem[]): RowItem[][] {
  const rows: RowItem[][] = [];
  for (const item of items.toSorted((a, b) => a.start - b.start)) {
    const row = rows.find((each) => (each.at(-1) as RowItem).end <= item.start);
    if (row) row.push(item);
    else rows.push([item]);
  }
  return rows;
}

/** All that plays beside the main clips, in the rows in which an editor would draw it. */
export function rowsOfTracks(timeline: Timeline): TrackRow[] {
  const layered = listTracks(timeline).flatMap(({ kind, name, record, clips }) =>
    clips.map(
      (clip): Found => ({ kind, name, record, start: clip.start, end: clip.end, ...(kind === 'cutaway' && { clip }) }),
    ),
  );
  const found = [...layered, ...drawnItems(timeline), ...captionItems(timeline)];
  return KINDS.flatMap((wanted) =>
    packed(found.flatMap(({ kind, ...item }) => (kind === wanted ? item : []))).map((items) => ({
      kind: wanted,
      items,
    })),
  );
}
