import { canonical } from '../json.js';
import { UseMap } from '../mapping/use-map.js';
import type { Reframe } from '../timeline/camera.js';
import { ClipIndex } from '../timeline/clip-index.js';
import type { Op } from '../timeline/ops.js';
import type { Clip, Timeline } from '../timeline/timeline.js';
import { rebaseConflict } from './frames.js';

const zoomsOf = ({ picture }: Clip) =>
  canonical(picture.flatMap(({ step, progress }) => (step.type === 'zoom' ? [[step, progress]] : [])));

const camerasOf = ({ picture, media }: Clip) =>
  canonical(
    picture.flatMap(({ step }) => {
      const { focus, paths } = step.args as Partial<Reframe>;
      return step.type === 'reframe' ? [{ focus, path: paths?.[media.sha256] }] : [];
    }),
  );

/** A blur or a mark that was placed on a zoomed or reframed picture would miss its object once that has changed. */
export function refuseIfZoomed(ops: readonly Op[], parent: () => Timeline, now: Timeline): void {
  for (const op of ops) {
    if (op.op !== 'step' || (op.step.type !== 'blur' && op.step.type !== 'mark')) continue;
    const before = parent();
    if (op.step.args.width === before.canvas?.width && op.step.args.height === before.canvas?.height) continue;
    const [clipIndex, map] = [ClipIndex.of(before.clips), new UseMap(before, now)];
    const clips = clipIndex.within(op.range ? clipIndex.spanOf(op.range) : clipIndex.whole);
    const differIn = (viewOf: (clip: Clip) => string) =>
      clips.some(
        (clip) =>
          !clip.hidden && map.find(clip).some(({ clip: same }) => !same.hidden && viewOf(same) !== viewOf(clip)),
      );
    if (op.range && differIn(zoomsOf))
      throw rebaseConflict('the zoom of the picture that it was placed on has changed');
    if (differIn(camerasOf)) throw rebaseConflict('the reframing of the picture that it was placed on has changed');
  }
}
