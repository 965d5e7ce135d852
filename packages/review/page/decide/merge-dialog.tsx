import { useState } from 'preact/hooks';
import type { MergeConflict, PointerRecord } from '#sdk';
import { useAnswer } from '../api.js';
import { counted, formatTime } from '../format.js';
import { branchOf } from '../project.js';
import { Effect } from './effect.js';
import { type DialogProps, dryRunOf, type MoveRequest, NameChoice, useSeen, WriteDialog } from './write-dialog.js';

const SIDES = ['ours', 'theirs'] as const;
type Side = (typeof SIDES)[number];
type Names = Record<Side, string>;

const DID: Record<string, string> = { made: 'adds', amended: 'changes', dropped: 'drops' };
const REASONS: Record<string, string> = {
  'both amend it': 'both change the same edit',
  'one drops it and the other amends it': 'one drops an edit that the other changes',
};

interface ConflictsProps {
  conflicts: MergeConflict[];
  names: Names;
  prefer: Side | undefined;
  onPrefer(side: Side): void;
}

function Conflicts({ conflicts, names, prefer, onPrefer }: ConflictsProps) {
  return (
    <fieldset class="conflicts">
      <legend class="caution">{counted(conflicts.length, 'conflict')}</legend>
      <ul>
        {conflicts.map(({ reason, start, end, ...edits }) => (
          <li key={edits.ours.id + edits.theirs.id + reason}>
            <p class="reason">
              {REASONS[reason] ?? reason}
              {start !== null && end !== null && `, from ${formatTime(start)} to ${formatTime(end)}`}
            </p>
            {SIDES.map((side) => (
              <p key={side} class={prefer && prefer !== side ? 'left-out' : undefined}>
                <b>{names[side]}</b> {DID[edits[side].did]} {edits[side].type}: {edits[side].summary}
              </p>
            ))}
          </li>
        ))}
      </ul>
      {SIDES.map((side) => (
        <label key={side}>
          <input type="radio" name="prefer" checked={prefer === side} onChange={() => onPrefer(side)} />
          Keep what {names[side]} did
        </label>
      ))}
      <p class="quiet">This settles them all. To settle them one by one, cancel and drop one edit of each pair.</p>
    </fieldset>
  );
}

/** The first warnings repeat the conflicts that are listed. Settling those may bring up others. */
function furtherWarnings({ effect: { warnings = [] } }: PointerRecord, listed: number, names: Names): string[] {
  return warnings
    .slice(listed)
    .map((warning) =>
      warning.replace(
        /^Kept (ours|theirs) of our (.*?) and their /,
        (_, side: Side, ours) => `Kept what ${names[side]} did, in a conflict between ${ours} and `,
      ),
    );
}

/** It starts by offering to bring the record's own branch into the main one. */
export function MergeDialog({ project, step, ...ends }: DialogProps) {
  const { branches, labels, lastOf, round, lookAgain } = useSeen(project);
  const [names, setNames] = useState<Names>(() => {
    const all = branches.map(({ name }) => name);
    const ours = all.includes('main') ? 'main' : (all[0] ?? '');
    return { ours, theirs: [branchOf(project, step), ...all].find((name) => name && name !== ours) ?? '' };
  });
  // A preference holds only for the conflicts that were shown when it was chosen.
  const shown = JSON.stringify([names, round]);
  const [choice, setChoice] = useState<{ side: Side; shown: string }>();
  const prefer = choice?.shown === shown ? choice.side : undefined;
  const { ours, theirs } = names;
  const merging = (prefer?: Side): MoveRequest | null =>
    theirs === '' || theirs === ours
      ? null
      : {
          call: 'merge',
          branch: ours,
          params: { ref: theirs, prefer, expectTheirs: lastOf(theirs) },
          options: { expectLast: lastOf(ours) },
        };
  const plain = useAnswer(dryRunOf(merging()), { round });
  const settled = useAnswer(prefer ? dryRunOf(merging(prefer)) : null, { round });
  const conflicts = (plain.error?.details?.conflicts ?? []) as MergeConflict[];
  const isDisputed = conflicts.length > 0;
  const choosing =
    branches.length + labels.length > 1
      ? 'Choose two different branches.'
      : 'There is only one branch. Fork makes another.';

  return (
    <WriteDialog
      {...ends}
      title="Merge one branch into another"
      confirm="Merge"
      request={isDisputed && !prefer ? null : merging(prefer)}
      preview={isDisputed ? settled : plain}
      prompt={isDisputed ? 'Choose whose edits to keep, to see the effect.' : choosing}
      onLookAgain={lookAgain}
      describe={(record) => (
        <Effect
          project={project}
          effect={{ ...record.effect, warnings: furtherWarnings(record, conflicts.length, names) }}
        />
      )}
    >
      <div class="pair">
        <NameChoice
          label="From"
          among={[...branches, ...labels]}
          value={theirs}
          onChange={(theirs) => setNames({ ours, theirs })}
        />
        <NameChoice label="Into" among={branches} value={ours} onChange={(ours) => setNames({ ours, theirs })} />
      </div>
      {isDisputed && <Conflicts {...{ conflicts, names, prefer }} onPrefer={(side) => setChoice({ side, shown })} />}
    </WriteDialog>
  );
}
