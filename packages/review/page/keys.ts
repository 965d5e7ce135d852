import { useLayoutEffect } from 'preact/hooks';

function isTaken({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || document.querySelector('dialog[open]')) return true;
  return target instanceof Element && target.matches(key === ' ' ? 'button, select' : 'select');
}

/** Keys that work anywhere on the page, unless the control in focus has a use for them. Names are in lower case. */
export function useKeys(actions: Partial<Record<string, (event: KeyboardEvent) => void>>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const action = actions[event.key.toLowerCase()];
      if (!action || isTaken(event)) return;
      event.preventDefault();
      action(event);
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
