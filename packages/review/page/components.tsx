import type { ComponentChildren } from 'preact';
import type { Failure } from './api.js';
import { wordingOf } from './messages.js';

const ICONS = {
  play: 'M5 3l8 5-8 5z',
  pause: 'M5.5 3v10M10.5 3v10',
  back: 'M4 4v8M12 4L7 8l5 4z',
  forward: 'M12 4v8M4 4l5 4-5 4z',
  sound: 'M2 7v2M5 5v6M8 2.5v11M11 5.5v5M14 7v2',
  picture: 'M2 3h12v10H2zM2 11l4-4 3 3 2-2 3 3',
  compare: 'M2 3h12v10H2zM8 1.5v13',
  swap: 'M3 5h10l-2.5-2.5M13 11H3l2.5 2.5',
  revert: 'M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7',
  fork: 'M5 14V2M5 10c0-3 6-2 6-5V2',
  merge: 'M5 2v12M11 14v-3c0-3-6-2-6-5',
  label: 'M2.5 2.5h5l6 6-5 5-6-6zM5.5 5.5h.01',
  drop: 'M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9',
  action: 'M8 10V2.5M5 5l3-3 3 3M3 9.5v4h10v-4',
  note: 'M4 14V2.5h8l-2 3 2 3H4',
  halt: 'M4 4h8v8H4z',
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** Shows what stands between backticks as code. */
const withCode = (text: string) =>
  text.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));

export function Problem({ error, children }: { error: Failure; children?: ComponentChildren }) {
  const [what, next] = wordingOf(error);
  return (
    <div class="problem" role="alert">
      <strong>{what}</strong>
      <span class="hint">{withCode(next)}</span>
      {children}
    </div>
  );
}

/** Terms and their values, without those that have none. */
export function Fields({ of }: { of: Record<string, ComponentChildren> }) {
  const given = Object.entries(of).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return (
    <dl class="fields">
      {given.map(([term, value]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
