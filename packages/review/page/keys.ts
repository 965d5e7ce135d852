import { useLayoutEffect } from 'preact/hooks';

/** Controls that have a use for every key. A menu marked `data-page-keys` has them only while it is open. */
const TAKES_ALL = 'textarea, select:not([data-page-keys]), input:not([type=range], [type=checkbox])';
const TAKES_SPACE = 'button, summary, a[href], select, [type=checkbox], [role=button]';

/** Whether a key is the browser's, a dialog's, or that of the control in focus. */
export function isTaken({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || document.querySelector('dialog[open]')) return true;
  return target instanceof Element && (target.matches(TAKES_ALL) || (key === ' ' && target.matches(TAKES_SPACE)));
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
