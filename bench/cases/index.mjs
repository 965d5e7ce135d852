import { captions } from './captions.mjs';
import { oneMoreCut, revert, title } from './changes.mjs';
import { cliStart } from './cli-start.mjs';
import { cold, cold4k, cold1080, coldLongGop, manyCuts, melt, moviePy } from './cold.mjs';
import { cutScale } from './cut-scale.mjs';
import { noGrade, phoneH264, phoneHevc } from './cuts-only.mjs';
import { drop } from './drop.mjs';
import { faces } from './faces.mjs';
import { farm } from './farm.mjs';
import { finished, finishedLong } from './finished.mjs';
import { firstFrame } from './first-frame.mjs';
import { gate } from './gate.mjs';
import { halt } from './halt.mjs';
import { importTimeline } from './import-timeline.mjs';
import { logScale } from './log-scale.mjs';
import { jobsMemory, reverseMemory } from './memory.mjs';
import { merge } from './merge.mjs';
import { photos } from './photos.mjs';
import { prerender } from './prerender.mjs';
import { quality } from './quality.mjs';
import { reviewScale } from './review-scale.mjs';
import { singleCuts } from './single-cuts.mjs';
import { sync } from './sync.mjs';
import { transcript } from './transcript.mjs';
import { zoom } from './zoom.mjs';

/**
 * A case is `{ name, about, large?, run({ pieceOf, pick }) }`, and `run` gives or yields figures.
 * `pick(usual, long, quick?)` chooses a size for the kind of run. A quick run leaves a `large` case out unless it is named.
 */
export const CASES = [
  phoneH264,
  phoneHevc,
  finished,
  finishedLong,
  cold,
  melt,
  cold1080,
  cold4k,
  coldLongGop,
  photos,
  cliStart,
  prerender,
  jobsMemory,
  oneMoreCut,
  title,
  revert,
  noGrade,
  manyCuts,
  cutScale,
  quality,
  moviePy,
  captions,
  zoom,
  firstFrame,
  gate,
  halt,
  logScale,
  reviewScale,
  singleCuts,
  transcript,
  drop,
  importTimeline,
  merge,
  sync,
  faces,
  reverseMemory,
  farm,
];
