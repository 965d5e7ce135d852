import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Size } from './size.js';

export type PanelName = 'Timeline' | 'History' | 'Notes' | 'Transcript' | 'Actions';

/** The panels that have a place of their own in the grid. The others share one, as tabs. */
const PLACED: Record<Size, PanelName[]> = {
  wide: ['Timeline', 'History', 'Notes', 'Transcript', 'Actions'],
  medium: ['Timeline'],
  low: [],
  narrow: [],
};

interface TabsProps {
  tabs: PanelName[];
  open: PanelName;
  /** How many things in a panel wait for the person. */
  waiting: Partial<Record<PanelName, number>>;
  onChoose(name: PanelName): void;
}

function Tabs({ tabs, open, waiting, onChoose }: TabsProps) {
  function move(event: KeyboardEvent, from: number) {
    const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const name = to === undefined ? undefined : tabs.at(to);
    if (!name) return;
    event.preventDefault();
    event.stopPropagation();
    onChoose(name);
    document.getElementById(`tab-${name}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="Panels">
      {tabs.map((name, index) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === open}
          aria-controls={`panel-${name}`}
          aria-label={waiting[name] ? `${name}, ${waiting[name]} waiting` : undefined}
          tabIndex={name === open ? 0 : -1}
          onClick={() => onChoose(name)}
          onKeyDown={(event) => move(event, index)}
        >
          {name}
          {waiting[name] ? <span class="waiting-count">{waiting[name]}</span> : null}
        </button>
      ))}
    </div>
  );
}

interface Props extends Pick<TabsProps, 'waiting' | 'onChoose'> {
  size: Size;
  panels: Partial<Record<PanelName, ComponentChildren>>;
  chosen: PanelName | undefined;
}

/** Every panel stays in the document at every size, and so keeps its keys, its scroll and what was typed into it. */
export function Panels({ size, panels, waiting, chosen, onChoose }: Props) {
  const names = Object.keys(panels) as PanelName[];
  const tabs = names.filter((name) => !PLACED[size].includes(name));
  const open = tabs.find((name) => name === chosen) ?? tabs[0];

  // An action that begins to wait comes forward, but never under the pointer or in place of what is being typed.
  const known = useRef(0);
  const [sharesPlace, actions] = [tabs.includes('Actions'), waiting.Actions ?? 0];
  useLayoutEffect(() => {
    const inUse = document.querySelector('[role=tabpanel]:is(:hover, :focus-within)');
    if (sharesPlace && actions > known.current && !inUse) onChoose('Actions');
    known.current = sharesPlace ? actions : 0;
  }, [actions, sharesPlace]);

  const placeOf = (name: PanelName) =>
    tabs.includes(name)
      ? ({
          role: 'tabpanel',
          'aria-labelledby': `tab-${name}`,
          inert: name !== open,
          style: { gridArea: 'tab' },
        } as const)
      : { style: { gridArea: name.toLowerCase() } };
  return (
    <>
      {open && <Tabs {...{ tabs, open, waiting, onChoose }} />}
      {names.map((name) => (
        <div key={name} id={`panel-${name}`} class="panel" {...placeOf(name)}>
          {panels[name]}
        </div>
      ))}
    </>
  );
}
