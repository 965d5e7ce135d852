import { type Clip, canonical, placed, Ratio, type Step, type Timeline } from '#core';
import type { Edges } from './fade.js';
import { type SoundSource, soundSourceOf } from './track.js';

/** Sound that plays on from one place in one source. All counts are in samples at the output's rate. */
export interface Run extends Edges {
  /** An index into the plan's sources; null for silence. */
  source: number | null;
  from: number;
  speed: Ratio;
}

/** Runs in a row that pass through the same steps. */
export interface Passage<Treatment = Step> {
  steps: Treatment[];
  runs: Run[];
}

/** All that decides how a timeline sounds. Timelines that sound the same have equal plans. */
export interface SoundPlan {
  sources: SoundSource[];
  passages: Passage[];
}

interface Cue {
  source: number | null;
  steps: Step[];
  speed: Ratio;
  /** Seconds on the timeline. */
  start: Ratio;
  end: Ratio;
  /** The second of the source that would play at the timeline's 0, were the cue to reach back so far. */
  phase: Ratio;
}

const playsOn = (before: Cue, after: Cue) =>
  before.source === after.source && Ratio.equal(before.speed, after.speed) && Ratio.equal(before.phase, after.phase);

const sameSteps = (left: readonly Step[], right: readonly Step[]) =>
  left.length === right.length &&
  left.every((step, at) => step === right[at] || canonical(step) === canonical(right[at]));

function cueOf(clip: Clip, firstTick: number, rate: Ratio, source: number | null): Cue {
  const [start, end] = [Ratio.div([firstTick, 1], rate), Ratio.div([firstTick + clip.length, 1], rate)];
  const steps = clip.sound.map(({ step }) => step);
  if (source === null) return { source, steps, speed: Ratio.ONE, start, end, phase: Ratio.ZERO };
  const speed = Ratio.div(Ratio.mul(clip.perTick, rate), clip.media.rate);
  const phase = Ratio.sub(Ratio.div(clip.at, clip.media.rate), Ratio.mul(start, speed));
  return { source, steps, speed, start, end, phase };
}

/** What plays, with neighbours that continue each other joined. */
function cuesOf({ clips, rate }: Timeline): { sources: SoundSource[]; cues: Cue[] } {
  const sources = new Map<string, { index: number; source: SoundSource }>();
  const indexOf = (source: SoundSource) => {
    const name = `${source.sha256} ${source.track}`;
    const known = sources.get(name) ?? { index: sources.size, source };
    sources.set(name, known);
    return known.index;
  };
  const cues: Cue[] = [];
  for (const { clip, start } of placed(clips)) {
    const source = soundSourceOf(clip.media);
    const [last, cue] = [cues.at(-1), cueOf(clip, start, rate, source && indexOf(source))];
    if (last && playsOn(last, cue) && sameSteps(last.steps, cue.steps)) last.end = cue.end;
    else cues.push(cue);
  }
  return { sources: [...sources.values()].map(({ source }) => source), cues };
}

/**
 * Places each run from its exact time on the timeline, so rounding never adds up.
 * `seconds` is the length of the output, which another frame rate makes up to a frame longer than the timeline.
 */
export function planSound(timeline: Timeline, sampleRate: number, seconds: Ratio): SoundPlan {
  const samples = (time: Ratio) => Ratio.mul(time, [sampleRate, 1]);
  const sampleAt = (time: Ratio) => Ratio.round(samples(time));
  const { sources, cues } = cuesOf(timeline);
  const passages: Passage[] = [];
  const add = (steps: Step[], run: Run) => {
    const last = passages.at(-1);
    if (run.length <= 0) return;
    if (last && sameSteps(last.steps, steps)) last.runs.push(run);
    else passages.push({ steps, runs: [run] });
  };
  // Stretching does not keep the waveform's phase, so only sound at its own speed joins without a fade.
  const isCut = (before?: Cue, after?: Cue) =>
    Boolean(before && after && !(playsOn(before, after) && Ratio.equal(after.speed, Ratio.ONE)));

  for (const [index, cue] of cues.entries()) {
    const { source, speed, phase } = cue;
    const start = sampleAt(cue.start);
    const from = source === null ? 0 : Ratio.round(Ratio.add(samples(phase), Ratio.mul([start, 1], speed)));
    const [fadeIn, fadeOut] = [isCut(cues[index - 1], cue), isCut(cue, cues[index + 1])];
    add(cue.steps, { source, from, speed, length: sampleAt(cue.end) - start, fadeIn, fadeOut });
  }
  const length = sampleAt(seconds) - sampleAt(cues.at(-1)?.end ?? Ratio.ZERO);
  add([], { source: null, from: 0, speed: Ratio.ONE, length, fadeIn: false, fadeOut: false });
  return { sources, passages };
}
