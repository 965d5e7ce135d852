import type { PointerRecord } from '#sdk';
import { Fields } from '../components.js';
import { counted, describe, shortId, statusOf } from '../format.js';
import { warningText } from '../messages.js';
import type { Project } from '../project.js';

const MOST_LISTED = 6;

function listed(lines: readonly string[]) {
  if (lines.length === 0) return undefined;
  const rest = lines.length - MOST_LISTED;
  return [
    lines.slice(0, MOST_LISTED).map((line, index) => <p key={index}>{line}</p>),
    rest > 0 && `and ${counted(rest, 'other')}`,
  ];
}

export function editLine({ byId }: Project, id: string): string {
  const edit = byId.get(id);
  return edit ? `${edit.type}: ${edit.summary}` : id;
}

/** An action's id is that of one of its records, whose summary may be long out of date. */
function actionLine(project: Project, id: string): string {
  const steps = project.steps.filter(({ action }) => action?.id === id);
  const [type, now] = [steps[0]?.type, steps.at(-1)?.action];
  return type && now ? `${statusOf(type, now.status)}: ${type} to ${now.target}` : id;
}

/** What a move of a branch would do. */
export function Effect({ effect, project }: { effect: PointerRecord['effect']; project: Project }) {
  const { summary, from, before, after, abandoned, standing, waiting = [], copies = {}, warnings = [] } = effect;
  const canRun = listed(waiting.map(({ id }) => actionLine(project, id)));
  return (
    <>
      <p class="summary">{summary}</p>
      <Fields
        of={{
          'Can still run': canRun && [
            canRun,
            <p key="next" class="caution">
              To stop that, press Deny under Actions.
            </p>,
          ],
          Now: before && from && `${describe(before)} (${shortId(from)})`,
          Afterwards: describe(after),
          'Not undone': listed(standing.map((id) => actionLine(project, id))),
          Warnings: listed(warnings.map(warningText)),
          'Set aside': listed(abandoned.filter((id) => !(id in copies)).map((id) => editLine(project, id))),
        }}
      />
    </>
  );
}
