import { useState } from 'preact/hooks';
import type { PointerRecord, RecordSummary } from '#sdk';
import { useAnswer } from '../api.js';
import { Fields, type IconName } from '../components.js';
import { shortId } from '../format.js';
import { branchOf } from '../project.js';
import { Effect, editLine } from './effect.js';
import { MergeDialog } from './merge-dialog.js';
import { type DialogProps, dryRunOf, type MoveRequest, NameChoice, useSeen, WriteDialog } from './write-dialog.js';

const TYPING_MS = 150;

export interface Move {
  name: string;
  icon: IconName;
  call: MoveRequest['call'];
  title: string;
  /** What kind of name it asks for. Without one, it moves a branch. */
  names?: string;
  suits(step: RecordSummary, inForce: ReadonlySet<string>): boolean;
}

const showsMedia = ({ shows }: RecordSummary) => shows !== null;

export const DROP: Move = {
  name: 'Drop',
  icon: 'drop',
  call: 'drop',
  title: 'Drop',
  // An edit that is set aside is on no branch to be dropped from.
  suits: ({ id, kind, from }, inForce) => kind === 'edit' && from !== null && inForce.has(id),
};

export const MOVES: Move[] = [
  { name: 'Revert', icon: 'revert', call: 'revertTo', title: 'Revert to', suits: showsMedia },
  { name: 'Fork', icon: 'fork', call: 'fork', title: 'Fork from', names: 'Branch name', suits: showsMedia },
  { name: 'Merge', icon: 'merge', call: 'merge', title: 'Merge', suits: () => true },
  { name: 'Label', icon: 'label', call: 'label', title: 'Label', names: 'Label name', suits: showsMedia },
  DROP,
];

type Props = DialogProps & { move: Move };

const titleOf = ({ title }: Move, { type, id }: RecordSummary) => (
  <>
    {title} {type} <code>{shortId(id)}</code>
  </>
);

function BranchDialog({ move, project, step, ...ends }: Props) {
  const { branches, lastOf, round, lookAgain } = useSeen(project);
  const [branch, setBranch] = useState(branchOf(project, step) ?? '');
  const options = { expectLast: lastOf(branch) };
  const request = branch === '' ? null : { call: move.call, params: { ref: step.id }, branch, options };
  const preview = useAnswer(dryRunOf(request), { round });
  return (
    <WriteDialog
      {...{ ...ends, request, preview }}
      title={titleOf(move, step)}
      confirm={move.name}
      prompt="Choose a branch to see the effect."
      onLookAgain={lookAgain}
      describe={({ effect }) => <Effect {...{ effect, project }} />}
    >
      <NameChoice label="Branch" among={branches} value={branch} onChange={setBranch} />
    </WriteDialog>
  );
}

const movesLabel = ({ effect: { from, to } }: PointerRecord) => from !== null && from !== to;

function NameDialog({ move, project, step, ...ends }: Props) {
  const { round, lookAgain } = useSeen(project);
  const [name, setName] = useState('');
  const naming = (params = {}): MoveRequest | null =>
    name === ''
      ? null
      : { call: move.call, params: { name, [move.call === 'fork' ? 'from' : 'ref']: step.id, ...params } };
  const preview = useAnswer(dryRunOf(naming()), { round, delay: TYPING_MS });
  const isTaken = preview.result !== undefined && movesLabel(preview.result);
  const describe = ({ effect }: PointerRecord) =>
    isTaken ? (
      <>
        <p class="summary caution">The label “{name}” is taken. Move it here, or type another name.</p>
        <Fields of={{ Now: effect.from && editLine(project, effect.from), Afterwards: editLine(project, effect.to) }} />
      </>
    ) : (
      <Effect effect={{ ...effect, from: null }} project={project} />
    );
  return (
    <WriteDialog
      {...{ ...ends, preview, describe }}
      title={titleOf(move, step)}
      confirm={isTaken ? 'Move label' : move.name}
      // An agent may take the name between the dry run and the write.
      request={naming(move.call === 'label' ? { move: isTaken } : {})}
      onlyAdds={!isTaken}
      prompt="Type a name to see the effect."
      onLookAgain={lookAgain}
    >
      <label>
        {move.names}
        <input value={name} spellcheck={false} onInput={({ currentTarget }) => setName(currentTarget.value)} />
      </label>
    </WriteDialog>
  );
}

export function MoveDialog(props: Props) {
  const { move, ...rest } = props;
  if (move.call === 'merge') return <MergeDialog {...rest} />;
  return move.names ? <NameDialog {...props} /> : <BranchDialog {...props} />;
}
