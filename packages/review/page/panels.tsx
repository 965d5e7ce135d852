import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

export type PanelName = 'Timeline' | 'History' | 'Notes' | 'Transcript' | 'Actions';
type Size = 'wide' | 'medium' | 'narrow';

/** The panels that have a place of their own in the grid. The others share one, as tabs. */
const PLACED: Record<Size, PanelName[]> = {
  wide: ['Timeline', 'History', 'Actions'],
  medium: ['Timeline'],
  narrow: [],
};

const sizeNow = (): Size => (innerWidth > 1100 ? 'wide' : innerWidth > 760 ? 'medium' : 'narrow');

export function useSize(): Size {
  const [size, setSize] = useState(sizeNow);
  useLayoutEffect(() => {
    const measure = () => setSize(sizeNow());
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, []);
  return size;
}

interface Props {
  size: Size;
  panels: Partial<Record<PanelName, ComponentChildren>>;
  /** How many actions wait for the person. */
  waiting: number;
  chosen: PanelName | undefined;
  onChoose(name: PanelName): void;
}

/** Every panel stays in the document at every size, and so keeps its keys, its scroll and what was typed into it. */
export function Panels({ size, panels, waiting, chosen, onChoose }: Props) {
  const names = Object.keys(panels) as PanelName[];
  const tabs = names.filter((name) => !PLACED[size].includes(name));
  const open = [chosen, waiting > 0 ? 'Actions' : undefined, 'History', ...tabs].find((name) =>
    tabs.some((tab) => tab === name),
  );
  return (
    <>
      <div class="tabs" role="tablist" aria-label="Panels">
        {tabs.map((name) => (
          <button key={name} type="button" role="tab" aria-selected={name === open} onClick={() => onChoose(name)}>
            {name}
          </button>
        ))}
      </div>
      {names.map((name) => (
        <div
          key={name}
          class={tabs.includes(name) && name !== open ? 'panel closed' : 'panel'}
          style={{ gridArea: tabs.includes(name) ? 'tab' : name.toLowerCase() }}
        >
          {panels[name]}
        </div>
      ))}
    </>
  );
}
