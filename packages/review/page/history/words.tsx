import type { RecordSummary } from '#sdk';

const NOTE_TITLES = new Map([
  ['resolveNote', 'answered'],
  ['acceptNote', 'accepted'],
  ['reopenNote', 'reopened'],
]);

interface Props {
  step: RecordSummary;
  /** For a record that follows a note up: that note, whose text says more than its id. */
  note: RecordSummary | undefined;
  /** Its sides in a comparison. */
  sides: string[];
  tags: { name: string; look: string }[];
  setAside: boolean;
}

/** What a row of the history says. */
export function Words({ step: { type, summary, text, actor, reason }, note, sides, tags, setAside }: Props) {
  const said = note?.text ?? text ?? note?.summary ?? summary;
  const by = (
    <span class="actor" title={actor}>
      {actor}
    </span>
  );
  // The first line has no room for both the names and the actor.
  const isCrowded = tags.length > 0 || setAside;
  return (
    <div class="words">
      <p class="title">
        {sides.map((side) => (
          <span key={side} class="side">
            {side}
          </span>
        ))}
        <b>{NOTE_TITLES.get(type) ?? type}</b>
        {tags.map(({ name, look }) => (
          <span key={name} class={`tag ${look}`} title={name}>
            {name}
          </span>
        ))}
        {setAside && <span class="quiet">set aside</span>}
        {!isCrowded && by}
      </p>
      <p title={said}>{said}</p>
      <p class="reason">
        {reason && <q title={reason}>{reason}</q>}
        {isCrowded && by}
      </p>
    </div>
  );
}
