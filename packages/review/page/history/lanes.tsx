import type { Line, Row } from './graph.js';

export const ROW_HEIGHT = 68;
/** Further lanes share the last, so that the text keeps its room. */
export const MOST_LANES = 6;
const LANE_WIDTH = 13;
const MIDDLE = ROW_HEIGHT / 2;

const xOf = (lane: number) => (Math.min(lane, MOST_LANES - 1) + 0.5) * LANE_WIDTH;

function bend(from: number, to: number, top: number, bottom: number): string {
  const half = (top + bottom) / 2;
  return `M${xOf(from)} ${top}C${xOf(from)} ${half} ${xOf(to)} ${half} ${xOf(to)} ${bottom}`;
}

interface Props {
  row: Row;
  lanes: number;
  hueOf(branch: string | null): string;
}

/** One row's slice of the graph. */
export function Lanes({ row: { step, lane, passing, arriving, leaving }, lanes, hueOf }: Props) {
  const stroke = (line: Line, path: string) => <path class={hueOf(line.branch)} d={path} />;
  return (
    <svg class="lanes" width={lanes * LANE_WIDTH} height={ROW_HEIGHT} aria-hidden="true">
      {passing
        .filter((line) => line.lane < MOST_LANES)
        .map((line) => stroke(line, bend(line.lane, line.lane, 0, ROW_HEIGHT)))}
      {lane !== null && (
        <>
          {arriving.map((line) => stroke(line, bend(line.lane, lane, 0, MIDDLE)))}
          {leaving && stroke(leaving, bend(lane, leaving.lane, MIDDLE, ROW_HEIGHT))}
          <circle class={`${hueOf(step.branch)} ${step.kind}`} cx={xOf(lane)} cy={MIDDLE} r={3.5} />
        </>
      )}
    </svg>
  );
}
