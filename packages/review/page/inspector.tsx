import { useState } from 'preact/hooks';
import type { RecordSummary } from '#sdk';
import { useAnswer } from './api.js';
import { Fields, Icon, Problem } from './components.js';
import { MOVES, type Move, MoveDialog } from './decide/move-dialog.js';
import { asText, shortId } from './format.js';
import { warningText } from './messages.js';
import type { Project } from './project.js';

interface Props {
  project: Project;
  step: RecordSummary;
  baseline: RecordSummary | undefined;
  hold(): void;
  toggleCompare(): void;
  swap(): void;
  setBaseline(id: string): void;
  onWritten(id: string): void;
}

function Details({ step: { id, summary } }: Pick<Props, 'step'>) {
  const { result: record, error } = useAnswer({ call: 'show', params: { ref: id } });
  if (error) return <Problem error={error} />;
  if (!record) return <progress aria-label="Reading the record" />;
  const { params, effect, why, actor, run } = record;
  const warnings = 'warnings' in effect ? effect.warnings?.map(warningText).join('. ') : undefined;
  const asked = Object.entries(params).map(([name, value]) => [name, asText(value)]);
  return <Fields of={{ summary, warnings, ...Object.fromEntries(asked), ...why, actor, run, record: id }} />;
}

function BaselinePicker({ project, step, baseline, setBaseline, swap }: Props & { baseline: RecordSummary }) {
  const named = [...project.branches, ...project.labels].map(({ name, head }) => ({ name, id: head }));
  const known = [...named, ...(step.from ? [{ name: 'before this record', id: step.from }] : [])];
  const other = known.some(({ id }) => id === baseline.id)
    ? []
    : [{ name: `${baseline.type} ${shortId(baseline.id)}`, id: baseline.id }];
  return (
    <div class="baseline">
      <label>
        Against
        <select data-page-keys value={baseline.id} onChange={({ currentTarget }) => setBaseline(currentTarget.value)}>
          {[...known, ...other].map(({ name, id }) => (
            <option key={name} value={id}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <button type="button" onClick={swap}>
        <Icon name="swap" />
        Swap
      </button>
      <span>or pick any record in the history</span>
    </div>
  );
}

/** What the chosen step did, and what can be done with it. */
export function Inspector(props: Props) {
  const { project, step, baseline, hold, toggleCompare, onWritten } = props;
  const [move, setMove] = useState<Move>();
  const [detailed, setDetailed] = useState(false);
  const begin = (chosen: Move) => {
    hold();
    setMove(chosen);
  };
  const byline = [
    step.actor,
    step.branch && `on ${step.branch}`,
    new Date(step.createdAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' }),
    shortId(step.id),
  ];
  return (
    <>
      <section class="inspector" aria-label="Record">
        <div class="about">
          <h2 title={step.summary}>
            <b>{step.type}</b> {step.summary}
          </h2>
          {step.reason && <q title={step.reason}>{step.reason}</q>}
          <p class="byline">
            <span>{byline.filter(Boolean).join(' · ')}</span>
            <button type="button" class="link" aria-expanded={detailed} onClick={() => setDetailed(!detailed)}>
              Details
            </button>
          </p>
        </div>
        <div class="tools">
          <button
            type="button"
            aria-pressed={Boolean(baseline)}
            disabled={!step.shows && !baseline}
            onClick={toggleCompare}
          >
            <Icon name="compare" />
            Compare
          </button>
          {MOVES.map((each) => (
            <button
              key={each.name}
              type="button"
              disabled={!each.suits(step, project.inForce)}
              onClick={() => begin(each)}
            >
              <Icon name={each.icon} />
              {each.name}
            </button>
          ))}
        </div>
        {baseline && <BaselinePicker {...props} baseline={baseline} />}
        {move && <MoveDialog {...{ move, project, step, onWritten }} onClose={() => setMove(undefined)} />}
      </section>
      {detailed && (
        <section class="details" aria-label="Details">
          <Details step={step} />
        </section>
      )}
    </>
  );
}
