import { isSame } from '../json.js';
import { UseMap } from '../mapping/use-map.js';
import { ClipIndex } from '../timeline/clip-index.js';
import { liesIn } from '../timeline/lay-out.js';
import type { Box, Media } from '../timeline/media.js';
import type { Op, StepOp } from '../timeline/ops.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import { IDENTITY, rebaseConflict, reframings } from './frames.js';

/** The overlays of a clip whose boxes are in its final frame, each with the file that it shows. */
function overlaysOf({ picture }: Clip) {
  const lastMove = picture.findLastIndex(({ step }) => step.geometry || step.type === 'zoom');
  return picture.slice(lastMove + 1).flatMap(({ step, layer }) => {
    if (step.type !== 'overlay') return [];
    const { x, y, width, height, image } = step.args as unknown as Box & { image?: Media };
    return [{ file: (layer?.media ?? image)?.sha256, box: { x, y, width, height } }];
  });
}

/** A blur that lies inside an overlay hides part of that overlay, and would stay behind if the overlay moved. */
export function refuseIfOverlayMoved(ops: readonly Op[], parent: () => Timeline, now: Timeline): void {
  for (const { range, step } of ops.filter((op): op is StepOp => op.op === 'step' && op.step.type === 'blur')) {
    const before = parent();
    const clipIndex = ClipIndex.of(before.clips);
    const blurred = (clip: Clip) => overlaysOf(clip).filter(({ box }) => liesIn(step.args as unknown as Box, box));
    const clips = clipIndex
      .within(range ? clipIndex.spanOf(range) : clipIndex.whole)
      .filter((clip) => !clip.hidden && blurred(clip).length > 0);
    // Where the whole picture has moved, the blur is carried along with the overlay.
    if (clips.length === 0 || reframings(before, range, now).some((matrix) => matrix !== IDENTITY)) continue;

    const map = new UseMap(before, now);
    const hasMoved = (clip: Clip, same: Clip) =>
      blurred(clip).some(({ file, box }) => {
        const uses = overlaysOf(same).filter((overlay) => overlay.file === file);
        return uses.length > 0 && !uses.some((overlay) => isSame(overlay.box, box));
      });
    if (clips.some((clip) => map.find(clip).some((found) => hasMoved(clip, found.clip)))) {
      throw rebaseConflict('the overlay that it was placed on now lies elsewhere in the frame');
    }
  }
}
