const REGION = 'dialog, .card, header, section, aside, main';

function regionsAround(element: Element): HTMLElement[] {
  const region = element.parentElement?.closest<HTMLElement>(REGION);
  return region ? [region, ...regionsAround(region)] : [];
}

/** A region is no control, so a key that is pressed twice decides nothing more, and Tab goes on from there. */
function focusNearest(regions: readonly HTMLElement[], by: 'pointer' | 'keys'): void {
  const region = regions.find((each) => each.checkVisibility());
  if (!region) return;
  if (!region.hasAttribute('tabindex')) region.tabIndex = -1;
  region.dataset.focusedBy = by;
  region.focus({ preventScroll: true });
}

/** When the control in focus is disabled or taken away, the focus goes to the region around it, not to the body. */
export function keepFocus(): void {
  let last: { control: Element; regions: HTMLElement[] } | undefined;
  addEventListener('focusin', ({ target }) => {
    if (target instanceof Element) last = { control: target, regions: regionsAround(target) };
  });
  new MutationObserver(() => {
    if (!last || (last.control.isConnected && !last.control.matches(':disabled'))) return;
    const { control, regions } = last;
    last = undefined;
    if (document.activeElement === control || document.activeElement === document.body) focusNearest(regions, 'keys');
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });

  // A button that kept the focus after a click would take the space bar from the player.
  const leaveButton = ({ detail, target }: MouseEvent) => {
    const button = detail > 0 && target instanceof Element && target.closest('button');
    if (!button) return;
    button.blur();
    focusNearest(regionsAround(button), 'pointer');
  };
  addEventListener('click', leaveButton, { capture: true });
}
